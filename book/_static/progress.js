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

  function draw() {
    const counts = Object.entries(isSolved).map(([kind, test]) => {
      for (const link of links(kind)) {
        link.classList.toggle("is-solved", test(link));
        link.ariaLabel = `${kind} ${link.textContent}, ${test(link) ? "solved" : "not solved"}`;
      }
      return `${links(kind).filter(test).length} of ${links(kind).length} ${kind}s`;
    });
    total.textContent = `You have solved ${counts.join(" and ")}.`;
  }

  const total = Object.assign(document.createElement("p"), { className: "progress-total" });
  table.before(total);
  marks.show(draw);

  const controls = document.getElementById("work-file");
  controls.innerHTML = `
    <div class="exercise-buttons">
      <button type="button" class="primary">Save my work</button>
      <button type="button">Load a file</button>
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
      status.textContent = "There is nothing to save, because this browser’s storage is turned off.";
    }
  };
  load.onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    status.textContent = "";
    try {
      const rivals = workFile.merge(await workFile.read(file));
      const choice = ` Answers that differ from those here: ${rivals}. Their exercises now show both versions.`;
      status.textContent = `Your work is loaded.${rivals ? choice : ""}`;
    } catch (error) {
      status.textContent = `The file was refused, and nothing has changed. ${error.message}`;
    }
    chooser.value = ""; // so that the same file can be chosen again
    draw();
  };
}
