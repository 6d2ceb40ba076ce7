"""The words of a built page, for places that cannot typeset: search snippets and bookmarks."""

import copy
import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from IPython.core.latex_symbols import latex_symbols

from tools.website.maths.katex import sources_only

SYMBOLS = latex_symbols | {r"\le": "≤", r"\ge": "≥", r"\cdot": "·", r"\times": "×", r"\pm": "±"}
SYMBOLS |= {r"\|": "‖", r"\infty": "∞", r"\ln": "ln", r"\,": " "}
SCRIPTS = {f"_{a}": b for a, b in zip("0123456789ijkt", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₜ", strict=True)} | {
    "^2": "²",
    "^*": "*",
}


def parse_page(path: Path) -> BeautifulSoup:
    """The page with each formula as its LaTeX. Typeset, they are most of its tags."""
    return BeautifulSoup(sources_only(path.read_text("utf-8")), "html.parser")


def plain_maths(latex: str) -> str:
    """A simple formula in Unicode, and any other as an ellipsis."""
    text = latex.strip()
    text = re.sub(r"\\[A-Za-z]+|\\.|[_^].", lambda m: (SYMBOLS | SCRIPTS).get(m[0], m[0]), text)
    return "…" if re.search(r"[\\_^{}]", text) else text


def plain_text(tag: Tag) -> str:
    tag = copy.copy(tag)
    for link in tag.select(".headerlink"):
        link.extract()
    for maths in tag.select(".math"):
        [source] = maths.select("annotation")
        maths.replace_with(plain_maths(source.get_text()) if maths.name == "span" else " … ")
    for block in tag.select("p, li, td, th, dt, dd"):
        block.append(" ")
    return " ".join(tag.get_text().split())
