"""Join the built pages into one document, behind a title page and the contents."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from jinja2 import Template

from glmlib.teach.language import ENGLISH, language
from tools import words
from tools.chapters import ROOT
from tools.translation.edition import TAGS
from tools.website.html_to_text import plain_text
from tools.website.maths.katex import without_mathml
from tools.website.pdf.folded_code import unprinted_code
from tools.website.sphinxext.numbering import chapter_number
from tools.words import gettext

# Scripts go so that a moving figure stays a still picture.
SCREEN_ONLY = "script, summary, .headerlink, .toctree-wrapper, .live-hint"
SCREEN_ONLY += ", .exercise-stub > p, .exercise-blanks"


class Heading(NamedTuple):
    text: str
    anchor: str


class Page(NamedTuple):
    name: str
    title: Heading
    sections: list[Heading]
    html: str


Parts = list[tuple[str, list[Page]]]


def heading(tag: Tag) -> Heading:
    return Heading(plain_text(tag), str(next(iter(tag.parents))["id"]))


def localise(article: Tag, name: str) -> None:
    """Prefix each id with its page's name, and turn links between pages into links within one."""
    for tag in article.select("[id]"):
        tag["id"] = f"{name}--{tag['id']}"
    for link in article.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if not url.scheme:
            target = url.path.removesuffix(".html") or name
            link["href"] = f"#{target}--{url.fragment}" if url.fragment else f"#{target}"
    article["id"] = name


def number_stills(article: Tag, chapter: int | None) -> None:
    """Head each moving figure's caption as that of one frame. The frame's readout goes last."""
    for k, figure in enumerate(article.select("figure.glmlib-live"), 1):
        [caption] = figure.select("figcaption")
        [readout] = figure.select(".live-still")
        number = BeautifulSoup("", "html.parser").new_tag("span", attrs={"class": "caption-number"})
        name = (
            gettext(words.STILL)
            if chapter is None
            else gettext(words.NUMBERED_STILL).format(number=f"{chapter}.{k}")
        )
        number.string = f"{name} "
        caption.insert(0, number)
        caption.append(" " + gettext(words.STILL_READOUT).format(readout=readout.extract().text))


def gather_reasons(article: Tag) -> None:
    """Print the quiz's answers after its last question, where they spoil none."""
    for question in article.select(".quiz"):
        [reasons] = question.select(".dropdown")
        own_title, title = question.select(".admonition-title")
        title.string = gettext(words.REASONS_FOR).format(question=own_title.text)
        reasons["class"] = "admonition quiz-reasons"
        next(iter(question.parents)).append(reasons.extract())


def read_page(folder: Path, docname: str) -> Page:
    path = folder / f"{docname}.html"
    html = without_mathml(path.read_text("utf-8"))  # never seen, and slow to lay out
    [article] = BeautifulSoup(html, "html.parser").select("article.bd-article")
    for summary in article.select(".dropdown > details > summary"):
        summary.name, summary["class"] = "p", "admonition-title"
    for tag in [*unprinted_code(article), *article.select(SCREEN_ONLY)]:
        tag.extract()
    for link in article.select(".equation-index a[href*='#check-']"):
        link.replace_with(gettext(words.SEE_CHECK_ON_PAPER))  # the check itself is not printed
    for note in article.select("p.checks"):
        note.clear()  # it stays as the target of an equation's ✓
    for folded in article.select("details"):
        folded.unwrap()
    gather_reasons(article)
    number_stills(article, chapter_number(docname))
    localise(article, path.stem)
    article["style"] = f"page: page-{path.stem}"  # for its running head
    title, *sections = map(heading, article.select("h1, h2"))
    for latex in article.find_all("annotation"):
        latex.extract()
    return Page(path.stem, title, sections, str(article))


def read_parts(folder: Path) -> Parts:
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    parts = [
        (gettext(part["caption"]), [read_page(folder, each["file"]) for each in part["chapters"]])
        for part in toc["parts"]
    ]
    parts[0][1].insert(0, read_page(folder, toc["root"]))
    return parts


def render(parts: Parts, config: dict[str, str]) -> str:
    template = (files(__package__) / "book.html").read_text("utf-8")
    return Template(template, autoescape=True).render(
        parts=parts,
        config=config,
        language=TAGS[language()],
        contents=gettext(words.CONTENTS),
        translated_by="" if language() == ENGLISH else gettext(words.TRANSLATED_BY),
    )
