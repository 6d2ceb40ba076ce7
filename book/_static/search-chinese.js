// Find and score the Chinese edition's entries, by reading all their text.
// Chinese has no spaces, so a query counts as its characters and their overlapping pairs.
import { forms } from "./search-spelling.js";

const FIELD_WEIGHTS = { title: 2, terms: 1, topics: 0.5, page: 0.5 }; // the text has at most 1
const WEIGHT_OF_CHARACTER = 0.3; // a pair or an English word has 1
const HALF_SCORE = 2; // the mentions that earn half, in a text of the mean length
const SNIPPET_LENGTH = 100; // characters
const [STOPS, PAUSES] = ["。？", "，：；"];
const CHINESE = /\p{Script=Han}/u;

const { entries, usualNames } = await (await fetch(new URL("../pagefind/texts.json", import.meta.url))).json();
const meanLength = sum(entries.map(({ text }) => text.length)) / entries.length;
const OTHER_NAME = new RegExp(Object.keys(usualNames).sort((a, b) => b.length - a.length).join("|"), "g");

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

// What to look for. A word has only letters, digits and _, so it is safe in a pattern.
function clues(word) {
  const clue = (source, weight = 1) => ({ pattern: new RegExp(source, "gi"), weight });
  if (!CHINESE.test(word)) return [clue(`(?<![a-z0-9])(?:${[word, ...forms(word)].join("|")})s?(?![a-z0-9])`)];
  const characters = [...word.replace(OTHER_NAME, (name) => usualNames[name] ?? name)];
  const pairs = characters.slice(1).map((next, k) => clue(characters[k] + next));
  return [...pairs, ...characters.map((character) => clue(character, pairs.length ? WEIGHT_OF_CHARACTER : 1))];
}

function strength({ text, meta }, pattern) {
  const mentions = text.match(pattern)?.length ?? 0;
  const inText = mentions / (mentions + (HALF_SCORE * (1 + text.length / meanLength)) / 2);
  return inText + sum(Object.entries(FIELD_WEIGHTS).map(([field, weight]) => (meta[field].match(pattern) ? weight : 0)));
}

// A clue is worth more the fewer entries have it.
function weighed({ pattern, weight }) {
  const strengths = entries.map((entry) => strength(entry, pattern));
  const having = strengths.filter(Boolean).length;
  return { pattern, strengths, isWord: weight === 1, worth: having && weight * Math.log(1 + entries.length / having) };
}

// The stretch of the text that has the most of the words, marked as Pagefind marks it.
function snippet(text, words) {
  const found = words.flatMap((word) =>
    [...text.matchAll(word.pattern)].map(({ 0: match, index }) => ({ word, from: index, to: index + match.length })),
  );
  const within = (start) => found.filter(({ from, to }) => from >= start && to <= start + SNIPPET_LENGTH);
  const worth = (start) => sum([...new Set(within(start).map(({ word }) => word))].map((word) => word.worth));
  const starts = found.map(({ from }) => sentenceStart(text, from)).sort((a, b) => worth(b) - worth(a) || a - b);
  const [start = 0] = starts;
  const marked = within(start);
  const characters = text.slice(start, start + SNIPPET_LENGTH).split("").map((character, k) => {
    const safe = character.replace("<", "&lt;").replace(">", "&gt;");
    return marked.some(({ from, to }) => from <= start + k && start + k < to) ? `<mark>${safe}</mark>` : safe;
  });
  const before = start === 0 || STOPS.includes(text[start - 1]) ? "" : "……";
  const after = start + SNIPPET_LENGTH < text.length ? "……" : "";
  return before + characters.join("").replaceAll("</mark><mark>", "").trim() + after;
}

// Where the sentence starts, or else the clause, if that leaves room for what follows `place`.
function sentenceStart(text, place) {
  const earliest = Math.max(0, place - SNIPPET_LENGTH / 2);
  const after = (stops) => Math.max(...[...stops].map((stop) => text.lastIndexOf(stop, place))) + 1;
  return [after(STOPS), after(PAUSES)].find((start) => start >= earliest) ?? earliest;
}

export function matching(words) {
  const all = words.flatMap(clues).map(weighed);
  const whole = all.filter(({ isWord }) => isWord);
  return entries.flatMap(({ meta, kind, text }, k) => {
    const present = all.filter(({ strengths }) => strengths[k]);
    if (!present.some(({ isWord }) => isWord)) return [];
    const share = sum(present.map(({ worth }) => worth)) / sum(all.map(({ worth }) => worth));
    const score = share * sum(present.map(({ worth, strengths }) => worth * strengths[k]));
    return { kind, score, data: () => ({ meta, excerpt: snippet(text, whole) }) };
  });
}
