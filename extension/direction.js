// A notebook whose metadata says that it runs from right to left. No other notebook is touched.

import { orderListing, printed, RIGHT_TO_LEFT, stretchesOfCode } from "./direction-text.js";
import { isRightToLeft } from "./words.js";

const PRINTED = ["text/plain", ...["stdout", "stderr", "error"].map((kind) => `application/vnd.jupyter.${kind}`)];

/** `render(draw, model, node)` takes the place of `draw(model)` for one kind of output. */
function redraw(rendermime, mimeType, render) {
  const factory = rendermime.getFactory(mimeType);
  if (!factory) return;
  function createRenderer(options) {
    const renderer = factory.createRenderer(options);
    const draw = renderer.renderModel.bind(renderer);
    renderer.renderModel = (model) => render(draw, model, renderer.node);
    return renderer;
  }
  rendermime.addFactory({ ...factory, mimeTypes: [mimeType], createRenderer }, rendermime.getRank(mimeType));
}

// What is saved stays as the kernel sent it.
function orderOutputs(rendermime) {
  for (const type of PRINTED) {
    redraw(rendermime, type, (draw, model) => {
      const shown = type.endsWith("error") ? "application/vnd.jupyter.stderr" : type;
      const data = { ...model.data, [shown]: printed(String(model.data[shown])) };
      return draw({ trusted: model.trusted, metadata: model.metadata, data, setData: model.setData.bind(model) });
    });
  }
  redraw(rendermime, "text/markdown", async (draw, model, node) => {
    await draw(model);
    node.querySelectorAll("pre > code:not(:has(bdi))").forEach(orderListing);
  });
}

// CodeMirror is told of each direction, so that the caret and the selection follow the screen.
function editorExtensions({ Decoration, Direction, EditorView }) {
  function stretches({ doc }) {
    const marks = stretchesOfCode(doc.toString()).map(({ from, to, dir }) =>
      Decoration.mark({ tagName: "bdi", attributes: { dir }, bidiIsolate: Direction[dir.toUpperCase()] }).range(from, to),
    );
    return Decoration.set(marks, true);
  }
  function lines({ doc }) {
    const all = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
    const turned = Decoration.line({ attributes: { dir: "rtl" } });
    return Decoration.set(all.filter(({ text }) => RIGHT_TO_LEFT.test(text)).map(({ from }) => turned.range(from)));
  }
  return {
    code: [EditorView.outerDecorations, EditorView.bidiIsolatedRanges].map((each) => each.compute(["doc"], stretches)),
    markdown: [EditorView.perLineTextDirection.of(true), EditorView.decorations.compute(["doc"], lines)],
  };
}

function orderEditors(notebook, extensions) {
  const seen = new WeakSet();
  function extend() {
    for (const cell of notebook.widgets.filter((each) => !seen.has(each))) {
      seen.add(cell);
      cell.ready.then(() => cell.editor?.injectExtension(extensions[cell.model.type] ?? []));
    }
  }
  notebook.modelContentChanged.connect(extend);
  extend();
}

export default async (library) => {
  const extensions = editorExtensions(await library("@codemirror/view"));

  function createNew({ content: notebook, model }) {
    function turn() {
      if (!isRightToLeft(model) || notebook.hasClass("kurs-right-to-left")) return;
      notebook.addClass("kurs-right-to-left");
      orderOutputs(notebook.rendermime);
      orderEditors(notebook, extensions);
    }
    // `metadataChanged` would come after the saved outputs are drawn.
    const { ydoc } = model.sharedModel;
    ydoc.on("beforeObserverCalls", turn);
    notebook.disposed.connect(() => ydoc.off("beforeObserverCalls", turn));
    turn();
  }

  return {
    id: "kurs:direction",
    description: "Sets out a notebook in a right-to-left language.",
    autoStart: true,
    activate(app) {
      const href = new URL("direction.css", import.meta.url);
      document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
      app.docRegistry.addWidgetExtension("Notebook", { createNew });
    },
  };
};
