"""What a translated passage must keep of its English: formulas, numbers, links, labels, terms."""

import re
from typing import NamedTuple

from tools.translation.passages import inline_tokens, rewritten
from tools.translation.terms import term_faults
from tools.translation.typography import typography_faults

NUMBER = re.compile(r"(?:[−+](?=\d))?\d+(?:[.,]\d+)*%?")
UNITS = {"million": 1_000_000, "万": 10_000}
LARGE_NUMBER = re.compile(r"(?<![\d.,])(\d+) (million|万)")
CITATION = re.compile(r"[A-Z].* \(\d{4}[a-z]?\)")
FIELD = re.compile(r"\{\w+(?:[:!][^{}]*)?\}")
NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
# What stands for each thing that is not text. Other references print a word and then a number.
SHOWN_AS = {"math_inline": "x", "code_inline": "x", "eq": "1.1"}
SHOWN_REFERENCE = "定理 1.1"


class Parts(NamedTuple):
    shown: str  # the text as a reader sees it, with a letter for each formula
    words: str
    bold: list[str]
    kept: dict[str, set[str]]  # by kind, what a translation must have too


def parts(passage: str) -> Parts:
    kept: dict[str, set[str]] = {kind: set() for kind in ("formula", "code", "label", "link")}
    shown, words, bold = "", "", []
    before = ""
    for token in inline_tokens(passage):
        if token.type == "text":
            shown += token.content
            words += token.content
            bold += [token.content] if before == "strong_open" else []
            if before == "link_open" and CITATION.fullmatch(token.content):
                kept["link"].add(token.content)  # the build finds the reference by this text
        elif token.type == "link_open":
            kept["link"].add(str(token.attrs["href"]))
        elif token.type == "myst_role":
            kept["label"].add(f"{{{token.meta['name']}}}`{token.content}`")
            shown += SHOWN_AS.get(token.meta["name"], SHOWN_REFERENCE)
            words += " "
        elif token.type in SHOWN_AS:
            kept["code" if token.type == "code_inline" else "formula"].add(token.content)
            shown += SHOWN_AS[token.type]
            words += " "
        before = token.type
    in_full = LARGE_NUMBER.sub(lambda found: str(int(found[1]) * UNITS[found[2]]), words)
    kept["number"] = set(NUMBER.findall(in_full))
    return Parts(shown, words, bold, kept)


def passage_faults(english: str, chinese: str, may_add: bool = False) -> list[str]:
    """With ``may_add``, as in a caption that explains a figure's labels, it may say more."""
    if chinese == english:
        return []
    source, target = parts(english), parts(chinese)
    in_words = {str(n) for n, word in enumerate(NUMBER_WORDS) if word in english.lower()}
    faults = []
    for kind, wanted in source.kept.items():
        faults += [f"the {kind} {lost} is missing" for lost in sorted(wanted - target.kept[kind])]
        if not (may_add or kind == "code"):
            added = target.kept[kind] - wanted - (in_words if kind == "number" else set())
            faults += [f"the {kind} {each} is not in the English" for each in sorted(added)]
    if len(source.bold) != len(target.bold) or target.words.count("*") > source.words.count("*"):
        faults.append("its bold or emphasis differs. Keep punctuation outside the stars")
    if rewritten(chinese, lambda _: "") not in ("", chinese) and english[0].isalpha():
        faults.append("Markdown would not read it as one passage")
    if chinese.count("✓") != english.count("✓"):
        faults.append(
            "it has a ✓ too many or too few. The one that marks an answer is kept for you"
        )
    faults += term_faults(source.words, source.bold, target.words)
    return faults + typography_faults(target.shown)


def message_faults(english: str, chinese: str) -> list[str]:
    """For a program's message, which is not Markdown and has fields in braces."""
    fields, translated = set(FIELD.findall(english)), set(FIELD.findall(chinese))
    faults = [f"the field {field} is in only one of them" for field in sorted(fields ^ translated)]
    lost = set(NUMBER.findall(english)) - set(NUMBER.findall(chinese))
    faults += [f"the number {number} is missing" for number in sorted(lost)]
    if chinese != english:
        faults += term_faults(FIELD.sub("…", english), [], chinese)
    return faults
