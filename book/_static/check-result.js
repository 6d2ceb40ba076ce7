// What stands under an answer. A verdict shows only while the answer is the one that it judged.
const CHANGED = gettext("Your answer has changed. Press Check again.");
const WRONG = "✗";

export class CheckResult {
  #answerNow;
  #status;
  #earlier;
  #text = "";
  #judged = null; // the answer that the text is about, if it is a verdict

  constructor(answerNow, status, earlier) {
    this.#answerNow = answerNow;
    this.#status = status;
    this.#earlier = earlier;
  }

  show(text, judged = null) {
    this.#text = text;
    this.#judged = judged;
    this.#earlier.open = false;
    this.#earlier.querySelector("pre").textContent = text.includes(WRONG) ? text : "";
    this.update();
  }

  update() {
    const outdated = this.#judged !== null && this.#judged !== this.#answerNow();
    const text = outdated ? CHANGED : this.#text;
    // A screen reader would announce it again at every key.
    if (this.#status.textContent !== text) this.#status.textContent = text;
    // The student still needs the failing case while mending the answer.
    this.#earlier.hidden = !(outdated && this.#text.includes(WRONG));
  }
}
