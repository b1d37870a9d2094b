// Shows the pictures that lattice.py drew. LABS and SENTENCES are from labs.py, after picture.js.

function fetched(name) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: name, onerror: reject });
    script.onload = () => resolve(script.parcel);
    document.head.append(script);
  }).then((text) => unpack(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))));
}

// The tags of a piece, with its words and figures put back. A state's panel has one for each state.
function joined(shared, number, place) {
  const variants = shared[number].split("<<");
  const [tags, ...texts] = (variants[place] ?? variants[0]).split("<");
  return shared[tags].split("\0").map((part, index) => part + (texts[index] ?? "")).join("");
}

// As `Tiling.outline_of`.
function outline([rows, columns, down, across], state) {
  const [x, y] = down && across ? [state % columns, Math.floor(state / columns)] : [state * across, state * down];
  return { x, y, path: `M${x} ${y}h${across ? 1 : columns}v${down ? 1 : rows}h-${across ? 1 : columns}z` };
}

class Lattice {
  loading = new Map();
  loaded = new Map();

  constructor({ controls, files }) {
    this.sizes = Object.values(controls).map((labels) => labels.length);
    this.points = files.flatMap(([name, count]) => Array.from({ length: count }, (_, index) => ({ name, index })));
  }

  at(places) {
    return this.points[places.reduce((number, place, axis) => number * this.sizes[axis] + place, 0)];
  }

  load(name) {
    if (!this.loading.has(name)) {
      const arrival = fetched(name).then((parcel) => this.loaded.set(name, parcel));
      arrival.catch(() => this.loading.delete(name));
      this.loading.set(name, arrival);
    }
    return this.loading.get(name);
  }

  // Where any one control can take it from here, nearest first. A later call takes over.
  async loadAround(places) {
    const turn = (this.turn = {});
    for (let distance = 1; distance < Math.max(...this.sizes) && turn === this.turn; distance++) {
      const near = places.flatMap((place, axis) =>
        [place - distance, place + distance].filter((to) => 0 <= to && to < this.sizes[axis]).map((to) => places.with(axis, to)));
      await Promise.allSettled(near.map((to) => this.load(this.at(to).name)));
    }
  }
}

function bringToLife(section, lab) {
  const [form, stage, status] = ["form", ".kurs-frame", "[role=status]"].map((part) => section.querySelector(part));
  const [lattice, names] = [new Lattice(lab), Object.keys(lab.controls)];
  const field = (name) => form.elements.namedItem(name);
  const placeOf = (name) => +(field(name).type === "checkbox" ? field(name).checked : field(name).value);
  const put = (name, place) => (field(name)[field(name).type === "checkbox" ? "checked" : "value"] = place);
  const label = (name, text) => {
    if (field(name).type !== "range") return;
    field(name).nextElementSibling.textContent = text;
    field(name).setAttribute("aria-valuetext", text);
  };
  // With every state in each picture, the picture says which there are. Otherwise they are stops.
  const hasEveryState = lab.state !== null;
  let { state, states } = lab;

  const tell = (text, look = "") => {
    status.textContent = text;
    stage.className = `kurs-frame ${look}`;
  };

  function draw({ shared, points }, index) {
    const point = points[index];
    for (const [name, text] of Object.entries(point.moved ?? {})) {
      if (lab.controls[name].includes(text)) put(name, lab.controls[name].indexOf(text));
      label(name, text);
    }
    if (point.error) return tell(point.error, "failed");
    let place = 0;
    if (hasEveryState) {
      const offered = JSON.parse(shared[point.states]);
      states = offered.map(([, each]) => each);
      state = states[(place = Math.max(0, states.indexOf(state)))];
      Object.assign(field("state"), { max: states.length - 1, value: place });
      label("state", offered[place][0]);
    }
    show(stage, point.pieces.map((number) => joined(shared, number, place)));
    const panels = [...stage.querySelectorAll(".k-panel")];
    panels.forEach((panel, index) => panel.toggleAttribute("data-of-state", shared[point.pieces[index + 1]].includes("<<")));
    for (const path of hasEveryState ? stage.querySelectorAll(".k-halo, .k-picked") : [])
      path.setAttribute("d", outline(JSON.parse(path.closest(".k-tile-map").dataset.tiles), state).path);
    tell("");
  }

  function update() {
    const places = names.map(placeOf);
    names.forEach((name, axis) => label(name, lab.controls[name][places[axis]]));
    const { name, index } = lattice.at(places);
    if (lattice.loaded.has(name)) {
      draw(lattice.loaded.get(name), index);
      lattice.loadAround(places);
    } else {
      tell(SENTENCES.loading, "waiting");
      const isWanted = () => lattice.at(names.map(placeOf)).name === name;
      lattice.load(name).then(() => isWanted() && update(), () => isWanted() && tell(SENTENCES.lost, "failed"));
    }
  }

  function pick(wanted) {
    if (!states.includes(wanted)) return false;
    put("state", states.indexOf((state = wanted)));
    update();
    return true;
  }

  // As `StatePicker.walk`.
  function walk([rise, run], tiles) {
    const [rows, columns, down, across] = tiles;
    let { x, y } = outline(tiles, states[placeOf("state")]);
    while (0 <= (y += rise) && y < rows && 0 <= (x += run) && x < columns && !pick(y * down + x * across));
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === "state") state = states[placeOf("state")] ?? state;
    update();
  });
  form.addEventListener("click", ({ target }) => {
    if (!target.dataset.moves) return;
    const { places, steps } = JSON.parse(target.dataset.moves);
    for (const name in places) put(name, places[name]);
    for (const name in steps) put(name, placeOf(name) + steps[name]);
    update();
  });
  form.addEventListener("reset", () => {
    state = lab.state;
    setTimeout(update); // once the fields have their first values
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  if (field("state")) pickStates(stage, pick, walk);
  keepHeight(stage, stage.parentElement);
  names.forEach((name) => label(name, lab.controls[name][placeOf(name)]));
  form.removeAttribute("hidden"); // a control of that name would hide the property

  const sight = new IntersectionObserver((changes) => changes.at(-1).isIntersecting && update(), { rootMargin: "150% 0px" });
  sight.observe(section);
}

LABS.forEach((lab, number) => bringToLife(document.querySelector(`.live-lab[data-lab="${number}"]`), lab));
