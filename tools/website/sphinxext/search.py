"""Collect each page's entries as it is written, and index them all when the build ends."""

import asyncio
import json
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from tools.website.search.entries import Entry, entries
from tools.website.search.index import write_index
from tools.website.search.names import Term, terms
from tools.website.sphinxext.numbering import chapter_number

GLOSSARY = "book/glossary"
QUESTIONS = "book/questions"
LAST = 900  # the priority at which the other modules have finished with the page


def kind_of(docname: str) -> str:
    if chapter_number(docname) is not None:
        return "lesson"
    return "question" if docname == QUESTIONS else "reference"


def store(app: Sphinx, docname: str) -> Path:
    """Where a page's entries wait, since a later build may not write that page again."""
    return Path(app.doctreedir, "search", f"{docname}.json")


def collect(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    numbers = app.env.toc_secnumbers.get(docname, {})
    found = {
        "entries": list(entries(doctree, docname, kind_of(docname), numbers)),
        "terms": list(terms(doctree)) if docname == GLOSSARY else [],
    }
    store(app, docname).parent.mkdir(parents=True, exist_ok=True)
    store(app, docname).write_text(json.dumps(found), "utf-8")


def index_pages(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    pages = []
    for docname in sorted(app.env.found_docs):
        if not store(app, docname).exists():
            app.env.get_and_resolve_doctree(docname, app.builder)  # which calls `collect`
        pages.append(json.loads(store(app, docname).read_bytes()))
    found = [Entry(*fields) for page in pages for fields in page["entries"]]
    glossary = [Term(*fields) for page in pages for fields in page["terms"]]
    asyncio.run(write_index(Path(app.outdir, "pagefind"), found, glossary))


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", collect, priority=LAST)
    app.connect("build-finished", index_pages)
