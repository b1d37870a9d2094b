// The kernel writes all the HTML. This puts it in the page, and reports which state is picked.
// view.py puts keys.js and typed.js before it.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

async function initialize({ model }) {
  keepKeys();
  // On a subshell, JupyterLab's messages do not queue behind a running cell.
  const answerPromptly = async () => {
    for (const id of model.get("prompt_ids")) {
      const comm = (await model.widget_manager.get_model(id)).comm?.jsServicesComm;
      if (comm) comm.commsOverSubshells = "perCommTarget";
    }
  };
  model.on("change:prompt_ids", answerPromptly);
  answerPromptly();
}

// Change only what differs, so that the browser keeps its layout of the rest.
function patch(old, fresh) {
  const nodes = [...fresh.childNodes];
  while (old.childNodes.length > nodes.length) old.lastChild.remove();
  nodes.forEach((node, index) => {
    const there = old.childNodes[index];
    if (!there) old.append(node);
    else if (there.isEqualNode(node)) return;
    // A group of paths is quicker to take whole than to parse a second time.
    else if (there.nodeName !== node.nodeName || node.nodeName === "g") there.replaceWith(node);
    else if (node.nodeType === Node.TEXT_NODE) there.data = node.data;
    else {
      for (const name of there.getAttributeNames()) if (!node.hasAttribute(name)) there.removeAttribute(name);
      for (const { name, value } of node.attributes) if (there.getAttribute(name) !== value) there.setAttribute(name, value);
      patch(there, node);
    }
  });
}

function stateAt({ target, clientX, clientY }) {
  const tileMap = target.closest(".k-tile-map");
  if (!tileMap) return null;
  const [rows, columns, down, across] = JSON.parse(tileMap.dataset.tiles);
  const box = tileMap.getBoundingClientRect();
  const along = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  const row = along((clientY - box.top) / box.height, rows);
  const column = along((clientX - box.left) / box.width, columns);
  return row * down + column * across;
}

function pickStates(stage, model, ask) {
  // The tile under the press counts: a note may move the picture before the release.
  let pressed = null;
  stage.addEventListener("pointerdown", (event) => (pressed = stateAt(event)));
  stage.addEventListener("click", () => pressed !== null && model.send({ state: pressed }));

  let waiting = false;
  stage.addEventListener("keydown", async (event) => {
    const towards = ARROWS[event.key];
    const tileMap = stage.querySelector(".k-picked")?.closest(".k-tile-map");
    const picker = stage.closest(".kurs-lab")?.querySelector(".kurs-state");
    if (!towards || !tileMap || !picker || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (event.repeat && waiting) return; // a held key builds no backlog
    waiting = true;
    await ask(await controlOf(model, picker), { towards, tiles: JSON.parse(tileMap.dataset.tiles) });
    waiting = false;
  });
}

function render({ model, el }) {
  const [stage, message, note] = [1, 2, 3].map(() => document.createElement("div"));
  el.classList.add("kurs-stage");
  message.className = "kurs-message";
  note.className = "kurs-note";
  note.dir = "auto";
  note.ariaLive = "polite";
  el.append(stage, message, note);

  const shown = new Map();
  const put = (name, node, html = model.get(name)) => {
    if (shown.get(name) === html) return;
    shown.set(name, html);
    const fresh = document.createElement("template");
    fresh.innerHTML = html ?? "";
    patch(node, fresh.content);
  };
  const update = () => {
    const frame = model.get("frame");
    if (shown.get("frame") !== frame) shown.clear();
    put("frame", stage, frame);
    stage.querySelectorAll(".k-panel").forEach((slot, index) => put(`panel${index}`, slot));
    put("message", message);
    note.replaceChildren();
    stage.classList.toggle("kurs-stale", model.get("stale"));
    if (!stage.querySelector(".k-picked")) stage.removeAttribute("tabindex");
    else if (stage.tabIndex) stage.tabIndex = 0;
  };
  model.on("change", update);
  update();

  // A control answers after any redraw that the request caused.
  const ask = (control, request) =>
    new Promise((resolve) => {
      control.off("msg:custom", null, note);
      control.on("msg:custom", (answer) => resolve((note.textContent = answer.note)), note);
      control.send(request);
    });
  pickStates(stage, model, ask);

  let lab = null;
  const removed = new AbortController();
  const joinLab = () => {
    if (lab || !(lab = el.closest(".kurs-lab"))) return;
    takeTyping(lab, model, ask, removed.signal);
    for (const slider of lab.querySelectorAll(".noUi-target")) if (idOf(slider)) stretch(model, slider);
  };

  // A lab that shrank in mid-drag could pull the page, and the slider, from under the hand.
  let width = 0;
  let height = 0;
  const watcher = new ResizeObserver(([{ contentRect }]) => {
    joinLab(); // the first sign of being in the page
    height = contentRect.width === width ? Math.max(height, contentRect.height) : contentRect.height;
    width = contentRect.width;
    el.style.minHeight = `${height}px`;
  });
  watcher.observe(stage);

  return () => {
    watcher.disconnect();
    removed.abort();
  };
}

export default { initialize, render };
