// A saved widget is only an error message once its kernel is gone. So the course's labs and
// exercises are saved as still outputs, which kurs/labs/stills.py makes, and come alive again only
// if their kernel still has them. Other widgets are left alone.

import { aroundDrawing, aroundSaving, changeWhatIsSaved, onEachRenderer } from "./private.js";
import { wordsOf } from "./words.js";

const VIEW = "application/vnd.jupyter.widget-view+json";
const PATIENCE = { idle: 5000, busy: 1000 }; // ms that a save waits for the newest pictures

const widgetOf = (output) => output.data?.[VIEW]?.model_id ?? output.metadata?.kurs_widget;

// Version 0.1.0 did not mark its outputs, so there the cell's code tells.
const isOurs = (output, source, usesKurs) =>
  widgetOf(output) &&
  (output.metadata?.kurs_still ||
    (usesKurs && ("image/png" in output.data || /\b(labs|exercises)\.\w+\(/.test(source))));

function watch({ context, model, sessionContext }, KernelMessage, guarded) {
  const latest = new Map();
  let changed = false; // since the pictures in `latest` were made
  const kernel = () => sessionContext.session?.kernel;
  const usesKurs = () => [...model.cells].some((cell) => /\b(import|from) kurs\b/.test(cell.sharedModel.source));

  function ours() {
    const uses = usesKurs();
    return [...model.cells].flatMap(({ outputs, sharedModel }) =>
      (outputs?.toJSON() ?? [])
        .map((output, index) => ({ output, id: widgetOf(output), set: (to) => outputs.set(index, to) }))
        .filter(({ output }) => isOurs(output, sharedModel.source, uses)),
    );
  }

  function still(output) {
    const id = widgetOf(output);
    const { data, metadata } = structuredClone(latest.get(id) ?? output);
    delete data[VIEW];
    return { ...output, data, metadata: { ...metadata, kurs_widget: id } };
  }

  // `alive` says which widgets the kernel has. This changes how outputs show, and is no edit.
  function show(alive) {
    const dirty = model.dirty;
    for (const { output, id, set } of ours()) {
      if (alive(id) === undefined || alive(id) === VIEW in output.data) continue;
      const view = { model_id: id, version_major: 2, version_minor: 0 };
      set(alive(id) ? { ...output, data: { ...output.data, [VIEW]: view } } : still(output));
    }
    model.dirty = dirty;
  }

  async function revive() {
    const asked = ours().map(({ id }) => id);
    if (!asked.length || !kernel()) return;
    // No reply comes if the notebook closes or its kernel restarts meanwhile.
    const { content } = await kernel().requestCommInfo({ target_name: "jupyter.widget" }).catch(() => ({}));
    if (content) show((id) => (asked.includes(id) ? id in content.comms : undefined));
  }

  async function askForStills(request = {}) {
    if (!kernel()) return void (changed = false);
    const waited = new Promise((done) => setTimeout(done, PATIENCE[kernel().status] ?? 0));
    const replies = ours()
      .filter(({ output }) => VIEW in output.data)
      .map(({ id }) => {
        const content = { comm_id: id, data: { method: "custom", content: request } };
        const header = { msgType: "comm_msg", channel: "shell", session: kernel().clientId };
        return kernel().sendShellMessage(KernelMessage.createMessage({ ...header, content })).done;
      });
    if (await Promise.race([Promise.allSettled(replies), waited])) changed = false;
  }

  function withStills(notebook) {
    const uses = usesKurs();
    for (const cell of notebook.cells.filter(({ outputs }) => outputs)) {
      cell.outputs = cell.outputs.map((output) => (isOurs(output, cell.source, uses) ? still(output) : output));
    }
    return notebook;
  }

  changeWhatIsSaved(model, guarded(withStills));
  aroundSaving(context, guarded(askForStills), () => {
    if (changed) model.dirty = true; // the newest picture came too late for this save
  });

  sessionContext.iopubMessage.connect((_, { content }) => {
    const { kurs_still, kurs_changed } = content.data?.content ?? content.data?.state ?? {};
    if (kurs_still) latest.set(content.comm_id, kurs_still);
    if (kurs_changed) changed = model.dirty = true;
  });
  sessionContext.statusChanged.connect((_, status) => /restarting|dead/.test(status) && show(() => false));
  sessionContext.kernelChanged.connect(() => {
    show(() => false);
    revive();
  });
  context.fileChanged.connect(revive); // as when it is loaded from disk again
  show(() => false);
  revive();
  return askForStills;
}

// The browser may fail to get a widget that the kernel has, and then says only "model not found".
function standInForLostWidgets({ content: { rendermime }, model }, guarded) {
  async function standIn(renderer, output) {
    if (!output.metadata.kurs_still || renderer.widgets.length || !renderer.hasClass("jupyter-widgets")) return;
    const { [VIEW]: _view, ...data } = output.data;
    const still = rendermime.createRenderer(rendermime.preferredMimeType(data, output.trusted ? "any" : "ensure"));
    const _ = wordsOf(model);
    const textContent = _("This has lost touch with Python. Run its cell again.");
    renderer.node.replaceChildren();
    renderer.addWidget(still);
    renderer.node.prepend(Object.assign(document.createElement("p"), { textContent, dir: "auto" }));
    await still.renderModel(output);
  }
  onEachRenderer(rendermime, guarded((renderer, mimeType) => {
    if (mimeType !== VIEW) return;
    aroundDrawing(renderer, (draw, output) => draw(output).then(() => guarded(standIn)(renderer, output)));
  }));
}

// The download must hold what is on screen, and work that is brought back must reach the screen.
function forTheStartPage(open) {
  const saved = new WeakMap();
  const textOf = ({ model }) => JSON.stringify([...model.cells].map((cell) => cell.sharedModel.source));
  return {
    async save() {
      for (const context of open.keys()) saved.set(context, textOf(context));
      const unsaved = [...open.keys()].filter(({ model }) => model.dirty && !model.readOnly);
      await Promise.allSettled(unsaved.map((context) => context.save()));
    },
    reload(names) {
      for (const [context, ask] of open) {
        // A kernel's start is enough to make a notebook dirty.
        const unchanged = !context.model.dirty || saved.get(context) === textOf(context);
        if (unchanged && names.some((name) => `/${context.path}`.endsWith(`/${name}`))) context.revert();
        else ask({ restore: true });
      }
    },
  };
}

export default async (library, guarded) => {
  const { INotebookTracker } = await library("@jupyterlab/notebook");
  const { KernelMessage } = await library("@jupyterlab/services");
  return {
    description: "Saves labs and exercises as they were left.",
    requires: [INotebookTracker],
    activate(_app, notebooks) {
      const open = new Map(); // two views of one notebook share a context
      notebooks.widgetAdded.connect(guarded(async (_, panel) => {
        guarded(standInForLostWidgets)(panel, guarded);
        await panel.context.ready;
        if (open.has(panel.context)) return;
        open.set(panel.context, watch(panel, KernelMessage, guarded));
        panel.context.disposed.connect((context) => open.delete(context));
      }));
      window.kursNotebooks = forTheStartPage(open);
    },
  };
};
