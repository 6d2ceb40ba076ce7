"""Index the built pages for Pagefind, one section at a time.

A section also gets, as filters, the glossary's terms that it teaches, and every piece of their
Chinese names. So a term finds its section whatever else mentions it, and Chinese needs no spaces.
"""

import asyncio
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from bs4 import Tag
from pagefind.index import PagefindIndex
from sphinx.application import Sphinx

from tools.website.html_to_text import parse_page, plain_text
from tools.website.sphinxext.numbering import chapter_number

NOT_SEARCHED = (
    "script, style, .cell, .exercise-stub, .solution, .toctree-wrapper, p.checks, a.tick, "
    ".equation-index, .highlight"
)
ENTRIES = "section:has(> h1, > h2), dl.py"  # each is found by itself
CHINESE = re.compile(r"[\u4e00-\u9fff]+")


def key(text: str) -> str:
    """A term without its case, spaces or punctuation, as search.js reduces a query."""
    return re.sub(r"[\W_]", "", text.lower())


def article(path: Path) -> Tag:
    [found] = parse_page(path).select("article.bd-article")
    return found


def glossary(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Each term, its Chinese name, and the address of the section that teaches it."""
    if (path := folder / "book" / "glossary.html").exists():
        for row in article(path).select("tbody tr"):
            term, chinese, _, place = row.select("td")
            yield plain_text(term), plain_text(chinese), f"book/{place.select('a')[0]['href']}"


def filters(folder: Path) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    placed: set[str] = set()
    for term, chinese, url in sorted(glossary(folder), key=lambda row: len(row[1])):
        # "sequential minimal optimisation (SMO)" is two names.
        names = [term, chinese, *re.split(r"[()（）]", f"{term}({chinese}")]
        found[url]["term"] += filter(None, map(key, names))
        for word in CHINESE.findall(chinese):
            pieces = {word[a:b] for a, b in combinations(range(len(word) + 1), 2)}
            found[url]["piece"] += pieces
            found[url]["term"] += pieces - placed  # a piece leads first to its shortest name
            placed |= pieces
    return found


def records(folder: Path, docname: str) -> Iterator[dict[str, Any]]:
    page = article(folder / f"{docname}.html")
    for tag in page.select(NOT_SEARCHED):
        tag.extract()
    title = plain_text(page.select("h1")[0])
    for entry in reversed(page.select(ENTRIES)):  # the inner ones first, to take them out
        heading = entry.select("h1, h2, dt")[0].extract()
        anchor = entry.get("id") or heading.get("id")
        name = plain_text(heading) if entry.name == "section" else str(anchor)
        if content := plain_text(entry.extract()):
            is_top = heading.name == "h1"
            meta = {"title": name, "page": "" if is_top else title}
            url = f"{docname}.html" + ("" if is_top else f"#{anchor}")
            yield {"url": url, "content": content, "meta": meta, "language": "en"}


async def _write_index(folder: Path, docnames: list[str]) -> None:
    terms = filters(folder)
    shutil.rmtree(output := folder / "pagefind", ignore_errors=True)
    async with PagefindIndex(config={"output_path": str(output)}) as index:
        for docname in docnames:
            kind = "reference" if chapter_number(docname) is None else "chapter"
            for record in records(folder, docname):
                own = {"kind": [kind], **terms.get(record["url"], {})}
                await index.add_custom_record(**record, filters=own)


def write_index(app: Sphinx, error: Exception | None) -> None:
    if not error:
        asyncio.run(_write_index(Path(app.outdir), sorted(app.env.found_docs)))


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write_index)
