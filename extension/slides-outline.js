// Which cells make which slides. A step is what one press of the clicker reveals.

const HEADING = /^\s*(<div dir=[^>]*>\s*)?(#{1,6}\s|<h[1-6])/i;
const markOf = (cell) => cell.model.getMetadata("slideshow")?.slide_type;
const startsSlide = (mark) => mark === "slide" || mark === "subslide";

function guessMark({ model }) {
  return model.type === "markdown" && HEADING.test(model.sharedModel.source) ? "slide" : "fragment";
}

// A step that showed nothing would feel like a press that was missed.
function isBlank({ model, inputHidden, outputHidden }) {
  if (model.type === "raw" || !model.sharedModel.source.trim()) return true;
  return inputHidden && (model.type !== "code" || outputHidden);
}

/** The steps in order, each as {slide, cells}. Slides count from 1. */
export function outline(cells) {
  const marked = cells.map(markOf).some(startsSlide);
  const steps = [];
  let slide = 0;
  let slideIsDue = true;
  for (const cell of cells) {
    const mark = markOf(cell) || (marked ? "-" : guessMark(cell));
    slideIsDue ||= startsSlide(mark);
    if (mark === "skip" || mark === "notes" || isBlank(cell)) continue;
    if (slideIsDue) slide += 1;
    if (slideIsDue || mark === "fragment") steps.push({ slide, cells: [] });
    steps.at(-1).cells.push(cell);
    slideIsDue = false;
  }
  return steps;
}
