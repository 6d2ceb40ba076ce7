"""Write the index, the words against which a query is spelt, and the names.

Pagefind cannot cut Chinese into words, so the Chinese index is just the entries' text.
"""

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

from glmlib.teach.language import ENGLISH, language
from tools.website.search.entries import Entry
from tools.website.search.names import (
    CHINESE,
    Term,
    api_names,
    chinese_names,
    english_names,
    glossary_keys,
    usual_chinese_names,
)

SNIPPET_LENGTH = 180  # characters
WORD = re.compile(r"[a-z0-9_]+|[α-ω]")

type Record = dict[str, Any]


async def write_index(folder: Path, entries: list[Entry], glossary: list[Term]) -> None:
    taught: dict[str, list[str]] = defaultdict(list)
    for term in glossary:
        taught[term.url] += english_names(term.english)
        if language() != ENGLISH:
            taught[term.url] += chinese_names(term)
    counts: Counter[str] = Counter()
    records: list[Record] = []
    for url, title, page, kind, text, topics in entries:
        meta = {"title": title, "page": page, "terms": "; ".join(taught[url]), "topics": topics}
        counts.update(WORD.findall(" ".join([text, *meta.values()]).lower()))
        records.append({"text": text or title, "kind": kind, "meta": meta | {"url": url}})
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if language() == ENGLISH:
        await _write_pagefind(folder, records)
    else:
        texts = {"entries": records, "usualNames": usual_chinese_names(glossary)}
        _write_json(folder / "texts.json", texts)
    _write_json(folder / "words.json", [word for word, _ in counts.most_common()])
    _write_json(folder / "names.json", list(_named_entries(entries, glossary)))


async def _write_pagefind(folder: Path, records: list[Record]) -> None:
    # Pagefind's Python interface waits 0.1 s for each request, so the entries go in one, as files.
    with TemporaryDirectory() as pages:
        for k, record in enumerate(records):
            Path(pages, f"{k}.html").write_text(_as_page(**record), "utf-8")
        async with PagefindIndex(config={"output_path": str(folder)}) as index:
            await index.add_directory(pages)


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
            meta = {"title": title, "page": page, "url": url}
            own = {sort: sorted(set(names)) for sort, names in own.items()}
            yield {"meta": meta, "excerpt": _opening(text), "keys": own}


def _opening(text: str) -> str:
    if not CHINESE.search(text):
        return shorten(text, SNIPPET_LENGTH, placeholder=" …")
    length = SNIPPET_LENGTH // 2  # a character is as wide as two letters
    return text if len(text) <= length else f"{text[:length].rstrip()}……"


def _write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")), "utf-8")
