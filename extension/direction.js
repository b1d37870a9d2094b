// A notebook whose metadata says that it runs from right to left. No other notebook is touched.

import { orderListing, printed, RIGHT_TO_LEFT, stretchesOfCode } from "./direction-text.js";
import { aroundDrawing, beforeAChangeIsDrawn } from "./private.js";
import { isRightToLeft } from "./words.js";

const PRINTED = ["text/plain", ...["stdout", "stderr", "error"].map((kind) => `application/vnd.jupyter.${kind}`)];

/** `render(draw, model, node)` takes the place of `draw(model)` for one kind of output. */
function redraw(rendermime, mimeType, guarded, render) {
  const factory = rendermime.getFactory(mimeType);
  if (!factory) return;
  function createRenderer(options) {
    const renderer = factory.createRenderer(options);
    guarded(aroundDrawing)(renderer, (draw, model) => render(draw, model, renderer.node));
    return renderer;
  }
  rendermime.addFactory({ ...factory, mimeTypes: [mimeType], createRenderer }, rendermime.getRank(mimeType));
}

// What is saved stays as the kernel sent it.
function orderOutputs(rendermime, guarded) {
  for (const type of PRINTED) {
    redraw(rendermime, type, guarded, (draw, model) => {
      const shown = type.endsWith("error") ? "application/vnd.jupyter.stderr" : type;
      const data = { ...model.data, [shown]: printed(String(model.data[shown])) };
      return draw({ trusted: model.trusted, metadata: model.metadata, data, setData: model.setData.bind(model) });
    });
  }
  redraw(rendermime, "text/markdown", guarded, async (draw, model, node) => {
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

function orderEditors(notebook, extensions, guarded) {
  const seen = new WeakSet();
  function extend() {
    for (const cell of notebook.widgets.filter((each) => !seen.has(each))) {
      seen.add(cell);
      cell.ready.then(guarded(() => cell.editor?.injectExtension(extensions[cell.model.type] ?? [])));
    }
  }
  notebook.modelContentChanged.connect(extend);
  extend();
}

export default async (library, guarded) => {
  const extensions = editorExtensions(await library("@codemirror/view"));

  function createNew(panel) {
    const { content: notebook, model } = panel;
    function turn() {
      if (!isRightToLeft(model) || notebook.hasClass("kurs-right-to-left")) return;
      notebook.addClass("kurs-right-to-left");
      orderOutputs(notebook.rendermime, guarded);
      orderEditors(notebook, extensions, guarded);
    }
    beforeAChangeIsDrawn(panel, guarded(turn));
    turn();
  }

  return {
    description: "Sets out a notebook in a right-to-left language.",
    activate(app) {
      const href = new URL("direction.css", import.meta.url);
      document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
      app.docRegistry.addWidgetExtension("Notebook", { createNew: guarded(createNew) });
    },
  };
};
