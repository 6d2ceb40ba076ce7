// The page of progress: tick what is solved, and save and load the reader's work.
"use strict"; // keeps the functions inside the block
{
  const table = document.querySelector(".progress-list");
  const links = (kind) => [...table.querySelectorAll(`a.progress-${kind}`)];
  const labelOf = (link) => link.hash.slice(1);
  const isSolved = {
    exercise: (link) => marks.get("solved", labelOf(link)) !== null,
    question: (link) => ["first", "later"].includes(marks.get("quiz", labelOf(link))),
  };
  const nameOf = {
    exercise: (number, solved) =>
      solved ? gettext("exercise {number}, solved", { number }) : gettext("exercise {number}, not solved", { number }),
    question: (number, solved) =>
      solved ? gettext("question {number}, solved", { number }) : gettext("question {number}, not solved", { number }),
  };

  function draw() {
    for (const [kind, test] of Object.entries(isSolved)) {
      for (const link of links(kind)) {
        link.classList.toggle("is-solved", test(link));
        link.ariaLabel = nameOf[kind](link.textContent, test(link));
      }
    }
    total.textContent = gettext("You have solved {exercises} of {allExercises} exercises and {questions} of {allQuestions} questions.", {
      exercises: links("exercise").filter(isSolved.exercise).length,
      allExercises: links("exercise").length,
      questions: links("question").filter(isSolved.question).length,
      allQuestions: links("question").length,
    });
  }

  const total = Object.assign(document.createElement("p"), { className: "progress-total" });
  table.before(total);
  marks.show(draw);

  const controls = document.getElementById("work-file");
  controls.innerHTML = `
    <div class="exercise-buttons">
      <button type="button" class="primary">${gettext("Save my work")}</button>
      <button type="button">${gettext("Load a file")}</button>
    </div>
    <input type="file" accept=".json,application/json" hidden>
    <p role="status"></p>`;
  const [save, load] = controls.querySelectorAll("button");
  const chooser = controls.querySelector("input");
  const status = controls.querySelector("[role=status]");

  save.onclick = () => {
    try {
      const href = URL.createObjectURL(new Blob([workFile.text()], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: "glmlib-work.json" }).click();
    } catch {
      status.textContent = gettext("There is nothing to save, because this browser’s storage is turned off.");
    }
  };
  load.onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    status.textContent = "";
    try {
      const rivals = workFile.merge(await workFile.read(file));
      status.textContent = rivals
        ? gettext("Your work is loaded. Answers that differ from those here: {rivals}. Their exercises now show both versions.", { rivals })
        : gettext("Your work is loaded.");
    } catch (error) {
      status.textContent = gettext("The file was refused, and nothing has changed. {reason}", { reason: error.message });
    }
    chooser.value = ""; // so that the same file can be chosen again
    draw();
  };
}
