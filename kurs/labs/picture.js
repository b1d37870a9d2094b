// What a lab in a notebook shares with one on a page: Python's HTML is put in place, and tiles are picked.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const unpack = (bytes) => new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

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

const written = new WeakMap();

// Returns whether it had to change anything.
function write(node, html) {
  if (written.get(node) === html) return false;
  written.set(node, html);
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  patch(node, fresh.content);
  return true;
}

// A picture comes in pieces: its frame, and then each panel.
function show(stage, [frame, ...panels]) {
  const emptied = write(stage, frame);
  stage.querySelectorAll(".k-panel").forEach((slot, index) => {
    if (emptied) written.delete(slot);
    write(slot, panels[index] ?? "");
  });
  if (!stage.querySelector(".k-picked")) stage.removeAttribute("tabindex");
  else if (stage.tabIndex) stage.tabIndex = 0;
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

// `pick` takes a state. `walk` takes a direction, and the tiling of the map that has the outline.
function pickStates(stage, pick, walk) {
  // The tile under the press counts: a note may move the picture before the release.
  let pressed = null;
  stage.addEventListener("pointerdown", (event) => (pressed = stateAt(event)));
  stage.addEventListener("click", () => pressed !== null && pick(pressed));

  let waiting = false;
  stage.addEventListener("keydown", async (event) => {
    const towards = ARROWS[event.key];
    const tileMap = stage.querySelector(".k-picked")?.closest(".k-tile-map");
    if (!towards || !tileMap || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (event.repeat && waiting) return; // a held key builds no backlog
    waiting = true;
    await walk(towards, JSON.parse(tileMap.dataset.tiles));
    waiting = false;
  });
}

// A lab that shrank in mid-drag could pull the page, and the slider, from under the hand.
function keepHeight(stage, box) {
  let width = 0;
  let height = 0;
  const watcher = new ResizeObserver(([{ contentRect }]) => {
    height = contentRect.width === width ? Math.max(height, contentRect.height) : contentRect.height;
    width = contentRect.width;
    box.style.minHeight = `${height}px`;
  });
  watcher.observe(stage);
  return watcher;
}
