// The playground's controls and readings. What they do is in playground.js.
import { choices, MODELS, SETTINGS } from "./address.js";
import { describe, MARKERS } from "./plane.js";

const LABELS = { perceptron: ["+1", "−1"], logistic: ["1", "0"], softmax: ["1", "2", "3"] };
const OPTIONS = Object.entries(MODELS).map(([key, { name }]) => `<option value="${key}">${name}</option>`);
const SLIDERS = Object.entries(SETTINGS).map(([key, { name }]) => `
  <label><span>${name} = <span data-value="${key}"></span></span><input type="range" name="${key}" aria-label="${name}"></label>`);
const KINDS = MARKERS.map((marker, k) => `
  <label class="class-${k}"><input type="radio" name="kind" value="${k}" aria-label="${marker}" ${k ? "" : "checked"}>
    <span class="marker"></span><span data-kind="${k}"></span></label>`);
const HTML = `
  <p class="exercise-unkept" role="alert" hidden></p>
  <div class="playground-row">
    <label>${gettext("Model")} <select name="model">${OPTIONS.join("")}</select></label>
    ${SLIDERS.join("")}
  </div>
  <fieldset class="playground-row"><legend>${gettext("A click or a tap adds a")}</legend>${KINDS.join("")}</fieldset>
  <div class="plane" role="group" tabindex="-1"></div>
  <p class="playground-words" role="status"></p>
  <progress hidden></progress>
  <div class="playground-row">
    <label><span>${gettext("Go back through the steps")}</span><input type="range" name="step" min="1"></label>
    <label class="playground-own"><input type="checkbox" name="own"> ${gettext("Run my own code")}</label>
  </div>
  <dl class="playground-facts"></dl>
  <p class="playground-selected"></p>
  <div class="exercise-buttons">
    <button type="button" name="add">${gettext("Add a point")}</button>
    <button type="button" name="next">${gettext("Next point")}</button>
    <button type="button" name="remove">${gettext("Delete the point")}</button>
    <button type="button" name="clear">${gettext("Delete all")}</button>
  </div>`;

function selection(point, remark) {
  return remark ? gettext("Selected: the {point}: {remark}.", { point, remark }) : gettext("Selected: the {point}.", { point });
}

export class Panel {
  constructor() {
    this.form = Object.assign(document.createElement("form"), { className: "playground", autocomplete: "off" });
    this.form.ariaLabel = gettext("Playground");
    this.form.innerHTML = HTML;
    this.part(".plane").ariaLabel = gettext("The points. Arrows move one, N goes to the next, and Delete removes it.");
    this.part("progress").ariaLabel = gettext("Loading Python");
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onkeydown = (event) => event.stopPropagation(); // on an arrow, the theme turns the page
    this.fields = this.form.elements;
  }

  part(selector) {
    return this.form.querySelector(selector);
  }

  drawSettings(state) {
    const { fields } = this;
    const { settings, exercise } = MODELS[state.model];
    fields.model.value = state.model;
    for (const setting of Object.keys(SETTINGS)) {
      const values = choices(setting, state.model);
      Object.assign(fields[setting], { max: values.length - 1, value: values.indexOf(state[setting]) });
      fields[setting].ariaValueText = state[setting];
      fields[setting].parentElement.hidden = !settings.includes(setting);
      this.part(`[data-value=${setting}]`).textContent = state[setting];
    }
    const labels = LABELS[state.model] ?? LABELS.perceptron;
    if (fields.kind.value >= labels.length) fields.kind.value = 0;
    fields.kind.forEach((radio, k) => {
      radio.parentElement.hidden = k >= labels.length;
      this.part(`[data-kind="${k}"]`).textContent = `y = ${labels[k]}`;
    });
    fields.own.parentElement.hidden = !exercise;
  }

  drawSelected(point, note) {
    this.part(".playground-selected").textContent = point ? selection(describe(point), note?.text) : "";
  }

  // `step` is the one that the reader chose, or null for the last.
  drawAnswer({ words, facts, steps }, step) {
    const status = this.part(".playground-words");
    if (status.textContent !== words) status.textContent = words; // a screen reader would repeat it
    this.part(".playground-facts").replaceChildren(...Object.entries(facts).map(([name, value]) => {
      const pair = document.createElement("div");
      pair.append(Object.assign(document.createElement("dt"), { textContent: name }));
      pair.append(Object.assign(document.createElement("dd"), { textContent: value }));
      return pair;
    }));
    Object.assign(this.fields.step, { max: Math.max(steps, 1), disabled: steps < 2, value: step ?? steps });
  }

  drawProgress(share) {
    Object.assign(this.part("progress"), { hidden: share === null, value: share ?? 0 });
  }

  warn(text) {
    Object.assign(this.part("[role=alert]"), { hidden: !text, textContent: text });
  }
}
