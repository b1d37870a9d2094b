// Each feature starts by itself. One that fails says so, and the others carry on.

import { notices, report } from "./notices.js";
import { sharedModule } from "./private.js";

// The file of each exports `(library, guarded) => plugin`.
const FEATURES = ["slides", "stills", "direction", "phone"];

async function pluginOf(feature, library) {
  const failed = (error) => report(feature, error);
  /** For whatever JupyterLab calls as it opens or saves a notebook. Gives nothing on a failure. */
  const guarded = (work) => (...given) => {
    try {
      const result = work(...given);
      return result instanceof Promise ? result.catch(failed) : result;
    } catch (error) {
      failed(error);
    }
  };
  try {
    const { default: make } = await import(`./${feature}.js`);
    const { description, requires = [], optional = [], activate } = await make(library, guarded);
    return {
      id: `kurs:${feature}`,
      description,
      autoStart: true,
      // JupyterLab would tell only the console of a required service that it lacks.
      optional: [...requires, ...optional],
      activate: guarded((app, ...services) => {
        const lacking = requires.find((_, index) => !services[index]);
        if (lacking) throw new Error(`JupyterLab has no ${lacking.name}`);
        return activate(app, ...services);
      }),
    };
  } catch (error) {
    failed(error);
  }
}

export async function plugins(shared) {
  const library = (name) => sharedModule(shared, name);
  const features = await Promise.all(FEATURES.map((feature) => pluginOf(feature, library)));
  return [notices, ...features.filter(Boolean)];
}
