// All that the extension patches or reads in JupyterLab without a promise that it will stay.
// tests/browser/test_extension.py tries each by name.

/** JupyterLab's own copy of a module, from webpack's share scope. A name that it lacks throws. */
export async function sharedModule(scope, name) {
  if (!scope[name]) throw new Error(`JupyterLab has no ${name}`);
  const module = (await Object.values(scope[name])[0].get())();
  return new Proxy({}, {
    get(_, key) {
      if (key in module || key === "then") return module[key]; // `await` looks for "then"
      throw new Error(`JupyterLab has no ${key} in ${name}`);
    },
  });
}

/** `replacement(original, ...arguments)` takes the place of a method. */
function wrap(owner, name, replacement) {
  const method = name.split(".").at(-1);
  if (typeof owner[method] !== "function") throw new Error(`JupyterLab has no ${name}`);
  const original = owner[method].bind(owner);
  owner[method] = (...given) => replacement(original, ...given);
}

/** No hook can wait before a save. Neither function may throw. */
export function aroundSaving(context, before, after) {
  wrap(context, "context.save", async (save, ...given) => {
    await before();
    await save(...given);
    after();
  });
}

/** No hook can change only what is written. If `change` gives nothing, the notebook is saved as it is. */
export function changeWhatIsSaved(model, change) {
  wrap(model, "model.toJSON", (toJSON) => change(toJSON()) ?? toJSON());
}

/** `render(draw, model)` takes the place of `draw(model)`. */
export function aroundDrawing(renderer, render) {
  wrap(renderer, "renderer.renderModel", render);
}

/** `listener(renderer, mimeType)` hears of each new one. The widgets' factory is replaced at will. */
export function onEachRenderer(rendermime, listener) {
  wrap(rendermime, "rendermime.createRenderer", (create, mimeType) => {
    const renderer = create(mimeType);
    listener(renderer, mimeType);
    return renderer;
  });
}

/** At each change to a notebook. `metadataChanged` would come after the saved outputs are drawn. */
export function beforeAChangeIsDrawn({ model, disposed }, listener) {
  const { ydoc } = model.sharedModel;
  if (!ydoc?.on) throw new Error("JupyterLab has no sharedModel.ydoc");
  ydoc.on("beforeObserverCalls", listener);
  disposed.connect(() => ydoc.off("beforeObserverCalls", listener));
}
