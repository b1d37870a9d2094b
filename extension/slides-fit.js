// Results are the point of a slide, so they are as large as it has room for.

// In px at 1280×720, largest first. Prose has 18.
const SIZES = [26, 24, 22, 20, 19, 18, 17, 16, 15];
const PROSE = 18;
const COLUMNS = /\S {2,}\S/; // printed text that is lined up with spaces, and must not wrap

const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;

/** `cells` are all of one slide's, so that nothing changes size as its fragments appear. */
export function fitResults(face, cells) {
  const results = cells.flatMap((cell) => [...cell.querySelectorAll(".jp-OutputArea-output")]);
  if (!results.length) return;
  for (const printed of results.flatMap((result) => [...result.querySelectorAll(":scope > pre")])) {
    printed.classList.toggle("kurs-slides-columns", COLUMNS.test(printed.textContent));
  }
  const { scrollTop } = face;
  const room = face.clientHeight - parseFloat(getComputedStyle(face).paddingTop);
  const height = () => cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().height, 0);
  const fitsAcross = (size) => {
    for (const { style } of cells) {
      style.setProperty("--kurs-result", size);
      // A larger size is not worth splitting "1.5 ± 0.2" over two lines.
      style.setProperty("--kurs-wrap", size > PROSE ? "nowrap" : "wrap");
    }
    return !results.some(tooWide);
  };
  cells.forEach((cell) => cell.classList.add("kurs-slides-measured"));
  // A slide that must scroll anyway gains nothing from small print.
  if (!SIZES.some((size) => fitsAcross(size) && height() <= room)) {
    SIZES.filter((size) => size <= PROSE).some(fitsAcross);
  }
  cells.forEach((cell) => cell.classList.remove("kurs-slides-measured"));
  face.scrollTop = scrollTop;
}
