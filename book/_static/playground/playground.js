// The playground: the reader changes the state, and Python says what to draw for it.
import * as address from "./address.js";
import { Panel } from "./panel.js";
import { Plane } from "./plane.js";
import { Solver } from "./solver.js";

const ADDRESS_PAUSE = 300; // milliseconds; a browser limits how often the address may change
const NOTHING = { words: "", facts: {}, shapes: [], notes: [], steps: 0 };
// The first slot holds the opening example, and each of the others a task.
const slots = [...document.querySelectorAll(".playground-slot")];
const taskOf = (slot) => (slot === slots[0] ? "" : slot.closest("section").id);

let state;
let selected = 0;
let step = null;
let notes = [];
let addressTimer;

const panel = new Panel();
const { fields } = panel;
const plane = new Plane(panel.part(".plane"), { add, move, select, nudge, remove, turn });
const solver = new Solver({
  onProgress: (share) => panel.drawProgress(share),
  onAnswer: drawAnswer,
  onFailure: ({ message }) =>
    drawAnswer({ ...NOTHING, words: gettext("Python could not run: {error} Move a point to try again.", { error: message }) }),
  onEndless() {
    fields.own.checked = false;
    solve();
    panel.warn(gettext("Your code did not finish, so it was stopped. This is the book’s code again."));
  },
});

function drawPoints() {
  plane.drawPoints(state.points, selected, notes);
  panel.drawSelected(state.points[selected], notes[selected]);
}

function drawAnswer(answer, isNewest = true) {
  notes = answer.notes.length === state.points.length ? answer.notes : [];
  plane.drawShapes(answer.shapes);
  panel.drawAnswer(answer, step);
  panel.drawProgress(null);
  panel.form.ariaBusy = String(!isNewest);
  drawPoints();
}

function ownCode() {
  const { exercise } = address.MODELS[state.model];
  return exercise && fields.own.checked ? (marks.get("exercise", exercise) ?? "") : null;
}

function solve() {
  const { model, C, sigma, lambda } = state;
  const points = state.points.map(({ x, y, kind }) => [x, y, kind]);
  panel.form.ariaBusy = "true";
  solver.ask({ model, points, C, sigma, lam: lambda, step, code: ownCode() });
}

function show() {
  step = null;
  panel.warn("");
  panel.drawSettings(state);
  drawPoints();
  solve();
}

function changed() {
  show();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(history.state, "", `#${address.write(state)}`), ADDRESS_PAUSE);
}

function select(k) {
  selected = k;
  drawPoints();
}

function turn(by) {
  if (!state.points.length) return;
  select((selected + by + state.points.length) % state.points.length);
  plane.focus(selected);
}

function add(x, y) {
  if (state.points.length === address.MOST_POINTS) {
    panel.warn(gettext("The playground takes at most {most} points.", { most: address.MOST_POINTS }));
    return;
  }
  selected = state.points.push({ x, y, kind: Number(fields.kind.value) }) - 1;
  changed();
  plane.focus(selected);
}

function move(k, x, y) {
  const point = state.points[k];
  if (!point || (point.x === x && point.y === y)) return;
  Object.assign(point, { x, y });
  changed();
}

function nudge(dx, dy) {
  const point = state.points[selected];
  if (point) move(selected, address.snapped(point.x + dx), address.snapped(point.y + dy));
}

function remove() {
  state.points.splice(selected, 1);
  notes.splice(selected, 1);
  selected = Math.max(0, Math.min(selected, state.points.length - 1));
  changed();
  plane.focus(selected);
}

function open(slot, given = address.read(slot.dataset.state)) {
  clearTimeout(addressTimer);
  state = { ...given, task: taskOf(slot) };
  selected = 0;
  notes = [];
  plane.drawShapes([]);
  slot.append(panel.form);
  show();
}

// The address names a task's section, or holds a whole state. Any other leaves the playground as it is.
function follow() {
  const hash = location.hash.slice(1);
  const slotOf = (task) => slots.find((slot) => taskOf(slot) === task);
  if (!hash.includes("=")) {
    if (slotOf(hash) || !state) open(slotOf(hash) ?? slots[0]);
    if (hash) document.getElementById(hash)?.scrollIntoView();
    return;
  }
  try {
    const given = address.read(hash);
    const slot = slotOf(given.task) ?? slots[0];
    open(slot, given);
    if (slot !== slots[0]) slot.closest("section").scrollIntoView();
  } catch ({ message }) {
    open(slots[0]);
    panel.warn(gettext("This address cannot be opened, because {reason}. Here is the usual example instead.", { reason: message }));
  }
}

fields.model.onchange = () => {
  state.model = fields.model.value;
  if (!address.choices("lambda", state.model).includes(state.lambda)) state.lambda = address.SETTINGS.lambda.usual;
  changed();
};
for (const setting of Object.keys(address.SETTINGS)) {
  fields[setting].oninput = () => {
    state[setting] = address.choices(setting, state.model)[fields[setting].value];
    changed();
  };
}
fields.step.oninput = () => {
  step = Number(fields.step.value);
  solve();
};
fields.own.onchange = show;
fields.add.onclick = () => add(0, 0);
fields.next.onclick = () => turn(1);
fields.remove.onclick = remove;
fields.clear.onclick = () => {
  state.points = [];
  changed();
};

for (const slot of slots) {
  slot.innerHTML = `<div class="exercise-buttons"><button type="button">${gettext("Set up this example")}</button></div>`;
  slot.querySelector("button").onclick = () => {
    open(slot);
    history.pushState(null, "", `#${slot.closest("section").id}`);
    slot.closest("section").scrollIntoView();
  };
}
addEventListener("hashchange", follow);
panel.drawAnswer({ ...NOTHING, words: gettext("Loading Python…") }, null);
follow();
