// The search page.
import { find } from "./search-ranking.js";

const root = new URL("../", import.meta.url);

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function item({ meta, excerpt }) {
  const link = element("a", meta.title);
  link.href = new URL(meta.url, root);
  const snippet = element("p");
  snippet.className = "context";
  // Only the marks are markup. The book's own < and & stay text.
  const pieces = excerpt.replaceAll("&lt;", "<").replaceAll("&gt;", ">").split(/<\/?mark>/);
  snippet.append(...pieces.map((text, k) => (k % 2 ? element("mark", text) : text)));
  const page = meta.page ? element("small", " ", gettext("in {page}", { page: meta.page })) : "";
  return element("li", link, page, snippet);
}

function report(query, { hits, unknown, corrected }) {
  if (!hits.length) return gettext("Nothing was found for “{query}”. Try other words, or look in the glossary.", { query });
  if (!unknown.length) {
    return corrected
      ? gettext("Showing sections about “{corrected}”. You typed “{query}”.", { corrected, query })
      : gettext("Sections about “{query}”:", { query });
  }
  const lacking = unknown.map((word) => `“${word}”`).reduce((one, other) => gettext("{one} or {other}", { one, other }));
  return corrected
    ? gettext("The book does not have {lacking}. Showing sections about “{corrected}”. You typed “{query}”.", { lacking, corrected, query })
    : gettext("The book does not have {lacking}. Sections about the other words:", { lacking });
}

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
if (document.readyState === "loading") await new Promise((go) => addEventListener("DOMContentLoaded", go));
for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
if (query) {
  const found = await find(query);
  const summary = element("p", report(query, found));
  const list = element("ul", ...found.hits.map(item));
  summary.setAttribute("role", "status");
  list.className = "search";
  document.querySelector("#search-results").append(summary, list);
}
