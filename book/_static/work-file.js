// All of a reader's work as one file. docs/building.md describes its format.
"use strict";
const workFile = {
  FORMAT: "glmlib-work",
  VERSION: 1,
  MOST_MEGABYTES: 32, // more than a browser's storage can make
  // Each kind of key, and the values that it may have.
  KINDS: [
    [/^glmlib:exercise:[\w.-]+$/, /^/],
    [/^glmlib:draft:[\w.-]+:\w+$/, /^/],
    [/^glmlib:solved:[\w-]+$/, /^(checked|self)$/],
    [/^glmlib:quiz:[\w-]+$/, /^(first|later|missed)$/],
  ],

  isItem([key, value]) {
    return typeof value === "string" && workFile.KINDS.some(([keys, values]) => keys.test(key) && values.test(value));
  },

  text() {
    const items = Object.fromEntries(Object.entries(localStorage).filter(this.isItem).sort());
    return JSON.stringify({ format: this.FORMAT, version: this.VERSION, items }, null, 1);
  },

  // The file's keys and values. An error's message says why it is refused.
  async read(file) {
    if (file.size > this.MOST_MEGABYTES * 1e6) {
      throw new Error(gettext("It is larger than {most} MB.", { most: this.MOST_MEGABYTES }));
    }
    let work;
    try {
      work = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
    } catch {
      throw new Error(gettext("It is damaged, or was not saved from this page."));
    }
    if (work?.format !== this.FORMAT) throw new Error(gettext("It was not saved from this page."));
    if (work.version !== this.VERSION) throw new Error(gettext("It comes from another version of the book."));
    const isTable = work.items?.constructor === Object;
    if (!isTable || !Object.entries(work.items).every(this.isItem)) throw new Error(gettext("It is damaged."));
    return Object.entries(work.items);
  },

  // Add the items, and replace no answer: one that differs becomes a draft, for the reader to choose.
  // Returns the number of such answers. If the storage fills up, all is put back.
  merge(items) {
    const earlier = new Map();
    const put = (key, value) => {
      const old = localStorage.getItem(key);
      localStorage.setItem(key, value);
      if (!earlier.has(key)) earlier.set(key, old);
    };
    let rivals = 0;
    try {
      for (const [key, value] of items) {
        const [, kind, label] = key.split(":");
        const here = localStorage.getItem(key);
        if (here === null || (here === "missed" && kind === "quiz")) put(key, value);
        else if (["exercise", "draft"].includes(kind) && !this.versions(label).includes(value)) {
          put(`glmlib:draft:${label}:${Math.random().toString(36).slice(2)}`, value);
          rivals++;
        }
      }
    } catch {
      for (const [key, old] of [...earlier].reverse()) {
        if (old === null) localStorage.removeItem(key);
        else localStorage.setItem(key, old);
      }
      throw new Error(gettext("This browser’s storage is full or turned off."));
    }
    return rivals;
  },

  versions(label) {
    const isVersion = (key) => key === `glmlib:exercise:${label}` || key.startsWith(`glmlib:draft:${label}:`);
    return Object.keys(localStorage).filter(isVersion).map((key) => localStorage.getItem(key));
  },
};
