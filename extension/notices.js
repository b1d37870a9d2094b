// Tells the user of a feature that has failed. It uses no module of JupyterLab's, as any may be why.

import { wordsOf } from "./words.js";

const LOOK = `position: fixed; inset: auto 1em 2.5em auto; z-index: 8000; max-width: 28em; padding: 0 1em 1em;
  color: #000; background: #fff4d6; border: 1px solid #b36b00; font: 14px/1.4 sans-serif`;

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const notice = element("div", { role: "alert", style: LOOK });
const failures = new Map();
let model; // the notebook that was opened last, whose language is spoken

function write() {
  const _ = wordsOf(model);
  const sentences = {
    slides: _("kurs cannot present slides in this JupyterLab."),
    stills: _("kurs cannot save pictures of labs and exercises in this JupyterLab. Notebooks are still saved."),
    direction: _("kurs cannot set out right-to-left text in this JupyterLab."),
    phone: _("kurs cannot fit lessons to a phone in this JupyterLab."),
  };
  notice.replaceChildren();
  for (const [feature, why] of failures) {
    notice.append(element("p", { textContent: sentences[feature] }), element("p", { textContent: why, dir: "ltr" }));
  }
  notice.append(element("button", { textContent: _("Close"), onclick: () => notice.remove() }));
  notice.dir = model?.getMetadata("kurs")?.direction ?? "ltr";
}

/** The user hears of each feature once. */
export function report(feature, error) {
  console.error(`kurs:${feature}`, error);
  if (failures.has(feature)) return;
  failures.set(feature, String(error));
  write();
  document.body.append(notice);
}

export const notices = {
  id: "kurs:notices",
  description: "Says in a notebook's language which of kurs's features have failed.",
  autoStart: true,
  activate(app) {
    async function speakAs(context) {
      await context.ready;
      model = context.model;
      write();
    }
    app.docRegistry.addWidgetExtension("Notebook", { createNew: (_, context) => void speakAs(context) });
  },
};
