// The kernel writes all the HTML. This shows the picture that fits the controls.
// view.py puts the other scripts of this folder before it.

// anywidget does not promise this. Without it, the kernel draws each move, and the boxes read as usual.
const reachesControls = (model) => Boolean(model.widget_manager?.get_model);

function initialize(model, ahead) {
  keepKeys();
  // Colab gives each output a frame that is as tall as the output, so that cannot set its size.
  if (window !== top) document.documentElement.style.setProperty("--kurs-window", `${0.8 * screen.height}px`);
  const join = async () => {
    // On a subshell, JupyterLab's messages do not queue behind a running cell.
    for (const id of model.get("prompt_ids")) {
      const comm = (await model.widget_manager.get_model(id)).comm?.jsServicesComm;
      if (comm) comm.commsOverSubshells = "perCommTarget";
    }
    await ahead.follow(model.get("control_ids"));
  };
  if (!reachesControls(model)) return;
  model.on("change:control_ids", join);
  join();
}

function render(model, el, ahead) {
  const [stage, message, note] = [1, 2, 3].map(() => document.createElement("div"));
  const removed = new AbortController();
  el.classList.add("kurs-stage", "kurs-loaded");
  message.className = "kurs-message";
  note.className = "kurs-note";
  note.dir = "auto";
  note.ariaLive = "polite";
  el.append(stage, message, note);

  const fromTheKernel = () => {
    const frame = model.get("frame");
    return [frame, ...frame.split("{}").slice(1).map((_, index) => model.get(`panel${index}`))];
  };
  let since = null; // where the controls have been since a picture that was drawn ahead
  const update = () => {
    const position = model.get("position");
    const [drawn, wanted] = [position, ahead.position].map((at) => keyOf(at ?? []));
    const agrees = !position || !ahead.controls.length || drawn === wanted;
    const early = (!agrees || (ahead.outdated && ahead.moved)) && ahead.picture;
    since = early ? new Set() : agrees || since?.has(drawn) ? null : since?.add(wanted);
    if (early) show(stage, early);
    else if (!since) show(stage, fromTheKernel()); // unless it is older than what is on show
    write(message, early ? "" : model.get("message"));
    stage.classList.toggle("kurs-stale", !early && model.get("stale"));
    stage.classList.toggle("kurs-behind", !agrees && !early);
  };
  model.on("change", () => {
    note.replaceChildren();
    update();
  });
  ahead.addEventListener("change", update, { signal: removed.signal });
  update();

  // A control answers after any redraw that the request caused.
  const ask = (control, request) =>
    new Promise((resolve) => {
      control.off("msg:custom", null, note);
      control.on("msg:custom", (answer) => resolve((note.textContent = answer.note)), note);
      control.send(request);
    });
  const walks = [];
  model.on("msg:custom", ({ walked }) => walked && walks.splice(0).forEach((done) => done()));
  const walk = (towards, tiles) =>
    new Promise((done) => {
      walks.push(done);
      model.send({ towards, tiles });
    });
  pickStates(stage, (state) => model.send({ state }), walk);

  // Having a size is the first sign of being in the page.
  const arrival = new ResizeObserver(() => {
    const lab = el.closest(".kurs-lab");
    if (!lab) return;
    arrival.disconnect();
    if (!reachesControls(model)) return;
    takeTyping(lab, model, ask, removed.signal);
    ahead.watch(lab, removed.signal);
    for (const slider of lab.querySelectorAll(".noUi-target")) if (idOf(slider)) stretch(model, slider);
  });
  arrival.observe(stage);
  const height = keepHeight(stage, el);

  return () => {
    arrival.disconnect();
    height.disconnect();
    removed.abort();
  };
}

export default () => {
  let ahead;
  return {
    initialize: ({ model }) => initialize(model, (ahead = new Ahead(model))),
    render: ({ model, el }) => render(model, el, ahead),
  };
};
