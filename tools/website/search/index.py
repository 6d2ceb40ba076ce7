"""Write Pagefind's index, the words against which a query is spelt, and the names."""

import json
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any

from pagefind.index import PagefindIndex

from tools.website.search.entries import Entry
from tools.website.search.names import Term, api_names, english_names, glossary_keys

SNIPPET_LENGTH = 180  # characters
WORD = re.compile(r"[a-z0-9_]+|[α-ω]")


async def write_index(folder: Path, entries: list[Entry], glossary: list[Term]) -> None:
    taught: dict[str, list[str]] = defaultdict(list)
    for term in glossary:
        taught[term.url] += english_names(term.english)
    counts: Counter[str] = Counter()
    shutil.rmtree(folder, ignore_errors=True)
    # Pagefind's Python interface waits 0.1 s for each request, so the entries go in one, as files.
    with TemporaryDirectory() as pages:
        for k, (url, title, page, kind, text, topics) in enumerate(entries):
            meta = {"title": title, "page": page, "terms": "; ".join(taught[url]), "topics": topics}
            counts.update(WORD.findall(" ".join([text, *meta.values()]).lower()))
            html = _as_page(text or title, kind, meta | {"url": url})
            Path(pages, f"{k}.html").write_text(html, "utf-8")
        async with PagefindIndex(config={"output_path": str(folder)}) as index:
            await index.add_directory(pages)
    _write_json(folder / "words.json", [word for word, _ in counts.most_common()])
    _write_json(folder / "names.json", list(_named_entries(entries, glossary)))


def _as_page(text: str, kind: str, meta: dict[str, str]) -> str:
    head = "".join(
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">'
        for name, value in meta.items()
    )
    body = f'<body data-pagefind-filter="kind:{kind}">{escape(text)}</body>'
    return f'<html lang="en"><head>{head}</head>{body}</html>'


def _named_entries(entries: list[Entry], glossary: list[Term]) -> Iterator[dict[str, Any]]:
    """Each entry that has names, in the form of one of Pagefind's hits, with their keys."""
    keys = glossary_keys(glossary)
    for url, title, page, kind, text, _ in entries:
        if own := {"code": api_names(title)} if kind == "api" else keys.get(url):
            excerpt = shorten(text, SNIPPET_LENGTH, placeholder=" …")
            meta = {"title": title, "page": page, "url": url}
            own = {sort: sorted(set(names)) for sort, names in own.items()}
            yield {"meta": meta, "excerpt": excerpt, "keys": own}


def _write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")), "utf-8")
