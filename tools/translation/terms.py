"""Hold a translation to the glossary's Chinese names."""

import re
import tomllib
from functools import cache
from typing import NamedTuple

from tools.chapters import ROOT
from tools.translation.catalogues import FOLDER

GLOSSARY = ROOT / "book" / "glossary.md"
ROW = re.compile(r"^\| (.+?) \| (.+?) \| .* \| \[.*\|$", re.MULTILINE)
IN_BRACKETS = re.compile(r"\s*[(（].*?[)）]")
# A sentence may leave out the general noun that ends a name.
GENERAL_NOUN = re.compile(r"(?<=..)(函数|算法|法|模型|估计|条件|项|矩阵|问题|分布)$")


class Term(NamedTuple):
    english: str
    pattern: re.Pattern[str]
    names: list[str]  # one of these must be used


@cache
def rules() -> dict:
    return tomllib.loads((FOLDER / "terms.toml").read_text("utf-8"))


@cache
def terms() -> list[Term]:
    """The longest first, so that "standard error" is found before "error"."""
    found = []
    for english, chinese in ROW.findall(GLOSSARY.read_text("utf-8")):
        english = IN_BRACKETS.sub("", english)
        short = GENERAL_NOUN.sub("", IN_BRACKETS.sub("", chinese)).strip()
        pattern = re.compile(rf"(?<![\w-]){re.escape(english)}s?(?![\w-])", re.IGNORECASE)
        found.append(Term(english, pattern, [short, *rules()["also"].get(english, [])]))
    return sorted(found, key=lambda term: -len(term.english))


def term_faults(english: str, bold: list[str], chinese: str) -> list[str]:
    """The texts are plain words. ``bold`` has those that the English sets in bold."""
    faults = []
    for term in terms():
        english, count = term.pattern.subn("…", english)
        is_term = term.english not in rules()["everyday"] or any(map(term.pattern.fullmatch, bold))
        if count and is_term and not any(name.lower() in chinese.lower() for name in term.names):
            faults.append(f"the term “{term.english}” is {' or '.join(term.names)}")
    outside_brackets = IN_BRACKETS.sub("", chinese)
    for other, ours in rules()["instead"].items():
        if re.search(other, outside_brackets):
            faults.append(f"write {ours}, and not {other}")
    return faults
