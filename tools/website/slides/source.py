"""Cut a deck's Markdown into lectures and slides, each with its minutes and its notes."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tools.notebooks.myst import PARSER

MINUTES = re.compile(r"(\d+) min\b\.?\s*")


class DeckError(ValueError):
    """A deck breaks a rule of docs/slides.md. The message says where, and what to change."""


@dataclass
class Slide:
    line: int  # of its heading, counted from 1
    title: str
    opens_lecture: bool
    blocks: list[str]  # the Markdown of each paragraph or list
    minutes: int
    notes: str


def slides(text: str) -> list[Slide]:
    lines = text.splitlines()
    tokens = [token for token in PARSER.parse(text) if token.level == 0 and token.map]
    if not tokens or tokens[0].tag != "h1":
        raise DeckError("line 1: a deck starts with the lecture's title, after one `#`.")
    starts = [k for k, token in enumerate(tokens) if token.tag in ("h1", "h2")]
    found = []
    for start, end in pairwise([*starts, len(tokens)]):
        heading, *blocks = ["\n".join(lines[slice(*t.map or [])]) for t in tokens[start:end]]
        line = (tokens[start].map or [0])[0] + 1
        notes = re.sub(r"^> ?", "", blocks.pop(), flags=re.M) if blocks[-1:] else ""
        timing = MINUTES.match(notes)
        if not timing or tokens[end - 1].tag != "blockquote":
            raise DeckError(f"line {line}: end the slide with its notes, as in `> 3 min. Ask…`.")
        title = heading.lstrip("#").strip()
        notes = notes[timing.end() :]
        opens_lecture = tokens[start].tag == "h1"
        found.append(Slide(line, title, opens_lecture, blocks, int(timing[1]), notes))
    return found


def lectures(deck: list[Slide]) -> list[list[Slide]]:
    starts = [k for k, slide in enumerate(deck) if slide.opens_lecture]
    return [deck[start:end] for start, end in pairwise([*starts, len(deck)])]
