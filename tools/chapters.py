"""Where the chapters and the built book are."""

from argparse import ArgumentTypeError
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = sorted(ROOT.glob("book/[0-9][0-9]-*.ipynb"))
WELCOME = ROOT / "book" / "index.ipynb"
HTML = ROOT / "_build" / "html"
PDF = HTML / "glmlib.pdf"
SLIDES = HTML / "slides"
DECK_SOURCES = ROOT / "slides"
RUBRICS = ROOT / "tools" / "teachers" / "rubrics"
RUNTIME = HTML / "python"


class ChapterError(ValueError):
    """A chapter breaks a rule of docs/writing.md. The message says what to change."""


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def chapter_path(number: str) -> Path:
    """The notebook of the chapter that a command line names."""
    for path in CHAPTERS:
        if path.name[:2] == number.zfill(2):
            return path
    raise ArgumentTypeError(f"{number!r} is not a chapter: they are 0 to {len(CHAPTERS) - 1}")
