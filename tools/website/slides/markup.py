"""Markdown and LaTeX as HTML, with the formulas typeset."""

from typing import Any

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tools.website.maths.katex import typeset
from tools.website.maths.width import width_in_em

STEP = "data-step"  # parts with the same value appear together; page.py numbers them


def _formula(latex: str, options: dict[str, Any]) -> str:
    return display(latex) if options["display_mode"] else typeset(latex, display=False)


MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable(["table", "smartquotes"]).use(dollarmath_plugin, renderer=_formula)


def display(latex: str, number: str = "") -> str:
    """slides.css shrinks the formula to its width in ems."""
    html = typeset(latex, display=True)
    tag = f'<span class="number">{number}</span>' if number else ""
    return f'<div class="equation" style="--ems:{width_in_em(html):.2f}">{html}{tag}</div>'


def in_steps(equation: str) -> str:
    """Let a derivation appear row by row, or if it has one row, link by link."""
    soup = BeautifulSoup(equation, "html.parser")
    [drawn] = soup.select(".katex-html")
    columns = drawn.select(":scope > .base > .mord > .mtable > span > span > span > .vlist")
    for column in columns:
        for step, row in enumerate(column.find_all(recursive=False)):
            row[STEP] = str(step)
    bases = drawn.select(":scope > .base")
    if not columns and not drawn.select(":scope > .base > .mspace[style='margin-right:2em;']"):
        relations = 0
        for base in bases:
            base[STEP] = str(max(0, relations - 1))
            relations += _ends_with_relation(base)
    return str(soup)


def _ends_with_relation(base: Tag) -> bool:
    return base.select_one(":scope > .mrel") is not None
