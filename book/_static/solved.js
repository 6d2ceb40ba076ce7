// Each exercise has a box that a passed check ticks. A reader ticks it for a proof, or for work in a notebook.
for (const exercise of document.querySelectorAll(".admonition.exercise[id]")) {
  const label = Object.assign(document.createElement("label"), { className: "solved" });
  const box = Object.assign(document.createElement("input"), { type: "checkbox" });
  label.append(box, gettext("Solved"));
  exercise.append(label);
  box.onchange = () => marks.set("solved", exercise.id, box.checked ? "self" : null);
  marks.show(() => (box.checked = marks.get("solved", exercise.id) !== null));
}
