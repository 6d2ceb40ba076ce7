// Each coding exercise's stub becomes an editor, whose Check button runs the notebook's check.
import { showOtherVersions } from "./answer-versions.js";
import { CheckResult } from "./check-result.js";
import { StoredAnswer } from "./stored-answer.js";

const INDENT = "    ";
let worker = null;
let stopCurrent = null;

// Unlike setting the value, this keeps the browser's undo.
const type = (text) => document.execCommand("insertText", false, text);

function shiftLines(editor, outwards) {
  const start = editor.value.slice(0, editor.selectionStart).lastIndexOf("\n") + 1;
  const lineEnd = `${editor.value}\n`.indexOf("\n", editor.selectionEnd);
  const [lines, selected] = [editor.value.slice(start, lineEnd), editor.selectionEnd > editor.selectionStart];
  editor.setSelectionRange(start, lineEnd);
  const shifted = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
  type(shifted);
  if (selected) editor.setSelectionRange(start, start + shifted.length);
}

function addEditingKeys(editor, check) {
  let tabIndents = false; // not yet, so that Tab passes through an editor that is not in use
  editor.addEventListener("blur", () => (tabIndents = false));
  for (const use of ["input", "click"]) editor.addEventListener(use, () => (tabIndents = true));
  editor.addEventListener("keydown", (event) => {
    event.stopPropagation(); // the theme has keys of its own
    if (event.key === "Escape") tabIndents = false;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      check();
    } else if (event.key === "Tab" && tabIndents) {
      event.preventDefault();
      if (event.shiftKey || editor.selectionEnd > editor.selectionStart) shiftLines(editor, event.shiftKey);
      else type(INDENT);
    }
  });
  // Not on keydown: a phone's keyboard does not name its keys.
  editor.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    const line = editor.value.slice(0, editor.selectionStart).split("\n").pop();
    type(`\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
  });
}

function keepInStep(answer, editor) {
  const refresh = () => answer.refresh();
  editor.addEventListener("input", () => answer.edit(editor.value));
  addEventListener("storage", (event) => answer.refresh(event));
  // A tab that was frozen, or was left and is shown again, has missed those events.
  for (const moment of ["pageshow", "focus", "visibilitychange"]) addEventListener(moment, refresh);
  editor.addEventListener("focus", refresh);
  addEventListener("beforeunload", (event) => {
    refresh();
    if (!answer.kept) event.preventDefault(); // the browser asks whether to leave
  });
  refresh();
}

function makeEditor(box) {
  const label = box.id.replace(/^answer-/, "");
  const stub = box.querySelector("pre").textContent.trimEnd();
  box.insertAdjacentHTML("beforeend", `
    <div class="exercise-editor">
      <textarea aria-label="Your code" spellcheck="false" autocapitalize="off"
        autocorrect="off" autocomplete="off"></textarea>
      <p class="exercise-unkept" role="alert" hidden>This browser has not kept your code: its storage is
        full or turned off. Copy the code before you leave.</p>
      <div class="exercise-versions"></div>
      <div class="exercise-buttons">
        <button type="button">Check</button>
        <button type="button">Reset</button>
        <progress aria-label="Loading Python" hidden></progress>
      </div>
      <pre role="status" tabindex="0" aria-label="The result of the check"></pre>
      <details hidden><summary>What was wrong with the earlier code</summary><pre tabindex="0"></pre></details>
      <p class="exercise-help">NumPy is ready as <code>np</code>. Ctrl+Enter checks. Tab indents;
        press Esc first to move on. <span>Your code is kept in this browser.</span></p>
    </div>`);
  box.classList.add("has-editor");
  const part = (selector) => box.lastElementChild.querySelector(selector);
  const editor = part("textarea");
  const progress = part("progress");
  const [button, reset] = box.lastElementChild.querySelectorAll("button");
  const result = new CheckResult(editor, part("[role=status]"), part("details"));

  // Long lines wrap, so that a phone shows the whole docstring. The editor grows to hold them.
  const fit = () => {
    if (editor.scrollHeight > editor.clientHeight) editor.style.height = `${editor.scrollHeight + 24}px`;
  };
  addEventListener("resize", fit);
  const answer = new StoredAnswer(label, stub, () => {
    if (editor.value !== answer.text) editor.value = answer.text; // setting it ends the browser's undo
    fit();
    result.update();
    part(".exercise-unkept").hidden = answer.kept;
    part(".exercise-help span").hidden = !answer.kept;
    showOtherVersions(part(".exercise-versions"), answer, () => editor.focus());
  });
  const finish = (text, { endWorker, judged }) => {
    if (endWorker) {
      worker.terminate();
      worker = null;
    }
    [stopCurrent, button.textContent, progress.hidden] = [null, "Check", true];
    result.show(text, judged);
  };
  const stop = () => finish("Stopped. If the check did not end, look for an endless loop.", { endWorker: true });
  const check = () => {
    stopCurrent?.();
    const code = editor.value;
    if (!worker) [progress.value, progress.hidden] = [0, false];
    result.show(worker ? "Checking…" : "Loading Python…");
    worker ??= new Worker(new URL("exercise-worker.js", import.meta.url), { type: "module" });
    const fail = (cause) => finish(`Python could not run: ${cause}\nPress Check to try again.`, { endWorker: true });
    worker.onerror = (error) => fail(error.message ?? "its script did not load.");
    worker.onmessage = ({ data }) => {
      if (data.failure) fail(data.failure);
      else if (data.report) finish(data.report, { endWorker: !data.reusable, judged: code });
      else if (data.running) {
        result.show("Checking…");
        progress.hidden = true;
      } else progress.value = data.progress;
    };
    // A phone's keyboard curls quotation marks, which Python cannot read.
    worker.postMessage({ label, code: code.replace(/[‘’]/g, "'").replace(/[“”]/g, '"') });
    [stopCurrent, button.textContent] = [stop, "Stop"];
  };

  keepInStep(answer, editor);
  addEditingKeys(editor, check);
  button.onclick = () => (stopCurrent === stop ? stop() : check());
  reset.onclick = async () => {
    if (editor.value !== stub && !confirm("Delete your code, and start this exercise again?")) return;
    if (stopCurrent === stop) stop();
    result.show("");
    await new Promise((resume) => setTimeout(resume)); // hear what other tabs stored during the question
    answer.edit(stub);
  };
}

document.querySelectorAll(".exercise-stub").forEach(makeEditor);
