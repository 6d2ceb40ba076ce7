// What the reader has solved, in localStorage. See docs/building.md for the keys and their values.
// It is no module, since a browser refuses those in a book that is opened from disk.
"use strict";
const marks = {
  unstored: new Map(), // what a full or forbidden storage refused; it lasts as long as the page

  get(kind, label) {
    const key = `glmlib:${kind}:${label}`;
    if (this.unstored.has(key)) return this.unstored.get(key);
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  },

  // The value null removes the mark.
  set(kind, label, value) {
    const key = `glmlib:${kind}:${label}`;
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, value);
    }
    dispatchEvent(new Event("glmlib:marks"));
  },

  // Draw now, and again whenever this tab or another may have changed a mark.
  show(draw) {
    for (const moment of ["glmlib:marks", "storage", "pageshow", "focus"]) addEventListener(moment, draw);
    draw();
  },
};
