// A notebook carries the extension's words in its own language, so two can be open side by side.

/** Its `_`, which gives text, never HTML. Babel finds each call's English for the catalogues. */
export function wordsOf(model) {
  return (english, gaps = {}) => {
    const sentence = model?.getMetadata("kurs")?.words?.[english] || english;
    return String(sentence).replace(/\{(\w+)\}/g, (gap, name) => gaps[name] ?? gap);
  };
}

export const isRightToLeft = (model) => model.getMetadata("kurs")?.direction === "rtl";
