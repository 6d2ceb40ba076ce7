"""Add the rubrics of the chapters that are in the book to their page."""

from sphinx.application import Sphinx

from tools import words
from tools.chapters import RUBRICS
from tools.translation import edition
from tools.website.sphinxext.numbering import chapter_number
from tools.words import gettext

PAGE = "book/rubrics"


def add_rubrics(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname != PAGE:
        return
    app.env.note_reread()
    for chapter in sorted(app.env.found_docs):
        number = chapter_number(chapter)
        if number is None or not (path := RUBRICS / f"{number:02}.toml").exists():
            continue
        source[0] += f"\n\n## {gettext(words.RUBRICS_OF).format(number=number)}"
        for label, criteria in edition.rubrics(path).items():
            items = "\n".join(f"- {criterion}" for criterion in criteria)
            source[0] += f"\n\n:::{{container}} marking\n{{ref}}`{label}`\n\n{items}\n:::"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_rubrics)
