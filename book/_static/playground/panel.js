// The playground's controls and readings. What they do is in playground.js.
import { choices, MODELS, SETTINGS } from "./address.js";
import { describe, MARKERS } from "./plane.js";

const LABELS = { perceptron: ["+1", "−1"], logistic: ["1", "0"], softmax: ["1", "2", "3"] };
const HTML = `
  <p class="exercise-unkept" role="alert" hidden></p>
  <div class="playground-row">
    <label>Model <select name="model">
      ${Object.entries(MODELS).map(([key, { name }]) => `<option value="${key}">${name}</option>`).join("")}
    </select></label>
    ${Object.entries(SETTINGS).map(([key, { name }]) => `
      <label><span>${name} = <span data-value="${key}"></span></span><input type="range" name="${key}" aria-label="${name}"></label>`).join("")}
  </div>
  <fieldset class="playground-row"><legend>A click or a tap adds a</legend>
    ${MARKERS.map((marker, k) => `
      <label class="class-${k}"><input type="radio" name="kind" value="${k}" aria-label="${marker}" ${k ? "" : "checked"}>
        <span class="marker"></span><span data-kind="${k}"></span></label>`).join("")}
  </fieldset>
  <div class="plane" role="group" tabindex="-1"
    aria-label="The points. Arrows move one, N goes to the next, and Delete removes it."></div>
  <p class="playground-words" role="status"></p>
  <progress aria-label="Loading Python" hidden></progress>
  <div class="playground-row">
    <label><span>Go back through the steps</span><input type="range" name="step" min="1"></label>
    <label class="playground-own"><input type="checkbox" name="own"> Run my own code</label>
  </div>
  <dl class="playground-facts"></dl>
  <p class="playground-selected"></p>
  <div class="exercise-buttons">
    <button type="button" name="add">Add a point</button>
    <button type="button" name="next">Next point</button>
    <button type="button" name="remove">Delete the point</button>
    <button type="button" name="clear">Delete all</button>
  </div>`;

export class Panel {
  constructor() {
    this.form = Object.assign(document.createElement("form"), { className: "playground", autocomplete: "off" });
    this.form.ariaLabel = "Playground";
    this.form.innerHTML = HTML;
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
    const remark = note?.text ? `: ${note.text}` : "";
    this.part(".playground-selected").textContent = point ? `Selected: the ${describe(point)}${remark}.` : "";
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
