"""Find the passages of a Markdown text: its paragraphs, headings, titles and table cells.

Code, displays and the marks that give the text its structure are in no passage.
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from markdown_it.token import Token

from tools.notebooks import myst

type Render = Callable[[str], str]

BUILT_ONLY_MARK = re.compile(r"^(<!-- when built|-->)$", re.MULTILINE)
OPTION = re.compile(r":[\w-]+:( |$)")
TAKES_A_LABEL = ("solution", "restate", "container")  # where other boxes have a title
DIV_TEXT = re.compile(r"<div[^>]*>(.*)</div>")
# The tools read these: a slide's minutes, a quiz's marks and an exercise's grade.
MARKS = re.compile(r"(?:\d+ min\b(?!:)\.?\s*|[✓✗] )?(.*?)(?: ✓| · \w+)?", re.DOTALL)
WORD = re.compile(r"[A-Za-z]{2}")


class Piece(NamedTuple):
    line: int  # on which it starts
    text: str  # as the parser gives it, without the margin of a list or a quotation


def rewritten(text: str, render: Render) -> str:
    """The text, with ``render`` applied to each passage. A passage comes as one line."""
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    parts = []
    done = 0
    for line, piece in _pieces(BUILT_ONLY_MARK.sub("", text), first_line=0):
        first, *rest = [each.strip() for each in _without_marks(piece).split("\n")]
        start = text.index(first, max(done, line_starts[line]))
        end = start + len(first)
        for each in rest:
            end = text.index(each, end) + len(each)
        english = " ".join([first, *rest])
        new = render(english) if has_words(english) else english
        parts += [text[done:start], text[start:end] if new == english else new]
        done = end
    return "".join([*parts, text[done:]])


def inline_tokens(passage: str) -> list[Token]:
    return myst.PARSER.parseInline(passage)[0].children or []


def has_words(passage: str) -> bool:
    return any(t.type == "text" and WORD.search(t.content) for t in inline_tokens(passage))


def _without_marks(piece: str) -> str:
    return match[1] if (match := MARKS.fullmatch(piece)) else piece


def _pieces(text: str, first_line: int) -> Iterator[Piece]:
    is_row = False
    for token in myst.PARSER.parse(text):
        is_row = token.type == "tr_open" or (is_row and token.type != "tr_close")
        line = first_line + (token.map[0] if token.map else 0)
        opening = myst.DIRECTIVE_OPENING.fullmatch(token.info.strip())
        if token.type == "inline":
            yield Piece(line, token.content.replace("|", r"\|") if is_row else token.content)
        elif token.type == "html_block" and (div := DIV_TEXT.match(token.content)):
            yield Piece(line, div[1])
        elif token.type == "colon_fence" and opening:
            if opening["kind"] not in TAKES_A_LABEL:
                yield Piece(line, opening["title"])
            body = ["" if OPTION.match(each) else each for each in token.content.split("\n")]
            yield from _pieces("\n".join(body), line + 1)
