// Holds the pictures that ahead.py sends, and tells it where the hand is.

const REST = 120; // ms without a move, after which the kernel hears of it
const BETWEEN_REQUESTS = 200;
const CONTROL = "kurs-control-";

// The slider gives 0.1 as 0.09999999999999999.
const keyOf = (position) => JSON.stringify(position.map((x) => (typeof x === "number" ? +x.toPrecision(13) : x)));
const traitOf = (control) => (control.has("index") ? "index" : "value");

class Ahead extends EventTarget {
  pictures = new Map();
  controls = [];
  hand = null;
  heading = null; // as `Ahead.start` takes it
  inSight = new Set(); // of the lab's views: a slide is a second one
  quietUntil = 0; // on a crowded server, even a request is in the way
  unsent = null; // a control whose move the kernel has not heard of
  outdated = true; // a cell may have run since the kernel last drew
  moved = false; // by the hand, since then

  constructor(model) {
    super();
    this.model = model;
    model.on("change:kurs_changed", () => this.moved && (this.outdated = this.moved = false));
    model.on("msg:custom", async (message, [buffer] = []) => {
      if (message.forget) {
        this.release();
        this.pictures = new Map();
        this.outdated = true;
        this.askSoon(0);
      } else if (message.pause) {
        this.quietUntil = Date.now() + 1000 * message.pause;
      } else if (message.pictures) {
        const { pictures } = this; // they may be forgotten while they are unpacked
        for (const [position, pieces] of await unpack(buffer)) pictures.set(keyOf(position), pieces);
        this.dispatchEvent(new Event("change"));
      }
    });
  }

  async follow(ids) {
    this.controls = await Promise.all(ids.map((id) => this.model.widget_manager.get_model(id)));
    this.controls.forEach((control, number) => {
      this.holdBack(control);
      control.on(`change:${traitOf(control)}`, (_control, place, { updated_view }) => {
        if (this.unsent !== control || !this.picture) this.release();
        if (updated_view) this.onMove(number, Math.sign(place - control.previous(traitOf(control))) || 0);
        this.dispatchEvent(new Event("change"));
        this.askSoon(BETWEEN_REQUESTS);
      });
    });
    this.askSoon(0);
  }

  onMove(number, heading) {
    // A key that is pressed now and then needs only its neighbours. One that is held is a drag.
    const isSame = this.hand === number;
    const beginsToRepeat = isSame && this.heading === null && this.resting;
    this.heading = beginsToRepeat || (isSame && this.heading !== null) ? heading : null;
    [this.hand, this.moved] = [number, true];
    if (beginsToRepeat) this.ask();
    if (this.picture && !this.outdated) this.unsent = this.controls[number];
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = null;
      this.release();
    }, REST);
  }

  get position() {
    return this.controls.map((control) => control.get(traitOf(control)));
  }

  get picture() {
    return this.pictures.get(keyOf(this.position));
  }

  // While the pictures are here, the kernel need not draw each one again. An echo of an earlier
  // move must not undo the one that waits.
  holdBack(control) {
    const { save_changes, set_state } = control;
    control.save_changes = (...given) => this.unsent === control || save_changes.apply(control, given);
    control.set_state = (state) => {
      if (this.unsent === control) delete state[traitOf(control)];
      set_state.call(control, state);
    };
  }

  release() {
    const control = this.unsent;
    this.unsent = null;
    control?.save_changes();
  }

  send(message) {
    try {
      this.model.send(message);
    } catch {
      // The notebook is closing, or its kernel has gone. Nobody is left to draw ahead.
    }
  }

  ask() {
    clearTimeout(this.asking);
    this.asking = null;
    if (!this.model.get("draws_ahead") || !this.controls.length || Date.now() < this.quietUntil) return;
    const { hand, heading } = this;
    this.send({ at: JSON.parse(keyOf(this.position)), hand, heading, fresh: !this.hasAsked });
    this.hasAsked = true;
  }

  askSoon(delay) {
    if (this.inSight.size) this.asking ??= setTimeout(() => this.ask(), delay);
  }

  leave() {
    clearTimeout(this.asking);
    this.asking = this.hand = this.heading = null;
    if (this.hasAsked) this.send({ left: true });
  }

  watch(lab, signal) {
    const on = (node, kinds, handle) =>
      kinds.split(" ").forEach((kind) => node.addEventListener(kind, handle, { capture: true, signal }));
    on(lab, "pointerover focusin", ({ type, target, buttons }) => {
      const name = target.closest(`[class*="${CONTROL}"]`)?.className.match(`${CONTROL}(\\d+)`);
      const heading = type === "focusin" ? null : 0;
      const isKnown = +name?.[1] === this.hand && (heading === null || this.heading !== null);
      if (!name || isKnown || (buttons && this.resting)) return;
      [this.hand, this.heading] = [+name[1], heading];
      this.ask();
    });
    on(lab, "pointerleave", ({ target, pointerType }) => target === lab && pointerType !== "touch" && this.leave());
    on(lab, "focusout", ({ relatedTarget }) => lab.contains(relatedTarget) || this.leave());
    // Whatever she does next, such as to save or to run a cell, comes after the move.
    on(window, "pointerdown focusout", () => this.release());
    on(window, "keydown", ({ key }) => key in ARROWS || this.release());

    const sight = new IntersectionObserver((changes) => {
      this.inSight[changes.at(-1).isIntersecting ? "add" : "delete"](lab);
      if (this.inSight.size) this.ask();
      else this.leave();
    });
    sight.observe(lab);
    signal.addEventListener("abort", () => {
      sight.disconnect();
      this.inSight.delete(lab);
    });
  }
}
