// The kernel packs and unpacks. `kursNotebooks` is from extension/stills.js.

const PIECE = 4_000_000; // bytes: Jupyter drops the connection on a message of over 10 MB

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function render({ model, el }) {
  let wanted = false; // every view of this card hears the kernel's reply
  const picker = element("input", { type: "file", accept: ".zip", hidden: true });
  const [download, bringBack] = model.get("labels").map((textContent) =>
    element("button", { textContent, className: "jupyter-widgets jupyter-button widget-button", style: "width: auto" }),
  );
  el.classList.add("kurs-loaded");
  el.append(download, bringBack, picker);

  download.onclick = async () => {
    await window.kursNotebooks?.save();
    wanted = true;
    model.send({ do: "download" });
  };

  bringBack.onclick = () => picker.click();
  picker.onchange = async () => {
    const [file] = picker.files;
    if (!file) return;
    await window.kursNotebooks?.save(); // so that the kernel can see which lessons are edited
    const end = file.size > model.get("most_bytes") ? 0 : file.size;
    for (let start = 0; start === 0 || start < end; start += PIECE) {
      const piece = await file.slice(start, start + PIECE).arrayBuffer();
      model.send({ do: "bring back", start, size: file.size }, undefined, [piece]);
    }
    picker.value = "";
  };

  model.on("msg:custom", ({ file, reload }, buffers) => {
    if (reload) window.kursNotebooks?.reload(reload);
    if (!file || !wanted) return;
    wanted = false;
    const href = URL.createObjectURL(new Blob(buffers, { type: "application/zip" }));
    element("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  // Count again when she comes back from a lesson's tab.
  const watcher = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && model.send({ do: "count" }));
  watcher.observe(el);
  return () => watcher.disconnect();
}

export default { render };
