// JupyterLab takes keys pressed in a widget as commands for the cell. This keeps them in the lab.

const boxOf = (node) => node.closest?.(".kurs-lab, .kurs-card");

// Whether JupyterLab has a use for the key, had it been pressed on `node`.
function pressOn(node, key) {
  return !node.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true }));
}

function handBack(box) {
  const cell = box.closest(".jp-Cell");
  if (cell) cell.focus({ preventScroll: true });
  else document.activeElement.blur();
  return cell;
}

function onKey(event) {
  const box = boxOf(event.target);
  if (!box) return;
  // On the box it would come too late: the notebook's shortcuts match whatever has the focus.
  event.target.dataset.lmSuppressShortcuts = "true";
  if (event.isComposing) return;
  const { key, code, keyCode, ctrlKey, metaKey, shiftKey, altKey } = event;
  let used = false;
  if (key === "Escape") {
    event.target.dispatchEvent(new Event("kurs-escape", { bubbles: true }));
    handBack(box);
    used = true;
  } else if (key === "Enter" && shiftKey && !event.target.matches("textarea")) {
    // On to the next cell, as ever. To run this one again would undo the student's settings.
    const cell = handBack(box);
    if (cell) pressOn(cell, { key: "ArrowDown", code: "ArrowDown", keyCode: 40 });
    used = true;
  } else if ((ctrlKey || metaKey) && !altKey) {
    // Save and the side panels are bound to the page's body. No command for a cell is.
    used = pressOn(document.body, { key, code, keyCode, ctrlKey, metaKey, shiftKey });
  }
  if (used) {
    event.preventDefault();
    event.stopPropagation();
  }
}

// A button that is disabled while it has the focus would drop the keyboard.
const disabling = new MutationObserver((changes) => {
  for (const { target } of changes) if (target.disabled) boxOf(target)?.focus({ preventScroll: true });
});

function onFocus({ target }) {
  const box = boxOf(target);
  disabling.disconnect();
  if (!box) return;
  box.tabIndex = -1;
  disabling.observe(target, { attributeFilter: ["disabled"] });
}

// This comes before the notebook's own handler, which focuses a cell that does not hold the focus.
function onPointer({ target }) {
  const box = boxOf(target);
  if (!box) return;
  box.tabIndex = -1;
  if (!box.contains(document.activeElement)) box.focus({ preventScroll: true });
}

// A press on a slider's track moves its handle, so the handle should have the keys.
function onTrack(event) {
  const track = boxOf(event.target) && event.target.closest(".slider-container");
  if (!track) return;
  event.preventDefault();
  track.querySelector("[tabindex]")?.focus({ preventScroll: true });
}

// JupyterLab would cancel a text box's own undo, once Ctrl+Z has been passed to the page's body.
function onEdit(event) {
  if (boxOf(event.target)) event.stopPropagation();
}

// Once for the page, since a widget is not told when it has been put in its box.
function keepKeys() {
  if (window.kursKeepsKeys) return;
  window.kursKeepsKeys = true;
  const handlers = { keydown: onKey, focusin: onFocus, pointerdown: onPointer, mousedown: onTrack, beforeinput: onEdit };
  for (const [kind, handler] of Object.entries(handlers)) document.addEventListener(kind, handler, true);
}
