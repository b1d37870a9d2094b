// The slides, laid over JupyterLab. The notebook lies inert beneath, so nothing here can edit it.

import { fitResults } from "./slides-fit.js";
import { actionFor, endsTyping } from "./slides-keys.js";
import { isRightToLeft, wordsOf } from "./words.js";

const button = (action, path) =>
  `<button data-action="${action}"><svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg></button>`;
const FRAME = `<div class="kurs-slides-face" tabindex="-1"></div>
  <nav>
    <span role="status"></span>
    ${button("previous", "M10 3 5 8l5 5")}
    ${button("next", "m6 3 5 5-5 5")}
    ${button("toggleFullScreen", "M3 6V3h3m4 0h3v3m0 4v3h-3m-4 0H3v-3")}
    ${button("leave", "m4 4 8 8m0-8-8 8")}
  </nav>`;
const SLACK = 12; // px of overflow that are not worth a press

export class Show {
  #views = new Map();
  #listening = new AbortController();
  // Results arrive, formulas are set and folds open. To resize in this frame would be an error.
  #growth = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
  #tabbed = false;
  #entered = false;
  #filledScreen = false;

  /** `draw(cell, parent)` puts a cell's view in the page. `onLeave` gets the step that was up. */
  constructor({ model, steps, at, covered, draw, onLeave }) {
    Object.assign(this, { model, steps, covered, draw, onLeave });
    this.node = document.createElement("section");
    this.node.className = "kurs-slides jp-ThemedContainer";
    this.node.classList.toggle("kurs-right-to-left", isRightToLeft(model));
    this.node.lang = model.getMetadata("kurs")?.language ?? document.documentElement.lang;
    this.node.toggleAttribute("data-jp-suppress-context-menu");
    this.node.innerHTML = FRAME;
    this.face = this.node.firstElementChild;
    this.#name();
    document.body.append(this.node);
    this.#cover(true);

    // In the capture phase, because labs and cards keep their keys to themselves.
    const options = { capture: true, signal: this.#listening.signal };
    window.addEventListener("keydown", (event) => this.#onKey(event), options);
    // Not before the key is up, by when the box has had all that it listens for.
    window.addEventListener("keyup", () => this.#entered && this.takeKeyboard(), options);
    window.addEventListener("pointerdown", () => (this.#tabbed = false), options);
    window.addEventListener("resize", () => this.#scale(), options);
    this.node.addEventListener("click", (event) => this.#onClick(event), options);
    this.node.addEventListener("change", (event) => this.#onChange(event), options);
    this.#scale();
    this.#go(at);
    this.takeKeyboard();
  }

  next() {
    const { scrollHeight, scrollTop, clientHeight } = this.face;
    if (scrollHeight - scrollTop - clientHeight > SLACK) this.#scroll(1);
    else if (this.at < this.steps.length - 1) this.#go(this.at + 1);
  }

  previous() {
    if (this.face.scrollTop - this.#topOfStep() > SLACK) this.#scroll(-1);
    else if (this.at > 0) {
      this.#go(this.at - 1);
      this.face.scrollTop = this.face.scrollHeight;
    }
  }

  first() {
    this.#go(0);
  }

  last() {
    this.#go(this.steps.length - 1);
  }

  blank() {
    this.node.classList.toggle("kurs-slides-blank");
  }

  toggleCode() {
    const folds = [...this.face.querySelectorAll(".kurs-slides-shown > .kurs-slides-fold")];
    const open = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = open;
  }

  fillScreen() {
    if (document.fullscreenElement || !document.fullscreenEnabled) return;
    this.#filledScreen = true;
    // The whole page, so that a dialog such as "Kernel Restarting" is still seen.
    document.documentElement.requestFullscreen();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.fillScreen();
  }

  takeKeyboard() {
    this.#tabbed = this.#entered = false;
    this.face.focus({ preventScroll: true });
  }

  leave() {
    this.#listening.abort();
    this.#growth.disconnect();
    if (this.#filledScreen && document.fullscreenElement) document.exitFullscreen();
    this.#views.forEach((view) => view.dispose());
    this.node.remove();
    this.#cover(false);
    this.onLeave(this.steps[this.at]);
  }

  get #isBlank() {
    return this.node.classList.contains("kurs-slides-blank");
  }

  #name() {
    const _ = wordsOf(this.model);
    const nav = this.node.querySelector("nav");
    nav.ariaLabel = _("Slide controls");
    this.node.ariaLabel = _("Slides");
    const names = {
      previous: _("Previous"), next: _("Next"),
      toggleFullScreen: _("Full screen"), leave: _("Leave the slides"),
    };
    for (const button of nav.querySelectorAll("button")) {
      button.ariaLabel = button.title = names[button.dataset.action];
    }
  }

  #cover(on) {
    this.covered.inert = on;
    document.body.classList.toggle("kurs-presenting", on);
    document.body.toggleAttribute("data-lm-suppress-shortcuts", on);
  }

  #scale() {
    const scale = Math.min(window.innerWidth / 1280, window.innerHeight / 720);
    this.node.style.setProperty("--kurs-scale", Math.max(scale, 0.8));
  }

  #go(at) {
    this.at = at;
    const { slide } = this.steps[at];
    this.steps.forEach((step, index) => {
      const shown = step.slide === slide && index <= at;
      for (const cell of step.cells) {
        // The slides on either side are drawn ahead, so that they appear whole.
        if (!this.#views.has(cell) && Math.abs(step.slide - slide) <= 1) {
          this.#views.set(cell, this.draw(cell, this.face));
        }
        this.#views.get(cell)?.toggleClass("kurs-slides-shown", shown);
      }
    });
    this.#growth.disconnect();
    for (const node of [this.face, ...this.#cellsOfSlide.flatMap((cell) => [...cell.children])]) {
      this.#growth.observe(node);
    }
    this.#fit();
    this.face.scrollTop = this.#topOfStep();
    const _ = wordsOf(this.model);
    const place = _("Slide {slide} of {slides}", { slide, slides: this.steps.at(-1).slide });
    this.node.querySelector(":scope > nav span").textContent = place;
  }

  get #cellsOfSlide() {
    const steps = this.steps.filter(({ slide }) => slide === this.steps[this.at].slide);
    return steps.flatMap(({ cells }) => cells.map((cell) => this.#views.get(cell).node));
  }

  #fit() {
    if (this.node.isConnected) fitResults(this.face, this.#cellsOfSlide);
  }

  #topOfStep() {
    const { node } = this.#views.get(this.steps[this.at].cells[0]);
    return node.offsetTop - parseFloat(getComputedStyle(this.face).paddingTop);
  }

  #scroll(direction) {
    this.face.scrollBy(0, direction * 0.85 * this.face.clientHeight);
  }

  #onKey(event) {
    if (document.querySelector(".jp-Dialog")) return;
    if (event.key === "Tab") this.#tabbed = true;
    this.#entered = endsTyping(event);
    const onControl = event.target !== this.face && this.node.contains(event.target);
    const action = actionFor(event, this.#tabbed && onControl);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.repeat && action !== "next" && action !== "previous") return;
    this.takeKeyboard();
    if (this.#isBlank && action !== "leave") this.blank();
    else this[action]();
  }

  // A click on a counter's arrow enters a value too. A box that is being left has no focus.
  #onChange({ target }) {
    if (!this.#tabbed && target.matches("[type=number]:focus")) this.takeKeyboard();
  }

  #onClick({ target }) {
    const action = target.closest(".kurs-slides > nav button")?.dataset.action;
    if (this.#isBlank) this.blank();
    else if (action) this[action]();
    // JupyterLab opens a link to another lesson beneath the slides.
    else if (target.closest("a:not([download])")?.origin === location.origin) this.leave();
  }
}
