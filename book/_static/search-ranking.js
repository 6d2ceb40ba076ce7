// Put the hits of a query in order. tools/website/search makes the index.
import { spell } from "./search-spelling.js";

const MOST_HITS = 25;
const MOST_WORDS = 8; // each costs a search
// A recap is a chapter's summary, further reading or exercises.
const WEIGHTS = { lesson: 1, question: 0.7, recap: 0.35, reference: 0.35, api: 0.25 };
const WEIGHTS_FOR_CODE = { ...WEIGHTS, api: 2 };
const LOOKS_LIKE_CODE = /\w[_.][a-z]\w|^[A-Z][a-z]+[A-Z]|\w\(\)/;

// As `key` in names.py.
const key = (name) => name.toLowerCase().replace(/['’]s\b|[^\p{L}\p{N}]/gu, "").replace(/s$/, "");

// `matching(words)` gives hits, each with a `kind`, a `score`, and `data()` for its title and snippet.
const [{ matching }, namedEntries] = await Promise.all([
  import(edition.language === "zh" ? "./search-chinese.js" : "./search-english.js"),
  fetch(new URL("../pagefind/names.json", import.meta.url)).then((reply) => reply.json()),
]);

// The entries that have one of these names.
function named(sort, names) {
  return names.map(key).flatMap((name) => namedEntries.filter(({ keys }) => keys[sort]?.includes(name)));
}

// The entries that the query names, which come before all others.
export function findByName(query, { words, phrase } = spell(query)) {
  const names = [query, phrase, words.join(" ")];
  const items = LOOKS_LIKE_CODE.test(query) ? named("code", names) : [];
  return [...new Set([...items, ...named("term", names), ...named("piece", words)])];
}

export async function find(query, most = MOST_HITS) {
  const spelt = spell(query);
  const weights = LOOKS_LIKE_CODE.test(query) ? WEIGHTS_FOR_CODE : WEIGHTS;
  const score = (hit) => hit.score * weights[hit.kind];
  const ranked = (await matching(spelt.words.slice(0, MOST_WORDS))).sort((a, b) => score(b) - score(a));
  const matches = await Promise.all(ranked.slice(0, most).map((hit) => hit.data()));
  // A named entry keeps its early place, and takes the snippet of its match.
  const byAddress = new Map([...findByName(query, spelt), ...matches].map((hit) => [hit.meta.url, hit]));
  // A name such as "lbfgs" is right, although it is not a word of the book.
  const { unknown, corrected } = named("term", [query]).length ? { unknown: [], corrected: "" } : spelt;
  return { hits: [...byAddress.values()].slice(0, most), unknown, corrected };
}
