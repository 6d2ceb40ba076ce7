// The playground's state, and its form in the page's address. docs/building.md describes that form.
export const EDGE = 4; // no coordinate is further from 0
export const STEP = 1 / 8; // floats hold its multiples exactly
export const MOST_POINTS = 60;
const MOST_CHARACTERS = 2000;
const VERSION = "1";

export const MODELS = {
  perceptron: { name: gettext("Perceptron"), settings: [], exercise: "ex-perceptron-implement" },
  hard: { name: gettext("Hard-margin SVM"), settings: [], exercise: "ex-smo-implement" },
  soft: { name: gettext("Soft-margin SVM"), settings: ["C"], exercise: "ex-smo-implement" },
  kernel: { name: gettext("SVM, Gaussian kernel"), settings: ["C", "sigma"], exercise: "ex-smo-implement" },
  logistic: { name: gettext("Logistic regression"), settings: ["lambda"] },
  softmax: { name: gettext("Softmax regression"), settings: ["lambda"] },
};
export const SETTINGS = {
  C: { name: gettext("price C"), usual: 1, values: [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100] },
  sigma: { name: gettext("width σ"), usual: 1, values: [0.25, 0.35, 0.5, 0.7, 1, 1.5, 2, 3, 5] },
  lambda: { name: gettext("penalty λ"), usual: 0.01, values: [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1] },
};

// Without a penalty, only a linear programme could tell whether softmax has a solution.
export const choices = (setting, model) => SETTINGS[setting].values.filter((value) => value || model !== "softmax");
export const snapped = (value) => Math.max(-EDGE, Math.min(EDGE, Math.round(value / STEP) * STEP));

function readPoint(text) {
  const [x, y, kind] = text.split(",").map(Number);
  const isWellFormed = /^(-?\d+(\.\d+)?,){2}[123]$/.test(text);
  if (!isWellFormed) throw new Error(gettext("a point is not two numbers and a class from 1 to 3"));
  if (snapped(x) !== x || snapped(y) !== y) {
    throw new Error(gettext("a coordinate is not a multiple of {step} from −{edge} to {edge}", { step: STEP, edge: EDGE }));
  }
  return { x, y, kind: kind - 1 };
}

// An error's message says what is wrong, and never quotes the address.
export function read(address) {
  if (address.length > MOST_CHARACTERS) throw new Error(gettext("it is longer than {most} characters", { most: MOST_CHARACTERS }));
  const given = new URLSearchParams(address);
  const known = ["v", "task", "model", "points", ...Object.keys(SETTINGS)];
  if (given.get("v") !== VERSION) throw new Error(gettext("it comes from another version of the book"));
  if ([...given.keys()].some((key) => !known.includes(key) || given.getAll(key).length > 1)) {
    throw new Error(gettext("it has an unknown or repeated setting"));
  }
  const model = given.get("model");
  if (!Object.hasOwn(MODELS, model)) throw new Error(gettext("it names no model that is here"));
  const points = given.get("points") ? given.get("points").split(";").map(readPoint) : [];
  if (points.length > MOST_POINTS) throw new Error(gettext("it has more than {most} points", { most: MOST_POINTS }));
  const state = { task: given.get("task") ?? "", model, points };
  for (const [setting, { usual }] of Object.entries(SETTINGS)) {
    const values = choices(setting, model);
    state[setting] = values.find((value) => String(value) === (given.get(setting) ?? String(usual)));
    if (state[setting] === undefined) throw new Error(gettext("{setting} is not one of {values}", { setting, values: values.join(", ") }));
  }
  return state;
}

export function write(state) {
  const points = state.points.map(({ x, y, kind }) => `${x},${y},${kind + 1}`).join(";");
  const settings = MODELS[state.model].settings.map((setting) => `${setting}=${state[setting]}`);
  const task = state.task ? [`task=${state.task}`] : [];
  return [`v=${VERSION}`, ...task, `model=${state.model}`, ...settings, `points=${points}`].join("&");
}
