// Find and score the English edition's entries, with Pagefind.
import * as pagefind from "../pagefind/pagefind.js";
import { forms } from "./search-spelling.js";

const RANKING = { pageLength: 0.3, metaWeights: { title: 4, terms: 3, topics: 1, page: 1 } };
const WEIGHT_OF_ALL_IN_TEXT = 1.15;

const search = async (words, filters = {}) => (await pagefind.search(words, { filters })).results;
const byScore = (a, b) => b.score - a.score;

await pagefind.options({ ranking: RANKING });
const kinds = new Map();
await Promise.all(Object.keys((await pagefind.filters()).kind).map(async (kind) => {
  for (const { id } of await search(null, { kind })) kinds.set(id, kind);
}));

// The entries that have a word in any of its forms, once each.
async function having(word) {
  const hits = (await Promise.all(forms(word).map((form) => search(form)))).flat().sort(byScore);
  return [...Map.groupBy(hits, (hit) => hit.id).values()].map(([best]) => best);
}

// Pagefind wants every word in an entry's text, but a question often has one that its answer lacks,
// or has only in a heading. So we add up each word's scores, and favour an entry that has them all.
export async function matching(words) {
  if (!words.length) return [];
  const phrase = words.flatMap((word) => forms(word).slice(0, 1)).join(" ");
  const [together, ...apart] = await Promise.all([search(phrase), ...words.map(having)]);
  return [...Map.groupBy(apart.flat(), (hit) => hit.id)].map(([id, hits]) => {
    const whole = together.find((hit) => hit.id === id); // its snippet marks every word
    const sum = hits.reduce((total, hit) => total + hit.score, 0);
    const share = hits.length / words.length;
    const score = sum * share * (whole ? WEIGHT_OF_ALL_IN_TEXT : 1);
    return { ...(whole ?? hits.toSorted(byScore)[0]), kind: kinds.get(id), score };
  });
}
