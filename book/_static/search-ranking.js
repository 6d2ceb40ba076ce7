// Ask Pagefind, and put its hits in order. tools/website/search makes the index.
import * as pagefind from "../pagefind/pagefind.js";
import { forms, spell } from "./search-spelling.js";

const MOST_HITS = 25;
const MOST_WORDS = 8; // each costs a search
const RANKING = { pageLength: 0.3, metaWeights: { title: 4, terms: 3, topics: 1, page: 1 } };
// A recap is a chapter's summary, further reading or exercises.
const WEIGHTS = { lesson: 1, question: 0.7, recap: 0.35, reference: 0.35, api: 0.25 };
const WEIGHTS_FOR_CODE = { ...WEIGHTS, api: 2 };
const WEIGHT_OF_ALL_IN_TEXT = 1.15;
const LOOKS_LIKE_CODE = /\w[_.][a-z]\w|^[A-Z][a-z]+[A-Z]|\w\(\)/;

const search = async (words, filters = {}) => (await pagefind.search(words, { filters })).results;
const byScore = (a, b) => b.score - a.score;
// As `key` in names.py.
const key = (name) => name.toLowerCase().replace(/['’]s\b|[^\p{L}\p{N}]/gu, "").replace(/s$/, "");

await pagefind.options({ ranking: RANKING });
const namedEntries = await (await fetch(new URL("../pagefind/names.json", import.meta.url))).json();
const kinds = new Map();
await Promise.all(Object.keys(WEIGHTS).map(async (kind) => {
  for (const { id } of await search(null, { kind })) kinds.set(id, kind);
}));

// The entries that have one of these names.
function named(sort, names) {
  return names.map(key).flatMap((name) => namedEntries.filter(({ keys }) => keys[sort]?.includes(name)));
}

// The entries that have a word in any of its forms, once each.
async function having(word) {
  const hits = (await Promise.all(forms(word).map((form) => search(form)))).flat().sort(byScore);
  return [...Map.groupBy(hits, (hit) => hit.id).values()].map(([best]) => best);
}

// Pagefind wants every word in an entry's text, but a question often has one that its answer lacks,
// or has only in a heading. So we add up each word's scores, and favour an entry that has them all.
async function matching(words, weights) {
  if (!words.length) return [];
  const phrase = words.flatMap((word) => forms(word).slice(0, 1)).join(" ");
  const [together, ...apart] = await Promise.all([search(phrase), ...words.map(having)]);
  return [...Map.groupBy(apart.flat(), (hit) => hit.id)].map(([id, hits]) => {
    const whole = together.find((hit) => hit.id === id); // its snippet marks every word
    const sum = hits.reduce((total, hit) => total + hit.score, 0);
    const share = hits.length / words.length;
    const score = sum * share * weights[kinds.get(id)] * (whole ? WEIGHT_OF_ALL_IN_TEXT : 1);
    return { ...(whole ?? hits.toSorted(byScore)[0]), score };
  }).sort(byScore);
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
  const ranked = await matching(spelt.words.slice(0, MOST_WORDS), weights);
  const matches = await Promise.all(ranked.slice(0, most).map((hit) => hit.data()));
  // A named entry keeps its early place, and takes the snippet of its match.
  const byAddress = new Map([...findByName(query, spelt), ...matches].map((hit) => [hit.meta.url, hit]));
  // A name such as "lbfgs" is right, although it is not a word of the book.
  const { unknown, corrected } = named("term", [query]).length ? { unknown: [], corrected: "" } : spelt;
  return { hits: [...byAddress.values()].slice(0, most), unknown, corrected };
}
