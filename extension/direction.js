// A notebook whose metadata says that it runs from right to left. No other notebook is touched.

import { layoutOfSource, orderedHtml } from "./direction-prose.js";
import { orderListing, printed, stretchesOfCode } from "./direction-text.js";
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

// Before MathJax has the text, which must not move under it.
function orderMarkdown(rendermime, guarded) {
  const factory = rendermime.getFactory("text/markdown");
  if (!factory) return;
  function createRenderer({ markdownParser: parser, ...options }) {
    async function render(source) {
      const html = await parser.render(source);
      return guarded(orderedHtml)(html) ?? html;
    }
    return factory.createRenderer({ ...options, markdownParser: parser && { __proto__: parser, render } });
  }
  rendermime.addFactory({ ...factory, createRenderer }, rendermime.getRank("text/markdown"));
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
    node.querySelectorAll("code:not(:has(bdi))").forEach(orderListing);
  });
}

// CodeMirror is told of each direction, so that the caret and the selection follow the screen.
function editorExtensions({ Decoration, Direction, EditorView }, { Prec }) {
  const decorated = (ranges) => (state) => Decoration.set(ranges(state.doc.toString(), state.doc), true);
  function isolating(stretchesOf) {
    const apart = ({ from, to, dir }) =>
      Decoration.mark({ tagName: "bdi", attributes: { dir }, bidiIsolate: Direction[dir.toUpperCase()] }).range(from, to);
    const ranges = decorated((text) => stretchesOf(text).map(apart));
    return [EditorView.outerDecorations, EditorView.bidiIsolatedRanges].map((each) => each.compute(["doc"], ranges));
  }
  // CodeMirror would draw each of a lesson's marks as a red dot.
  function linesAndMarks(text, doc) {
    const { turned, marks } = layoutOfSource(text);
    return [
      ...turned.map((at) => Decoration.line({ attributes: { dir: "rtl" } }).range(doc.lineAt(at).from)),
      ...marks.map((at) => Decoration.replace({}).range(at, at + 1)),
    ];
  }
  return {
    code: isolating(stretchesOfCode),
    markdown: [
      EditorView.perLineTextDirection.of(true),
      Prec.highest(EditorView.decorations.compute(["doc"], decorated(linesAndMarks))),
      isolating((text) => layoutOfSource(text).stretches),
    ],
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
  // A pasted or moved cell gets its widget only after this signal.
  notebook.modelContentChanged.connect(() => queueMicrotask(extend));
  extend();
}

export default async (library, guarded) => {
  const extensions = editorExtensions(await library("@codemirror/view"), await library("@codemirror/state"));

  function createNew(panel) {
    const { content: notebook, model } = panel;
    function turn() {
      if (!isRightToLeft(model) || notebook.hasClass("kurs-right-to-left")) return;
      notebook.addClass("kurs-right-to-left");
      orderMarkdown(notebook.rendermime, guarded);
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
