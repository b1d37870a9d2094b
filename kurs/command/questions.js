// What kurs/exercises/card.py does in a notebook. RULES and SENTENCES are from questions.py.

const BLANK = { version: 1, attempt: {}, done: false, hints: 0, solution_shown: false };

function worded({ say, ...gaps }) {
  const asText = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;
  return SENTENCES[say].replace(/\{(\w+)\}/g, (_gap, name) => asText(gaps[name]));
}

// As `Number.judge`. The first range is that of the right answer.
function judged(typed, { ranges, whole }) {
  if (!stripped(typed)) return { html: worded({ say: "not_typed" }), right: false };
  try {
    const notes = [];
    const value = readNumber(typed, whole, notes, RULES);
    const earned = ranges.findIndex(([middle, reach]) => Math.abs(value - middle) <= reach);
    const headline = ranges[earned]?.[2] ?? worded({ say: "not_it", value: briefly(value) });
    return { html: headline + notes.map(worded).join(""), right: earned === 0 };
  } catch (refusal) {
    return { html: worded(refusal), right: false };
  }
}

// As with notebooks, each folder has its own answers. A host may have many courses and editions.
class Record {
  unsaved = {};
  failed = false;

  constructor(name) {
    this.key = `kurs:${new URL(".", location).pathname}${name}`;
  }

  load() {
    let kept = BLANK;
    try {
      kept = { ...BLANK, ...JSON.parse(localStorage.getItem(this.key)) };
    } catch {} // storage is refused, or the text is damaged
    this.tooNew = kept.version > BLANK.version;
    const isSound = kept.attempt && Object.keys(BLANK).every((field) => typeof kept[field] === typeof BLANK[field]);
    return { ...(isSound && !this.tooNew ? kept : BLANK), ...this.unsaved };
  }

  // Only these fields, since another tab may have set the others.
  save(changes) {
    Object.assign(this.unsaved, changes);
    const text = JSON.stringify(this.load());
    this.failed = true;
    if (this.tooNew) return;
    try {
      localStorage.setItem(this.key, text);
      [this.unsaved, this.failed] = [{}, false];
    } catch {} // storage is refused, or full
  }
}

function enliven(form) {
  const exercise = JSON.parse(form.dataset.question);
  const { question } = exercise;
  const options = exercise.options && new Map(exercise.options);
  const buttons = form.elements;
  const inputs = [...form.querySelectorAll("[name=answer]")];
  const hints = [...form.querySelectorAll("details.hint")];
  const [solution, verdict, notice] = [".solution", ".verdict", ".notice"].map((part) => form.querySelector(part));
  const record = new Record(exercise.name);
  let answer = record.load();

  const given = () => (options ? inputs.find((input) => input.checked) : inputs[0])?.value;
  const attempt = () => ({ question, answer: given() });
  const isAnswered = () => typeof answer.attempt.answer === "string";
  const fits = () => isAnswered() && answer.attempt.question === question && (!options || options.has(answer.attempt.answer));

  function enter(value) {
    for (const input of inputs) Object.assign(input, options ? { checked: input.value === value } : { value: value ?? "" });
    verdict.innerHTML = "";
  }

  // Returns whether the exercise is done.
  function tell() {
    const choice = () => ({ html: options.get(given()) ?? worded({ say: "not_chosen" }), right: true });
    const { html, right } = options ? choice() : judged(given(), exercise);
    verdict.innerHTML = html;
    return right;
  }

  function show() {
    const focused = document.activeElement;
    hints.forEach((hint, place) => (hint.hidden = place >= answer.hints));
    solution.hidden = !answer.solution_shown;
    buttons.hint.disabled = answer.hints >= hints.length;
    buttons.afresh.hidden = !(answer.hints || answer.solution_shown || isAnswered());
    if (options) for (const control of [...inputs, buttons.check]) control.disabled = answer.done && fits();
    else buttons.solution.disabled = answer.solution_shown;
    const notices = [record.failed && { say: "not_kept" }, isAnswered() && !fits() && { say: "changed", text: answer.attempt.answer }];
    notice.innerHTML = notices.filter(Boolean).map(worded).join("");
    // A control that goes while it has the focus would drop the keyboard.
    if (form.contains(focused) && (focused.disabled || focused.hidden)) form.focus({ preventScroll: true });
  }

  function keep(changes) {
    answer = { ...answer, ...changes };
    record.save(changes);
    show();
  }

  function submit() {
    const done = tell();
    if (given()) keep({ attempt: attempt(), done }); // an empty box leaves her answer on record
  }

  function choose() {
    verdict.innerHTML = "";
    keep({ attempt: attempt(), done: false });
  }

  form.onchange = options ? choose : submit;
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  buttons.hint.onclick = () => keep({ hints: answer.hints + 1 });
  if (!options) buttons.solution.onclick = () => keep({ solution_shown: true });
  buttons.afresh.onclick = () => {
    enter(null);
    keep(BLANK);
  };

  for (const fold of [...hints, solution]) fold.open = true;
  form.classList.add("live");
  if (fits()) enter(answer.attempt.answer);
  if (fits() && (answer.done || !options)) tell();
  show();
}

document.querySelectorAll("form[data-question]").forEach(enliven);
