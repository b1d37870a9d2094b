// What a key means on a slide: an action of the show, or nothing if it is the focused control's.

const ACTIONS = {
  PageDown: "next", ArrowRight: "next", ArrowDown: "next", " ": "next",
  PageUp: "previous", ArrowLeft: "previous", ArrowUp: "previous",
  Home: "first", End: "last", b: "blank", B: "blank", ".": "blank",
  c: "toggleCode", f: "toggleFullScreen", F5: "fillScreen", Escape: "leave",
};
// A clicker sends a key's position, which is another letter in an Arabic or Turkish layout.
const BY_POSITION = { KeyB: "blank", Period: "blank", KeyC: "toggleCode" };
const ALWAYS_OURS = ["PageDown", "PageUp", "F5"];
const PRESSED = "button, a, summary, [type=checkbox]";

function textBoxWants(box, key) {
  if (key !== "ArrowUp" && key !== "ArrowDown") return true;
  // Some clickers have only these two, so they page once the caret can go no further.
  if (!box.matches("textarea")) return false;
  return key === "ArrowUp" ? box.selectionEnd > 0 : box.selectionStart < box.value.length;
}

function controlWants(control, key) {
  if (control.matches(PRESSED)) return key === " ";
  return control.matches("select, :read-write") || key === " " || key.length > 1;
}

/** Whether the key enters what was typed. In a box of many lines, it only starts the next. */
export const endsTyping = ({ key, target, isComposing }) =>
  key === "Enter" && !isComposing && target.matches(":read-write:not(textarea)");

/** `tabbed` says that Tab led to the focused control. One that the mouse touched gets no keys. */
export function actionFor(event, tabbed) {
  const { key, target } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || event.isComposing) return null;
  const action = key === " " && event.shiftKey ? "previous" : ACTIONS[key] ?? BY_POSITION[event.code];
  if (!action || ALWAYS_OURS.includes(key)) return action;
  const typing = target.matches(":read-write");
  if (key === "Escape") return typing || tabbed ? "takeKeyboard" : action;
  if (tabbed ? controlWants(target, key) : typing && textBoxWants(target, key)) return null;
  return action;
}
