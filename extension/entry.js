// What JupyterLab expects of a prebuilt extension, written out so that there is nothing to build.
// No file is under static/, which browsers are told to cache for ever.
(() => {
  const here = document.currentScript.src;
  let shared;
  const library = async (name) => (await Object.values(shared[name])[0].get())();
  const plugin = async (file) => (await import(new URL(file, here))).default(library);
  (window._JUPYTERLAB ??= {}).kurs = {
    init: (scope) => void (shared = scope),
    get: async () => {
      const plugins = await Promise.all(["slides.js", "stills.js", "direction.js"].map(plugin));
      return () => ({ __esModule: true, default: plugins });
    },
  };
})();
