// What an answer in code and an answer in mathematics share: storage, buttons and a verdict.
import { showOtherVersions } from "./answer-versions.js";
import { CheckResult } from "./check-result.js";
import { StoredAnswer } from "./stored-answer.js";

export const LOADING = gettext("Loading Python…");
export const CHECKING = gettext("Checking…");
export const failure = (error) => gettext("Python could not run: {error}\nPress Check to try again.", { error: error.message });
const UNKEPT = gettext("This browser has not kept your answer: its storage is full or turned off. Copy the answer before you leave.");

// Keep a field's text in the browser, and put the notices about that in `place`.
// A field has a `value` and a `focus()`. Whoever hears of an edit passes it to the answer's `edit`.
export function keep(field, { id, blank, place, onChange }) {
  place.insertAdjacentHTML("beforeend", `
    <p class="exercise-unkept" role="alert" hidden>${UNKEPT}</p>
    <div class="exercise-versions"></div>`);
  const answer = new StoredAnswer(id, blank, () => {
    if (field.value !== answer.text) field.value = answer.text;
    place.querySelector(".exercise-unkept").hidden = answer.kept;
    showOtherVersions(place.querySelector(".exercise-versions"), answer, () => field.focus());
    onChange();
  });
  const refresh = () => answer.refresh();
  addEventListener("storage", (event) => answer.refresh(event));
  // A tab that was frozen, or was left and is shown again, has missed those events.
  for (const moment of ["pageshow", "focus", "visibilitychange"]) addEventListener(moment, refresh);
  place.addEventListener("focus", (event) => event.target.matches("button") || refresh(), { capture: true });
  addEventListener("beforeunload", (event) => {
    refresh();
    if (!answer.kept) event.preventDefault(); // the browser asks whether to leave
  });
  return answer;
}

// `answerNow` gives the answer as one text. `help` is HTML of our own.
export function addControls(form, answerNow, help) {
  form.classList.add("exercise-form");
  form.addEventListener("keydown", (event) => event.stopPropagation()); // the theme has keys of its own
  form.insertAdjacentHTML("beforeend", `
    <div class="exercise-buttons exercise-controls">
      <button type="button" class="primary">${gettext("Check")}</button>
      <button type="button">${gettext("Reset")}</button>
      <progress hidden></progress>
    </div>
    <pre role="status" tabindex="0"></pre>
    <details class="exercise-earlier" hidden>
      <summary>${gettext("What was wrong with the earlier answer")}</summary><pre tabindex="0"></pre>
    </details>
    <p class="exercise-help">${help}</p>`);
  const [checkButton, resetButton, progress] = form.querySelector(".exercise-controls").children;
  const status = form.querySelector(":scope > [role=status]");
  progress.ariaLabel = gettext("Loading Python");
  status.ariaLabel = gettext("The result of the check");
  const result = new CheckResult(answerNow, status, form.querySelector(".exercise-earlier"));
  const showProgress = (share) => {
    progress.hidden = share === null;
    if (share !== null) progress.value = share;
  };
  return { checkButton, resetButton, result, showProgress };
}

// True if the reader agrees. Other tabs may store answers during the question, so wait to hear of them.
export async function mayReset(hasWork) {
  if (hasWork && !confirm(gettext("Delete your answer, and start this exercise again?"))) return false;
  await new Promise((resume) => setTimeout(resume));
  return true;
}
