// What JupyterLab expects of a prebuilt extension, written out so that there is nothing to build.
// No file is under static/, which browsers are told to cache for ever.
(() => {
  const here = document.currentScript.src;
  let shared;
  (window._JUPYTERLAB ??= {}).kurs = {
    init: (scope) => void (shared = scope),
    get: async () => {
      const { plugins } = await import(new URL("features.js", here));
      const all = await plugins(shared);
      return () => ({ __esModule: true, default: all });
    },
  };
})();
