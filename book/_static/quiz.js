// Each question's list of options becomes a choice, and each reason appears under its option.
"use strict"; // keeps the functions inside the block
{
  const RIGHT = "✓";
  const questions = [...document.querySelectorAll(".admonition.quiz")];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const contents = (item) => (item.querySelector(":scope > p") ?? item).childNodes;

  function makeOption(name, number, text, reasoning) {
    const radio = make("input", { type: "radio", name, autocomplete: "off" });
    const words = make("span");
    words.append(...contents(text));
    const label = make("label");
    label.append(radio, `${number}.`, words);
    const isRight = reasoning.textContent.trim().startsWith(RIGHT);
    const reason = make("p", { className: isRight ? "reason right" : "reason wrong", hidden: true });
    reason.append(...contents(reasoning));
    return { radio, label, reason, isRight };
  }

  function makeForm(question) {
    const list = question.querySelector(":scope > ol");
    const answer = question.querySelector(":scope > .dropdown");
    const reasons = answer.querySelector("ol").children;
    const options = [...list.children].map((item, k) => makeOption(question.id, k + 1, item, reasons[k]));
    const form = make("form");
    form.innerHTML = `<fieldset><legend></legend></fieldset>
      <div class="exercise-buttons"><button class="primary">${gettext("Check")}</button><span role="status"></span></div>`;
    form.querySelector("legend").append(...question.querySelectorAll(":scope > p:not(.admonition-title)"));
    form.firstChild.append(...options.flatMap(({ label, reason }) => [label, reason]));
    list.replaceWith(form);
    answer.remove();

    const status = form.querySelector("[role=status]");
    form.onkeydown = (event) => event.stopPropagation(); // on an arrow, the theme turns the page
    form.onchange = () => (status.textContent = "");
    form.onreset = () => {
      for (const { reason } of options) reason.hidden = true;
      status.textContent = "";
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      const chosen = options.find(({ radio }) => radio.checked);
      if (!chosen) {
        status.textContent = gettext("Choose an answer first.");
        return;
      }
      for (const { reason } of chosen.isRight ? options : [chosen]) reason.hidden = false;
      status.textContent = chosen.isRight ? gettext("Right. Each option now says why.") : gettext("Not this one. Read why, and try again.");
      record(question.id, chosen.isRight);
    };
    const badge = make("span", { className: "quiz-mark" });
    question.querySelector(".admonition-title").append(badge);
    marks.show(() => (badge.textContent = isSolved(question) ? `${RIGHT} ${gettext("Solved")}` : ""));
    return form;
  }

  function record(label, isRight) {
    const earlier = marks.get("quiz", label);
    if (earlier === null) marks.set("quiz", label, isRight ? "first" : "missed");
    else if (earlier === "missed" && isRight) marks.set("quiz", label, "later");
  }

  const isSolved = (question) => ["first", "later"].includes(marks.get("quiz", question.id));

  function addScore(forms) {
    const line = make("div", { className: "exercise-buttons quiz-score" });
    line.innerHTML = `<span></span><button type="button">${gettext("Start again")}</button>`;
    questions.at(-1).after(line);
    marks.show(() => {
      const atOnce = questions.filter(({ id }) => marks.get("quiz", id) === "first").length;
      const solved = questions.filter(isSolved).length;
      line.firstChild.textContent = gettext("Solved: {solved} of {all}. At the first try: {atOnce}.", { solved, all: questions.length, atOnce });
    });
    line.lastChild.onclick = () => {
      for (const form of forms) form.reset();
      for (const { id } of questions) marks.set("quiz", id, null);
      forms[0].querySelector("input").focus();
    };
  }

  if (questions.length) addScore(questions.map(makeForm));
}
