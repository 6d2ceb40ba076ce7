// Each coding exercise's stub becomes an editor, whose Check button runs the notebook's check.
import { addControls, CHECKING, failure, keep, LOADING, mayReset } from "./answer-form.js";
import { CodeEditor } from "./code-editor.js";
import { Python, Stopped } from "./python.js";

const STOPPED = gettext("Stopped. If the check did not end, look for an endless loop.");
const HELP = gettext("NumPy is ready as {np}. Ctrl+Enter checks. Tab indents; press Esc first to move on.", { np: "<code>np</code>" });
const python = new Python();

function makeEditor(box) {
  const label = box.id.replace(/^answer-/, "");
  const stub = box.querySelector("pre").textContent.trimEnd();
  const form = box.appendChild(document.createElement("div"));
  box.classList.add("has-form");

  const onEdit = () => answer.edit(editor.value);
  const editor = new CodeEditor(form, { label: gettext("Your code"), onEdit, onCheck: check });
  const answer = keep(editor, { id: label, blank: stub, place: form, onChange: () => result.update() });
  const { checkButton, resetButton, result, showProgress } = addControls(form, () => editor.value, HELP);
  form.lastElementChild.insertAdjacentHTML("beforebegin", `
    <pre class="exercise-printed" role="region" tabindex="0" hidden></pre>`);
  const printed = form.querySelector(".exercise-printed");
  printed.ariaLabel = gettext("What your code printed");
  let isChecking = false;

  function print(text) {
    printed.append(text);
    printed.hidden = false;
  }

  function clear() {
    result.show("");
    printed.replaceChildren();
    printed.hidden = true;
  }

  async function check() {
    if (isChecking) return;
    const code = editor.value;
    isChecking = true;
    checkButton.textContent = gettext("Stop");
    clear();
    result.show(python.isStarted ? CHECKING : LOADING);
    if (!python.isStarted) showProgress(0);
    const onRunning = () => {
      result.show(CHECKING);
      showProgress(null);
    };
    try {
      const listeners = { onProgress: showProgress, onRunning, onPrint: print };
      const { report, solved, reusable } = await python.call("code_check", { label, code }, listeners);
      result.show(report, code);
      if (solved) marks.set("solved", label, "checked");
      if (!reusable) python.stop();
    } catch (error) {
      result.show(error instanceof Stopped ? STOPPED : failure(error));
    }
    isChecking = false;
    checkButton.textContent = gettext("Check");
    showProgress(null);
  }

  checkButton.onclick = () => (isChecking ? python.stop() : check());
  resetButton.onclick = async () => {
    if (!(await mayReset(editor.value !== stub))) return;
    if (isChecking) python.stop();
    answer.edit(stub);
    if (answer.text === stub) marks.set("solved", label, null);
    setTimeout(clear); // after a stopped check has said so
  };
  answer.refresh();
}

document.querySelectorAll(".exercise-stub").forEach(makeEditor);
