// Which stretches of code, or of a printed line, run which way. Each is {from, to, dir}.
// Prose and labs arrive with marks, from kurs/language/direction.py, which has the same grammar.
// Both answer to tests/language/direction_cases.toml.

const { raw } = String;
const LETTERS = raw`\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f`;
export const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`);

// Code, a formula, a gap, a printed array or an escape.
const WHOLE = raw`\x60[^\x60\n]+\x60|\$[^$\n]+\$|\{[^{}\n]*\}|\[[-+.,\de ]+\](?!\()|\\.`;
const BREAK = raw`[${LETTERS}\n|·«»“”]|[.:;!?](?![^\s*)])`;
const WORD = raw`\p{L}\p{N}_`;
// Such as (a | b), or a pair that is typed with an Arabic comma.
const BRACKETED = raw`\((?:[^()${LETTERS}\n]|(?<=\d)،(?= ?[-−]?\d))*\)|(?<=[${WORD}])\|(?=[${WORD}])`;
// A sign that touches a right-to-left word joins it to its neighbour, as in 0.9*WORD.
const JOINING = raw`(?<=[${LETTERS}])(?:[*/=^]+|[<>]=?(?=[\d.−-]))|(?:[*/=^+]{1,2}|(?<=\d)[<>]=?)(?=[\u0621-\u064a\u05d0-\u05ea])`;
const STRETCH = new RegExp(`${JOINING}|((?:${WHOLE}|${BRACKETED}|(?!${BREAK}|${JOINING}).)+)`, "gu");
const BRACKETS = new RegExp(raw`${WHOLE}|[()\[\]]`, "gu");
const OPERATOR = / [=+−×*/±<>≤≥≈⇒] /;
// Side by side with no operator, as in "SARSA 20.5", two things are two parts of the sentence.
const NEIGHBOURS = new RegExp(
  raw`${WHOLE}|(?<=[${WORD})}%\x60$*]) (?=[\d({−+\x60$])|(?<=[\d)}%\x60$]) (?=[${WORD}])|(?<=\]) (?=\[)`,
  "gu",
);
// A sign that stands free at either end belongs to the sentence.
const CORE = new RegExp(
  raw`^([\s,=+−×/±←→–—…*<>≤≥≈÷^!-]*\s|,|)(.*?)(?:[\s,–—…-]|(?<![${WORD}])[=+−×/±←→]|\s(?:\*\*?|[<>≤≥≈÷^!])|(?<=[-=])>)*$`,
  "su",
);
// Python lists a lone {gap} here too, since it is filled before anyone sees it.
const SAFE = new RegExp(raw`^(?:\d[\d.\u202f]*|[^${WORD}]*)$`, "u");
// A terminal's colour, which must not be cut, and what has its marks already.
const LEFT_ALONE = /\x1b\[[\d;]*m|[\u2066-\u2068][^\u2066-\u2069]*\u2069/g;
const WORDS_IN_CODE = /("""|''')((?:\\.|[^\\])*?)\1|(["'])((?:\\.|[^\\\n])*?)\3|# ?([^\n]*)/dgs;

const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/** The pieces between these one-character matches, each as {text, from}. */
function cut({ text, from }, matches) {
  const starts = [0, ...matches.map(({ index }) => index + 1)];
  return starts.map((start, n) => ({ text: text.slice(start, matches[n]?.index), from: from + start }));
}

/** Those whose partners lie in the right-to-left text. */
function loneBrackets(text) {
  const lone = [];
  for (const bracket of [...text.matchAll(BRACKETS)].filter(([found]) => found.length === 1)) {
    if (["()", "[]"].includes(lone.at(-1)?.[0] + bracket[0])) lone.pop();
    else lone.push(bracket);
  }
  return lone;
}

function spacesBetweenNeighbours(text) {
  if (OPERATOR.test(text)) return [];
  const isOutside = (before) => count(before, /[([]/g) === count(before, /[)\]]/g) && count(before, /\*\*/g) % 2 === 0;
  return [...text.matchAll(NEIGHBOURS)].filter(({ 0: found, index }) => found === " " && isOutside(text.slice(0, index)));
}

/** Such as −0.5, V(0,0), 5 ± 0.3, {mean:.2f} or Run All. */
export function formulas(line, start) {
  const blanked = line.replace(LEFT_ALONE, (found) => "\n".repeat(found.length));
  if (blanked !== line) return formulas(blanked, start); // marks may lie within marks
  return [...line.matchAll(STRETCH)]
    .flatMap(({ 1: text = "", index }) => cut({ text, from: start + index }, loneBrackets(text)))
    .flatMap((piece) => cut(piece, spacesBetweenNeighbours(piece.text)))
    .flatMap(({ text, from }) => {
      const [, before, core] = CORE.exec(text);
      return SAFE.test(core) ? [] : [{ from: from + before.length, to: from + before.length + core.length, dir: "ltr" }];
    });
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

export function withMarks(text, stretches) {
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

export function textsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts;
}

/** Set apart a stretch of an element's text with an element, so that a copy holds no marks. */
export function setApart(element, { from, to, dir }) {
  const range = new Range();
  let at = 0;
  for (const text of textsIn(element)) {
    if (at <= from) range.setStart(text, Math.min(from - at, text.length));
    if (at < to) range.setEnd(text, Math.min(to - at, text.length));
    at += text.length;
  }
  const apart = Object.assign(document.createElement("bdi"), { dir });
  const [first, last] = [range.startContainer.parentElement, range.endContainer.parentElement];
  apart.append(range.extractContents());
  range.insertNode(apart);
  // What was taken whole, such as a link, leaves an empty copy behind.
  for (let each of [first, last]) {
    while (each?.parentElement && !each.textContent && !each.children.length) {
      const parent = each.parentElement;
      each.remove();
      each = parent;
    }
  }
}

export function orderListing(listing) {
  if (!RIGHT_TO_LEFT.test(listing.textContent)) return;
  for (const stretch of stretchesOfCode(listing.textContent)) setApart(listing, stretch);
}
