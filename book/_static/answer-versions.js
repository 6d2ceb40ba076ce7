// Where two tabs have kept different answers, show the other one, and let the reader choose.
const NOTICE = gettext(
  "Another tab, or a loaded file, left this different version. Both are kept until you choose one. The one not chosen is deleted.",
);
const drawn = new WeakMap();

function versionBox(answer, other, afterChoice) {
  const box = document.createElement("div");
  box.innerHTML = `
    <p role="alert">${NOTICE}</p>
    <pre tabindex="0"></pre>
    <div class="exercise-buttons">
      <button type="button">${gettext("Keep the version above")}</button>
      <button type="button">${gettext("Keep this version")}</button>
    </div>`;
  box.querySelector("pre").textContent = other.text;
  const choose = (text) => {
    answer.choose(text, other);
    afterChoice();
  };
  const [keepEditor, keepOther] = box.querySelectorAll("button");
  keepEditor.onclick = () => choose(answer.text);
  keepOther.onclick = () => choose(other.text);
  return box;
}

export function showOtherVersions(place, answer, afterChoice) {
  // Drawing the same again would repeat the alert, and take a button from under a finger.
  const versions = JSON.stringify(answer.others);
  if (drawn.get(place) === versions) return;
  drawn.set(place, versions);
  place.replaceChildren(...answer.others.map((other) => versionBox(answer, other, afterChoice)));
}
