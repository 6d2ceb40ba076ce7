// Back puts the link that was followed where it was on the screen. Left alone, Chrome returns to the
// address's target within a page, and misjudges the index, whose distant entries have guessed heights.
"use strict"; // keeps the functions inside the block
{
  const NEARBY = 20; // entries of the index: more than a screen and the margin that is laid out with it
  const links = [...document.querySelectorAll("article a[href]")];
  const entries = [...document.querySelectorAll(".equation-index .entry")];

  function layOutAround(element) {
    const next = entries.findIndex((entry) => element.compareDocumentPosition(entry) & Node.DOCUMENT_POSITION_FOLLOWING);
    const middle = next < 0 ? entries.length : next;
    for (const entry of entries.slice(Math.max(0, middle - NEARBY), middle + NEARBY)) entry.style.contentVisibility = "visible";
  }

  function returnToLink() {
    const link = links[history.state?.link];
    if (!link) return;
    layOutAround(link);
    scrollBy(0, link.getBoundingClientRect().top - history.state.top);
    history.replaceState(null, "");
    // From here on the browser keeps the place again, as for a reload.
    setTimeout(() => (history.scrollRestoration = "auto"));
  }

  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    const staysHere = event.ctrlKey || event.metaKey || event.shiftKey || link?.href === location.href;
    if (!links.includes(link) || staysHere) return;
    history.replaceState({ link: links.indexOf(link), top: link.getBoundingClientRect().top }, "");
    history.scrollRestoration = "manual";
  });
  addEventListener("popstate", returnToLink);
  addEventListener("pageshow", ({ persisted }) => persisted && returnToLink());
  // A new entry in the history inherits "manual".
  addEventListener("hashchange", () => (history.scrollRestoration = "auto"));

  const target = document.getElementById(location.hash.slice(1));
  if (target && entries.length && performance.getEntriesByType("navigation")[0].type === "navigate") {
    layOutAround(target);
    target.scrollIntoView(); // the browser may have landed already, among the guessed heights
  }
  // After the editors and the signs, and before Sphinx's highlighter empties the history's state.
  addEventListener("DOMContentLoaded", returnToLink, { capture: true });
}
