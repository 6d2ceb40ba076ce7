// Nothing is cut off unseen: what scrolls says so, and figures enlarge.
const article = document.querySelector("article.bd-article");
const MAY_SCROLL = "pre, .pst-scrollable-table-container, .output.text_html";

function markScrolling(region) {
  const boxes = [...region.querySelectorAll(MAY_SCROLL)].filter((box) => box.checkVisibility());
  for (const box of boxes) box.classList.remove("scrolls"); // the sign changes the measured width
  const scrolling = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
  boxes.forEach((box, k) => {
    box.classList.toggle("scrolls", scrolling[k]);
    if (scrolling[k]) box.tabIndex = 0;
  });
}

function enlargeOnTap(image) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "enlarge" });
  button.title = gettext("Enlarge the figure");
  image.replaceWith(button);
  button.append(image);
  button.onclick = () => {
    const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
    dialog.setAttribute("aria-label", gettext("Enlarged figure"));
    dialog.innerHTML = `<form method="dialog"><button>${gettext("Close")}</button></form><div tabindex="0"></div>`;
    dialog.lastChild.append(Object.assign(new Image(), { src: image.src, alt: image.alt }));
    dialog.onclose = () => dialog.remove();
    dialog.onclick = () => dialog.close();
    dialog.onkeydown = (event) => event.stopPropagation(); // on an arrow, the theme turns the page
    document.body.append(dialog);
    dialog.showModal();
  };
}

article?.querySelectorAll("figure:not(.glmlib-live) > img").forEach(enlargeOnTap);
// The arrows scroll a focused box, and must not also turn the page.
article?.addEventListener("keydown", (event) => event.target.matches(".scrolls") && event.stopPropagation());
// On a phone the contents are a drawer, which would go on covering the section that was chosen.
addEventListener("click", (event) => event.target.closest?.("dialog[open] a[href]")?.closest("dialog").close());

if (article) {
  markScrolling(article);
  // The boxes change only with the article's width, or when one is unfolded.
  let width = article.clientWidth;
  new ResizeObserver(() => {
    if (article.clientWidth !== width) requestAnimationFrame(() => markScrolling(article));
    width = article.clientWidth;
  }).observe(article);
  article.addEventListener("toggle", ({ target }) => markScrolling(target), { capture: true });
}
