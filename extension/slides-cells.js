// A second view of a cell, which cannot edit it. Its outputs and widgets are the live ones.

import { orderListing } from "./direction-text.js";
import { isRightToLeft, wordsOf } from "./words.js";

const FOLDED = "hide-input"; // the tag that kurs/work/folds.py names

export default async (library, languages) => {
  const [{ Panel, Widget }, { SimplifiedOutputArea }, { MimeModel }, { AttachmentsResolver }] =
    await Promise.all(
      ["@lumino/widgets", "@jupyterlab/outputarea", "@jupyterlab/rendermime", "@jupyterlab/attachments"]
        .map(library),
    );

  function addProse(view, model, rendermime) {
    const resolver = new AttachmentsResolver({ parent: rendermime.resolver, model: model.attachments });
    const prose = rendermime.clone({ resolver }).createRenderer("text/markdown");
    view.addWidget(prose); // first, or one broken image leaves the formulas unset
    prose.renderModel(new MimeModel({ data: { "text/markdown": model.sharedModel.source } }));
  }

  function code(model, notebook) {
    const listing = Object.assign(document.createElement("pre"), { className: "kurs-slides-code" });
    languages
      .highlight(model.sharedModel.source, languages.findByMIME(model.mimeType), listing)
      .then(() => isRightToLeft(notebook) && orderListing(listing));
    if (!model.getMetadata("tags")?.includes?.(FOLDED)) return new Widget({ node: listing });
    const _ = wordsOf(notebook);
    const fold = Object.assign(document.createElement("details"), { className: "kurs-slides-fold" });
    fold.append(Object.assign(document.createElement("summary"), { textContent: _("Code") }), listing);
    return new Widget({ node: fold });
  }

  function markWhileRunning(view, model, _) {
    view.node.dataset.running = _("Running…");
    const mark = () => view.toggleClass("kurs-slides-running", model.executionState === "running");
    // With the view as the receiver, disposing of it ends the connection.
    model.stateChanged.connect(mark, view);
    mark();
  }

  return ({ model, inputHidden, outputHidden, outputArea }, { rendermime, model: notebook }, parent) => {
    const view = new Panel();
    view.addClass("kurs-slides-cell");
    view.node.dataset.cell = model.id;
    Widget.attach(view, parent);
    if (model.type === "markdown") {
      addProse(view, model, rendermime);
      return view;
    }
    if (!inputHidden) view.addWidget(code(model, notebook));
    if (!outputHidden) {
      const { maxNumberOutputs } = outputArea;
      view.addWidget(new SimplifiedOutputArea({ model: model.outputs, rendermime, maxNumberOutputs }));
    }
    markWhileRunning(view, model, wordsOf(notebook));
    return view;
  };
};
