// Markdown that someone has typed, as it is shown and in its editor. Its text is never changed.
// A lesson's prose has marks of direction already, but she may have edited it without seeing them.

import { formulas, RIGHT_TO_LEFT, setApart, stretchesOfCode, textsIn } from "./direction-text.js";

const MARKS = /[\u200f\u2066-\u2069]/g;
const BLOCKS = "p, li, dt, dd, th, td, h1, h2, h3, h4, h5, h6, summary, caption, figcaption, blockquote, div";
const CODE = "code, kbd, pre, script, style, svg, math, textarea";

// Masks keep a text's length, so that places in it stay true.
const blank = (text) => "\n".repeat(text.length);
const asOneThing = (text) => (text.length < 3 ? "x".repeat(text.length) : `\`${"x".repeat(text.length - 2)}\``);

/** An English sentence may quote an Arabic word, and an Arabic one may start with V or SARSA. */
function isEnglish(text) {
  const words = text.replace(/`[^`]*`/g, "").split(/\s+/);
  const english = words.filter((word) => /^[("*]*[A-Z]?[a-z]{2,}[)"*.,:;!?]*$/.test(word)).length;
  return english > 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length + 1;
}

/** The stretches of one line of a right-to-left paragraph. In prose, · is a product. */
const inProse = (line, start) => formulas(line.replace(/(?<=[\w)] ?)·(?= ?[\w(])/g, "×"), start);

/** With its code and formulas masked. JupyterLab has put @@0@@ in the place of each formula. */
function wording(element, counts = () => true) {
  const masked = (text) => {
    if (!counts(text)) return blank(text.data);
    return text.parentElement.closest(CODE) ? asOneThing(text.data) : text.data.replace(/@@\d+@@/g, asOneThing);
  };
  return textsIn(element).map(masked).join("");
}

/** A mark that has lost its partner, or now has her words inside it, would turn them round. */
function dropBrokenMarks(block, own) {
  const sound = (pair) => (RIGHT_TO_LEFT.test(pair) ? pair : blank(pair));
  const left = wording(block, own).replace(/\u2066[^\u2066\u2069]*\u2069/g, sound);
  let at = 0;
  for (const text of textsIn(block)) {
    const start = at;
    at += text.length;
    text.data = text.data.replace(/[\u2066\u2069]/g, (mark, index) => (left[start + index] === mark ? "" : mark));
  }
}

function orderBlock(block) {
  const own = (text) => text.parentElement.closest(`${BLOCKS}, pre, [dir]`) === block;
  dropBrokenMarks(block, own);
  for (const { 0: line, index } of wording(block, own).matchAll(/\S(?:.*\S)?/g)) {
    const isWhole = !RIGHT_TO_LEFT.test(line) && !line.includes("\u2066");
    const stretches = isWhole ? [{ from: index, to: index + line.length, dir: "ltr" }] : inProse(line, index);
    for (const stretch of stretches) setApart(block, stretch);
  }
}

/** What the Markdown parser gave, set out as a lesson's prose is. It is sanitised afterwards. */
export function orderedHtml(html) {
  const root = document.implementation.createHTMLDocument().createElement("div"); // which loads and runs nothing
  root.innerHTML = html;
  if (!RIGHT_TO_LEFT.test(wording(root))) return html;
  let wrapper;
  for (const node of [...root.childNodes]) {
    if (node.dir) wrapper = null;
    else if (wrapper || node.tagName || node.textContent.trim()) {
      if (!wrapper) node.before((wrapper = Object.assign(root.cloneNode(), { dir: "rtl" })));
      wrapper.append(node);
    }
  }
  for (const part of root.querySelectorAll('[dir="rtl"] > :not([dir])')) {
    const text = wording(part);
    const isGrid = part.matches("table") && !RIGHT_TO_LEFT.test(text);
    if (!text.includes("\u2066") && (isGrid || isEnglish(text))) part.dir = "ltr";
  }
  for (const lineBreak of root.querySelectorAll("br")) lineBreak.after("\n");
  for (const block of root.querySelectorAll(BLOCKS)) if (block.closest("[dir]")?.dir === "rtl") orderBlock(block);
  return root.innerHTML;
}

const FENCED = /^ *(```|~~~)[^]*?(?:^ *\1|(?![^]))/gm;
const KEPT_WHOLE = /\$\$[^$]+\$\$|\$[^$\n]+\$|`[^`\n]+`|<\/?[a-z][^<>\n]*>/g;
const WORDS = new RegExp(`${RIGHT_TO_LEFT.source}+(?: ${RIGHT_TO_LEFT.source}+)*`, "g");
const OPENING = /^[ >]*(?:(?:#+|[-*+>]|\d+[.)]) +|(?=\|))/;
const EMPHASIS = /(?<![\w*])(\*{1,3})(?=[^\s*])(.*?[^\s*])\1/g;

function stretchesOfLine(line, start) {
  const aroundWords = (all, stars, words) => (RIGHT_TO_LEFT.test(words) ? blank(stars) + words + blank(stars) : all);
  const prose = line.replace(OPENING, blank).replace(EMPHASIS, aroundWords);
  return inProse(line.trimStart().startsWith("|") ? prose.replaceAll("|", "\n") : prose, start);
}

/** For the editor: where each `turned` line starts, the `stretches`, and the places of the `marks`. */
export function layoutOfSource(source) {
  const marks = [...source.matchAll(MARKS)].map(({ index }) => index);
  const places = source.split("").flatMap((letter, at) => (/[\u2066-\u2069]/.test(letter) ? [] : at));
  const text = places.map((at) => source[at]).join("");
  const turned = [];
  const stretches = [...text.matchAll(FENCED)].flatMap(({ 0: code, index }) =>
    stretchesOfCode(code).map(({ from, to, dir }) => ({ from: from + index, to: to + index, dir })),
  );
  const prose = text.replace(FENCED, blank).replace(KEPT_WHOLE, (found, start) => {
    // Or a word in \text{…} would draw the numbers after it to its other side.
    for (const { 0: words, index } of found.matchAll(WORDS)) {
      stretches.push({ from: start + index, to: start + index + words.length, dir: "rtl" });
    }
    return found.replace(/.+/g, asOneThing);
  });
  for (const { 0: paragraph, index: start } of prose.matchAll(/.+(?:\n.+)*/g)) {
    if (!RIGHT_TO_LEFT.test(paragraph) || isEnglish(paragraph)) continue;
    for (const { 0: line, index } of paragraph.matchAll(/.+/g)) {
      if (!RIGHT_TO_LEFT.test(line) && !OPENING.test(line)) continue;
      turned.push(places[start + index]);
      stretches.push(...stretchesOfLine(line, start + index));
    }
  }
  // CodeMirror takes a mark for a Latin letter. One that is left outside its stretch traps the caret.
  function inSource({ from, to, dir }) {
    const [start, end] = [places[from], places[to - 1] + 1];
    if (dir === "rtl") return { from: start, to: end, dir };
    return { from: source[start - 1] === "\u2066" ? start - 1 : start, to: source[end] === "\u2069" ? end + 1 : end, dir };
  }
  return { marks, turned, stretches: stretches.map(inSource) };
}
