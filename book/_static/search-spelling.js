// Turn a query into words that the book has. Given any other word, Pagefind would drop letters from
// its end until something matched, if only one letter.
const SHORTEST_TO_COMPLETE = 3;
const LETTERS_FOR_SLIPS = [4, 8]; // a word of 4 letters may have one slip, and one of 8 may have two
const AMERICAN = [[/([iy])z(?=e|ing|ation)/, "$1s"], [/(neighb|col|behavi|fav)or/, "$1our"], [/^center/, "centre"]];
const ENDING = /(ing|ed|es|s|ly|e)$/;
const ENDINGS = ["", "e", "s", "es", "ed", "ing"];
const GREEK = new Map(Object.entries({
  alpha: "α", beta: "β", gamma: "γ", delta: "δ", eta: "η", theta: "θ", lambda: "λ", mu: "μ", xi: "ξ", sigma: "σ",
}));
const CHINESE = /\p{Script=Han}/u;
// They make a question, and say nothing of its subject.
const FILLERS = new Set(`a about an and are at be between by can cannot cant could define definition derive did
  difference do does doesnt dont explain explained for from get i in into is isnt it its me meaning my need not of on or
  should so that the there this to use used using versus vs was we what whats when where which who why will with
  work works would you how`.split(/\s+/));
// Chinese has no spaces, so these are cut out wherever they stand. A longer one comes before its start.
const CHINESE_FILLERS = new RegExp(`为什么 为何 什么样 什么 怎么样 怎么办 怎么 怎样 如何 哪些 哪个 哪里 是不是 是否 请问 区别 关系 意思 含义
  定义 解释 介绍 理解 推导 可以 应该 需要 的 是 吗 呢 很 会 (?<!饱)和 与`.split(/\s+/).join("|"), "g");

const commonestFirst = await (await fetch(new URL("../pagefind/words.json", import.meta.url))).json();
const known = new Set(commonestFirst);

// How many letters must be added, dropped, changed or swapped with the next.
function slips(typed, word) {
  const rows = [Array.from({ length: word.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= typed.length; i++) {
    const [above, row] = [rows[i - 1], [i]];
    for (let j = 1; j <= word.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (typed[i - 1] !== word[j - 1]));
      const swapped = i > 1 && j > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1];
      if (swapped) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows.at(-1).at(-1);
}

function sameWord(typed) {
  const british = AMERICAN.reduce((word, rule) => word.replace(...rule), typed);
  const stem = british.replace(ENDING, "");
  const inflected = stem.length < SHORTEST_TO_COMPLETE ? [] : ENDINGS.map((ending) => stem + ending);
  return [british, typed, ...inflected].find((word) => known.has(word));
}

function nearestWord(typed) {
  if (typed.length < SHORTEST_TO_COMPLETE || /^\d+$/.test(typed)) return undefined;
  const allowed = LETTERS_FOR_SLIPS.filter((letters) => typed.length >= letters).length;
  const rivals = commonestFirst.filter((word) => Math.abs(word.length - typed.length) <= allowed);
  const within = (most) => most <= allowed && rivals.find((word) => slips(typed, word) <= most);
  return commonestFirst.find((word) => word.startsWith(typed)) || within(1) || within(2) || undefined;
}

// The ways in which the book writes a word: "gamma" is a parameter, and γ is a margin.
export function forms(word) {
  return GREEK.has(word) ? [GREEK.get(word), word].filter((form) => known.has(form)) : [word];
}

// `words` are to be searched for, and `unknown` are left out. `corrected` is the query as it was
// read, if that took a guess.
export function spell(query) {
  const text = query.toLowerCase().replace(/['’]s\b/g, "").replace(/n['’]t\b/g, "nt").replace(CHINESE_FILLERS, " ");
  const typed = text.match(/\p{Script=Han}+|[\p{Script=Latin}\p{N}_]+|\p{L}/gu) ?? [];
  const read = typed.map((word) => {
    const same = FILLERS.has(word) || GREEK.has(word) || CHINESE.test(word) ? word : sameWord(word);
    return { typed: word, word: same ?? nearestWord(word), guessed: !same };
  });
  const found = read.filter(({ word }) => word);
  const all = found.map(({ word }) => word);
  return {
    words: all.filter((word) => !FILLERS.has(word)),
    phrase: all.join(" "),
    unknown: read.filter(({ word }) => !word).map((each) => each.typed),
    corrected: found.some(({ guessed }) => guessed) ? all.join(" ") : "",
  };
}
