// Which stretches of code, or of a printed line, run which way. Each is {from, to, dir}.
// Prose and labs arrive with marks, from kurs/direction.py. Code and what it prints have none.

const LETTERS = String.raw`\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc`;
export const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`);

const COLOUR = String.raw`\x1b\[[\d;]*m`; // a terminal's code, which must not be cut
const LETTER = String.raw`(?![${LETTERS}])[\p{L}\p{N}_]`;
const INSIDE = String.raw`[^${LETTERS}()\[\]{}\x1b]`;
const bracketed = (depth) => String.raw`[(\[{](?:${INSIDE}${depth ? `|${bracketed(depth - 1)}` : ""})*[)\]}]`;
const TERM = String.raw`[-−+]?(?:${LETTER}|${bracketed(3)})[%*′]?`;
const JOINT = String.raw`[.,:/=×±^–'\u202f]|, | [-−+=×/±<>≤≥≈] |(?<=\p{L}) (?=\p{L})`;
// Such as −0.5, V(0,0), 5 ± 0.3, {mean:.2f} or Run All.
const FORMULA = new RegExp(String.raw`${COLOUR}|\\.|(${TERM}(?:(?:${JOINT})?${TERM})*)`, "gu");
const WORDS_IN_CODE = /("""|''')((?:\\.|[^\\])*?)\1|(["'])((?:\\.|[^\\\n])*?)\3|# ?([^\n]*)/dgs;

function formulas(text, start) {
  return [...text.matchAll(FORMULA)]
    .filter((found) => found[1])
    .map(({ 1: formula, index }) => ({ from: start + index, to: start + index + formula.length, dir: "ltr" }));
}

/** Each line of a string or a comment that runs from right to left, and then the formulas in it. */
export function stretchesOfCode(code) {
  return [...code.matchAll(WORDS_IN_CODE)].flatMap(({ indices }) => {
    const [start, end] = indices[2] ?? indices[4] ?? indices[5];
    return [...code.slice(start, end).matchAll(/\S.*/g)].flatMap(({ 0: line, index }) => {
      const from = start + index;
      return RIGHT_TO_LEFT.test(line) ? [{ from, to: from + line.length, dir: "rtl" }, ...formulas(line, from)] : [];
    });
  });
}

function withMarks(text, stretches) {
  const marks = Array(text.length + 1).fill("");
  for (const { from, to, dir } of stretches) {
    marks[from] += dir === "rtl" ? "\u2067" : "\u2066";
    marks[to] = "\u2069" + marks[to];
  }
  return marks.map((mark, at) => mark + text.charAt(at)).join("");
}

/** With invisible marks. The first on a line gives its direction. */
export function printed(text) {
  return text.replace(/.+/g, (line) => {
    if (!RIGHT_TO_LEFT.test(line)) return line;
    // A list of names, say, is code: it has no such letter outside its quotes.
    const isCode = !RIGHT_TO_LEFT.test(line.replace(WORDS_IN_CODE, ""));
    return isCode ? "\u200e" + withMarks(line, stretchesOfCode(line)) : "\u200f" + withMarks(line, formulas(line, 0));
  });
}

/** Set apart the stretches of highlighted code with elements, so that a copy holds no marks. */
export function orderListing(listing) {
  if (!RIGHT_TO_LEFT.test(listing.textContent)) return;
  for (const { from, to, dir } of stretchesOfCode(listing.textContent)) {
    const range = new Range();
    const texts = document.createTreeWalker(listing, NodeFilter.SHOW_TEXT);
    for (let at = 0, text; at < to && (text = texts.nextNode()); at += text.length) {
      if (at <= from) range.setStart(text, Math.min(from - at, text.length));
      range.setEnd(text, Math.min(to - at, text.length));
    }
    const apart = Object.assign(document.createElement("bdi"), { dir });
    apart.append(range.extractContents());
    range.insertNode(apart);
  }
}
