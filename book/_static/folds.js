// A link unfolds what hides its target, and a reload or Back finds unfolded what was unfolded.
// The browser itself then scrolls to the target, or to the reader's place.
"use strict"; // keeps the functions inside the block
{
  const STORAGE_KEY = `glmlib:unfolded:${location.pathname}`;
  // Not an editor's own fold, which comes and goes with its messages.
  const folds = [...document.querySelectorAll("article details:not(.exercise-form *)")];

  function unfoldTarget(hash) {
    const target = document.getElementById(hash.slice(1));
    // A ✓ leads to the line above the cell that checks its equation.
    const check = target?.matches("p.checks") ? target.nextElementSibling : null;
    for (const fold of folds) if (fold.contains(target) || check?.contains(fold)) fold.open = true;
  }

  function withStorage(use) {
    try {
      use(sessionStorage);
    } catch {
      // It is forbidden or full, and folds are not worth a message.
    }
  }

  if (performance.getEntriesByType("navigation")[0].type === "navigate") unfoldTarget(location.hash);
  else withStorage((storage) => JSON.parse(storage[STORAGE_KEY]).forEach((k) => (folds[k].open = true)));

  addEventListener("pagehide", () => {
    const unfolded = folds.flatMap((fold, k) => (fold.open ? [k] : []));
    withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(unfolded)));
  });
  addEventListener("hashchange", () => unfoldTarget(location.hash));
  // A second click on the same link changes no address.
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='#']");
    if (link) unfoldTarget(link.hash);
  });
}
