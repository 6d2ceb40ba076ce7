"""The names that lead straight to an entry: the glossary's terms, and those of the API.

So a term finds its section whatever else mentions it, and Chinese needs no spaces. They are not
Pagefind's filters, since it counts every value of every filter in each search.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from docutils import nodes

from glmlib.teach.language import ENGLISH, language
from tools.website.search.entries import text_of

CHINESE = re.compile(r"[\u4e00-\u9fff]+")
OTHER_NAMES = tomllib.loads(Path(__file__).with_name("other_names.toml").read_text("utf-8"))
FEWEST_INITIALS = 3  # two letters could stand for too many things


class Term(NamedTuple):
    english: str
    chinese: str
    url: str  # of the section that teaches it


def key(text: str) -> str:
    """A name without its case, punctuation, possessive or plural, as search.js reduces a query."""
    return re.sub(r"['’]s\b|[\W_]", "", text.lower()).removesuffix("s")


def terms(glossary: nodes.document) -> Iterator[Term]:
    for body in glossary.findall(nodes.tbody):
        for row in body.findall(nodes.row):
            english, chinese, _, place = row.children
            # A term has no link if _toc.yml leaves its chapter out.
            if link := place.next_node(nodes.reference):
                yield Term(text_of(english), text_of(chinese), f"book/{link.get('refuri', '')}")


def english_names(term: str) -> list[str]:
    """The term, its initials and its other names. "Rectified linear unit (ReLU)" is two names."""
    names = [name.strip() for name in re.split(r"[()]", term) if name.strip()]
    initials = "".join(word[0] for word in re.split(r"[\s\-–]+", names[0]))
    others = OTHER_NAMES.get(names[0], [])
    return [*names, *others, *[initials] * (len(initials) >= FEWEST_INITIALS)]


def chinese_names(term: Term) -> list[str]:
    """The name that the book uses, then those in brackets, then those that other books use."""
    names = [name.strip() for name in re.split(r"[()（）、]", term.chinese) if name.strip()]
    return [*names, *OTHER_NAMES.get(names[0], [])] if names else []


def usual_chinese_names(glossary: list[Term]) -> dict[str, str]:
    """For each Chinese name, the one that the book uses. A term's own name is never replaced."""
    lists = list(filter(None, map(chinese_names, glossary)))
    usual = {name: names[0] for names in lists for name in names}
    usual |= {names[0]: names[0] for names in lists}
    return {name: own for name, own in usual.items() if CHINESE.fullmatch(name)}


def api_names(name: str) -> list[str]:
    """For glmlib.SVM.fit: that, SVM.fit and fit."""
    parts = name.split(".")
    return [key(".".join(parts[first:])) for first in range(len(parts))]


def glossary_keys(glossary: list[Term]) -> dict[str, dict[str, list[str]]]:
    """By address, the keys of the terms that it teaches.

    The English edition has no Chinese text to search, so there each piece of a name is a key too.
    """
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    placed: set[str] = set()
    for term in sorted(glossary, key=lambda term: len(term.chinese)):
        english, chinese, url = term
        names = [english, *english_names(english), chinese, *chinese_names(term)]
        found[url]["term"] += filter(None, map(key, names))
        for word in CHINESE.findall(chinese) if language() == ENGLISH else []:
            pieces = {word[a:b] for a, b in combinations(range(len(word) + 1), 2)}
            found[url]["piece"] += pieces
            found[url]["term"] += pieces - placed  # a piece leads first to its shortest name
            placed |= pieces
    return found
