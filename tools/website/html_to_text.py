"""The words of a built page, for places that cannot typeset: the PDF's bookmarks and contents."""

import copy
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from tools.website.maths.katex import sources_only
from tools.website.plain_maths import plain_maths


def parse_page(path: Path) -> BeautifulSoup:
    """The page with each formula as its LaTeX. Typeset, they are most of its tags."""
    return BeautifulSoup(sources_only(path.read_text("utf-8")), "html.parser")


def plain_text(tag: Tag) -> str:
    tag = copy.copy(tag)
    for link in tag.select(".headerlink"):
        link.extract()
    for maths in tag.select(".math"):
        [source] = maths.select("annotation")
        maths.replace_with(plain_maths(source.get_text()))
    for block in tag.select("p, li, td, th, dt, dd"):
        block.append(" ")
    return " ".join(tag.get_text().split())
