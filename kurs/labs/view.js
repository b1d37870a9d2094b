// The kernel writes all the HTML. This puts it in the page, and reports which state is clicked.

async function initialize({ model }) {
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

function render({ model, el }) {
  const stage = document.createElement("div");
  const message = document.createElement("div");
  el.classList.add("kurs-stage");
  message.className = "kurs-message";
  el.append(stage, message);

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
    stage.classList.toggle("kurs-stale", model.get("stale"));
  };
  model.on("change", update);
  update();

  // A lab that shrank in mid-drag could pull the page, and the slider, from under the hand.
  let width = 0;
  let height = 0;
  const watcher = new ResizeObserver(([{ contentRect }]) => {
    height = contentRect.width === width ? Math.max(height, contentRect.height) : contentRect.height;
    width = contentRect.width;
    el.style.minHeight = `${height}px`;
  });
  watcher.observe(stage);

  stage.addEventListener("click", (event) => {
    const sheet = event.target.closest(".k-sheet");
    if (!sheet) return;
    const [rows, columns, down, across] = JSON.parse(sheet.dataset.tiles);
    const box = sheet.getBoundingClientRect();
    const along = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const row = along((event.clientY - box.top) / box.height, rows);
    const column = along((event.clientX - box.left) / box.width, columns);
    model.send({ state: row * down + column * across });
  });
  return () => watcher.disconnect();
}

export default { initialize, render };
