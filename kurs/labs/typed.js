// The boxes of sliders and counters. Their text goes to the kernel, which reads it (typed.py).

const ID = "kurs-id-";
const STARTS_A_NUMBER = /^[\p{N}(.,+−-]$/u;

function idOf(node) {
  const classes = node?.closest(`[class*="${ID}"]`)?.classList ?? [];
  return [...classes].find((name) => name.startsWith(ID))?.slice(ID.length);
}

const controlOf = (model, node) => model.widget_manager.get_model(idOf(node));

function takeTyping(lab, model, ask, signal) {
  const edited = new WeakSet();
  const selectAll = (box) => {
    if (document.activeElement === box && box.isContentEditable && !edited.has(box))
      getSelection().selectAllChildren(box);
  };
  // Until the kernel has moved the control, its box shows the value that is drawn.
  const restore = async (box) => {
    edited.delete(box);
    const control = await controlOf(model, box);
    if (box.matches("input")) box.value = control.get("value");
    else control.trigger("change", control, {});
    selectAll(box);
    return control;
  };
  const commit = async (box) => {
    const typed = box.value ?? box.textContent;
    await ask(await restore(box), { typed });
    selectAll(box);
  };
  const on = (kinds, selector, handle) => {
    const listener = (event) =>
      event.target.matches?.(selector) && idOf(event.target) && handle(event.target, event);
    for (const kind of kinds.split(" ")) lab.addEventListener(kind, listener, { capture: true, signal });
  };

  const [readout, counter] = [".widget-readout", "input[type=number]"];

  on("input", readout, (box) => edited.add(box));
  on("kurs-escape", `${readout}, ${counter}`, (box) => {
    if (box.matches(counter)) box.value = ""; // or else leaving it would enter what was typed
    restore(box);
  });
  on("focusin", readout, selectAll);
  on("mousedown", readout, (box, event) => {
    if (edited.has(box)) return;
    event.preventDefault(); // which would put a caret among the old digits
    box.focus();
    selectAll(box);
  });
  on("keydown", ".noUi-handle", (handle, event) => {
    if (STARTS_A_NUMBER.test(event.key) && !(event.ctrlKey || event.metaKey))
      handle.closest(".widget-slider").querySelector(readout).focus();
  });

  // The widgets' own handlers are kept out: they read 0,9 as 0 and 2.5 as 25.
  on("keydown blur focusout", readout, (box, event) => {
    if (event.type === "keydown" && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    if (edited.has(box)) commit(box);
  });
  on("keypress keyup", counter, (box, event) => event.stopPropagation());
  on("change", counter, (box, event) => {
    if (box.validity.valid && box.value === `${box.valueAsNumber}`) return; // as its arrows leave it
    event.stopPropagation();
    commit(box);
  });
}

// A slide has a second copy of each slider. One that follows the other would answer with its own
// rounding of the value, and so on without end. So while one copy moves the control, no other may.
const led = new WeakSet();
function moveByOneCopyAtATime(control) {
  if (led.has(control)) return;
  led.add(control);
  const { set } = control;
  let moving = false;
  control.set = (...given) => {
    if (!given[2]?.updated_view) return set.apply(control, given);
    if (moving) return control;
    moving = true;
    try {
      return set.apply(control, given);
    } finally {
      moving = false;
    }
  };
}

// Give some values more of the track. The slider's value, and so its messages, are as before.
async function stretch(model, slider) {
  const control = await controlOf(model, slider);
  moveByOneCopyAtATime(control);
  const [stops, step] = [control.get("stops"), control.get("step")];
  if (!stops?.length) return;
  const range = { min: [control.get("min"), step], max: [control.get("max")] };
  for (const [share, value] of stops) range[`${100 * share}%`] = [value, step];
  slider.noUiSlider.updateOptions({ range, start: control.get("value") });
}
