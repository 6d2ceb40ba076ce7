// Each blank of a pencil exercise becomes a text box. Python reads it, and KaTeX shows how it was read.
import { addControls, CHECKING, failure, keep, LOADING, mayReset } from "./answer-form.js";
import { Python } from "./python.js";

const PAUSE = 300; // milliseconds after the last key, before the preview
const COMPOSING = 229; // the code of a key that an input method has taken
const EXAMPLE = "<code>1/(1 + e^(-s))</code>";
const GUIDE = `<a href="notation.html#typing-an-answer">${gettext("How to type an answer")}</a>`;
const HELP = gettext("Type as on a calculator, such as {example}, or in LaTeX. {link}.", { example: EXAMPLE, link: GUIDE });
const python = new Python();
let lastRequest = Promise.resolve();

// An input method takes Enter to end a word. Safari has already cleared `isComposing` by then.
const isPlainEnter = ({ key, keyCode, isComposing }) => key === "Enter" && !isComposing && keyCode !== COMPOSING;

// All the exercises of a page take turns with one Python.
function mark(label, typed, listeners) {
  const request = lastRequest.then(() => python.call("typed_answers", { label, typed }, listeners));
  lastRequest = request.catch(() => {});
  return request;
}

async function typeset(latex, place) {
  if (!latex) return place.replaceChildren();
  const { default: katex } = await import("./katex/katex.js");
  katex.render(`\\displaystyle ${latex}`, place, { throwOnError: false, strict: "ignore", maxSize: 5 });
}

// A symbol that may be used becomes a button which types it.
function makeKey(symbol, input) {
  const latex = symbol.querySelector("annotation").textContent.replace("(\\cdot)", "(");
  const key = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1 });
  key.setAttribute("aria-label", latex);
  symbol.replaceWith(key);
  key.append(symbol);
  key.onclick = () => {
    input.focus();
    document.execCommand("insertText", false, `${latex} `); // unlike setting the value, this keeps undo
  };
}

function makeField(blank, label, onChange) {
  const name = blank.id.slice(blank.id.indexOf(".") + 1);
  const input = Object.assign(document.createElement("input"), { type: "text", spellcheck: false });
  for (const help of ["autocapitalize", "autocorrect", "autocomplete"]) input.setAttribute(help, "off");
  input.setAttribute("aria-label", blank.querySelector(".blank-title").textContent);
  blank.querySelector(".blank-line").append(input);
  for (const symbol of blank.querySelectorAll(".blank-symbols .math")) makeKey(symbol, input);
  const preview = Object.assign(document.createElement("p"), { className: "blank-preview" });
  blank.append(preview);
  const answer = keep(input, { id: `${label}.${name}`, blank: "", place: blank, onChange });
  input.addEventListener("input", () => answer.edit(input.value));
  return { name, input, preview, answer, previewed: "" };
}

function makeForm(box) {
  const label = box.id.replace(/^answer-/, "");
  const form = document.createElement("div");
  form.append(...box.querySelectorAll(".blank"));
  box.append(form);
  box.classList.add("has-form");

  const fields = [...form.children].map((blank) => makeField(blank, label, noteChange));
  const typed = () => Object.fromEntries(fields.map(({ name, input }) => [name, input.value]));
  const { checkButton, resetButton, result, showProgress } = addControls(form, () => JSON.stringify(typed()), HELP);
  let timer;

  function noteChange() {
    result.update();
    for (const { input, preview, previewed } of fields) preview.classList.toggle("outdated", previewed !== input.value);
  }

  async function readAll() {
    clearTimeout(timer);
    const texts = typed();
    try {
      const marked = await mark(label, texts, { onProgress: showProgress });
      for (const field of fields) {
        await typeset(marked[field.name].latex, field.preview);
        field.previewed = texts[field.name];
      }
      noteChange();
      return { verdicts: Object.values(marked), judged: JSON.stringify(texts) };
    } finally {
      showProgress(null);
    }
  }

  function previewSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => readAll().catch(() => {}), PAUSE); // Check reports a failure
  }

  async function check() {
    result.show(python.isStarted ? CHECKING : LOADING);
    try {
      const { verdicts, judged } = await readAll();
      result.show(verdicts.map(({ text }) => text).join("\n"), judged);
      if (verdicts.every(({ right }) => right)) marks.set("solved", label, "checked");
    } catch (error) {
      result.show(failure(error));
    }
  }

  for (const { input, answer } of fields) {
    input.addEventListener("input", previewSoon);
    input.addEventListener("keydown", (event) => isPlainEnter(event) && check());
    answer.refresh();
  }
  checkButton.onclick = check;
  resetButton.onclick = async () => {
    if (!(await mayReset(fields.some(({ input }) => input.value)))) return;
    result.show("");
    for (const { answer, preview } of fields) {
      answer.edit("");
      preview.replaceChildren();
    }
    if (fields.every(({ answer }) => !answer.text)) marks.set("solved", label, null);
  };
}

document.querySelectorAll(".exercise-blanks").forEach(makeForm);
