"""A deck as one HTML page."""

import re
from html import escape
from importlib.resources import files
from itertools import count

from bs4 import BeautifulSoup, Tag
from jinja2 import Template

from glmlib.teach.language import language
from tools import words
from tools.notebooks import myst
from tools.notebooks.quiz import RIGHT, Option, Question
from tools.translation.edition import TAGS
from tools.website.maths.katex import FormulaError
from tools.website.slides import source
from tools.website.slides.chapter import Chapter, Item, MovingFigure, Picture
from tools.website.slides.markup import MARKDOWN, STEP, display, in_steps
from tools.website.slides.source import DeckError, Slide
from tools.words import gettext

INCLUSION = re.compile(r"!\[\]\(([\w-]+)\)")
OPTION = re.compile(r"^\d\. (.+?)( ✓)?$", re.MULTILINE)
SECTION_LINK = re.compile(r"\[([^\[\]]*)\]\(#[\w-]*\)")
# A slide ends its own sentence, where the chapter's may go on.
LAST_MARK = re.compile(r"[,.;](?=\s*(\\end\{\w+\}\s*)*\Z)")


def render(text: str, chapter: Chapter) -> str:
    deck = source.slides(text)
    sections = []
    for number, lecture in enumerate(source.lectures(deck)):
        if number:
            stop = f'<div class="page"><h2>{gettext(words.STOP_HERE)}</h2></div>'
            sections.append(f'<section class="opening">{stop}</section>')
        minute = 0
        for slide in lecture:
            try:
                sections.append(_section(slide, chapter, minute))
            except (DeckError, FormulaError) as error:
                raise DeckError(f"line {slide.line}: {error}") from None
            minute += slide.minutes
    template = (files(__package__) / "deck.html").read_text("utf-8")
    fields = {"title": deck[0].title, "sections": sections, "language": TAGS[language()]}
    return Template(template, autoescape=True).render(fields)


def _section(slide: Slide, chapter: Chapter, minute: int) -> str:
    title = MARKDOWN.renderInline(slide.title)
    length = gettext(words.MINUTES).format(minutes=slide.minutes)
    notes = [gettext(words.FROM_MINUTE).format(minute=minute), length + slide.notes]
    blocks = []
    for block in slide.blocks:
        item = _included(block, chapter) or _own_vote(block)
        if isinstance(item, Question):
            notes += [f"{k}. {_reason(each)}" for k, each in enumerate(item.options, 1)]
        blocks.append(_html(item, chapter) if item else _prose(block))
    if slide.opens_lecture:
        name = gettext(words.CHAPTER_LINK).format(number=chapter.number)
        link = f'<p><a href="../book/{chapter.name}.html">{name}</a></p>'
        body = f"<h1>{title}</h1>{''.join(blocks)}{link}"
    else:
        body = f"<h2>{title}</h2>{_one_at_a_time(blocks)}"
    aside = MARKDOWN.render("\n\n".join(notes))
    kind = "opening" if slide.opens_lecture else "idea"
    start = f'<section class="{kind}" data-timing="{60 * slide.minutes}">'
    return f'{start}<div class="page">{body}</div><aside class="notes">{aside}</aside></section>'


def _included(block: str, chapter: Chapter) -> Item | None:
    if "![" not in block:
        return None
    if not (inclusion := INCLUSION.fullmatch(block.strip())):
        raise DeckError("write `![](label)` alone, with a blank line above and below it.")
    if inclusion[1] not in chapter.items:
        raise DeckError(f"chapter {chapter.number} has nothing labelled {inclusion[1]}.")
    return chapter.items[inclusion[1]]


def _own_vote(block: str) -> Question | None:
    """A numbered list in which one item ends with a ✓."""
    options = [Option(text, bool(tick), "") for text, tick in OPTION.findall(block)]
    return Question("", "", options) if any(each.is_right for each in options) else None


def _reason(option: Option) -> str:
    return (f"{RIGHT} " if option.is_right else "") + SECTION_LINK.sub(r"\1", option.reason)


def _prose(block: str) -> str:
    if any(isinstance(each, myst.Display) for each in myst.blocks(block)):
        raise DeckError("take a displayed equation from the chapter, with `![](eq-…)`.")
    soup = BeautifulSoup(MARKDOWN.render(block), "html.parser")
    for step, item in enumerate(soup.select(":is(ul, ol) > li")):
        item[STEP] = str(step)
    return str(soup)


def _html(item: Item, chapter: Chapter) -> str:
    match item:
        case Picture(png, alt):
            return f'<img class="figure" src="data:image/png;base64,{png}" alt="{escape(alt)}">'
        case MovingFigure(html):
            return html
        case Question(_, text, options):
            items = [
                f'<li class="{"right" if is_right else ""}">{MARKDOWN.renderInline(option)}</li>'
                for option, is_right, _ in options
            ]
            return f'<div class="vote">{MARKDOWN.render(text)}<ol>{"".join(items)}</ol></div>'
        case myst.Display(latex=latex, label=label):
            return in_steps(display(LAST_MARK.sub("", latex), chapter.converter.names[label]))
        case _:
            body = chapter.converter.convert(item.body)
            body = re.sub(r"\n *\\tag\{.*", "", SECTION_LINK.sub(r"\1", body))
            return f'<div class="box">{MARKDOWN.render(body)}</div>'


def _one_at_a_time(blocks: list[str]) -> str:
    """Each click shows the next block, row or item. A vote comes whole, and then its answer."""
    clicks = count(1)
    shown = []
    for place, block in enumerate(blocks):
        soup = BeautifulSoup(f'<div class="block">{block}</div>', "html.parser")
        parts: dict[str, list[Tag]] = {}
        if place and not soup.select(".vote"):
            parts["0"] = list(soup.select(".block"))
        for part in soup.select(f"[{STEP}]"):
            if (step := str(part.attrs.pop(STEP))) != "0":
                parts.setdefault(step, []).append(part)
        for answer in soup.select(".right"):
            answer["class"] = "right custom"  # reveal.js leaves such a fragment visible
            parts["answer"] = [answer]
        for together in parts.values():
            click = str(next(clicks))
            for part in together:
                part["class"] = " ".join([*part.get_attribute_list("class"), "fragment"])
                part["data-fragment-index"] = click
        shown.append(str(soup))
    return "".join(shown)
