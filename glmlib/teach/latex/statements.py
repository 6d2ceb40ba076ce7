"""What the lines of a display claim, and under which conditions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glmlib.teach.language import gettext
from glmlib.teach.latex.marks import INDEX, VALUE
from glmlib.teach.latex.refusal import Refused, ambiguous
from glmlib.teach.latex.tokens import NUMBER, ORDERS, depths, gap, spell

COMMA = ","
AND = "and"
WITH = "with"
IF = "if"
FOR = "for"
THEN = r"\Rightarrow"
OR = r"\lor"
IFF = r"\iff"
LINKING = (
    "and|but|so|hence|thus|therefore|since|because|where|with|that is|i.e|which gives|giving"
    "|in particular|likewise|also|subject to|s.t|such that"
)
LOGICAL = "mod|if|when|unless|except|only|for|not|false"
REMARK = rf"\((?!.*\b({LOGICAL})\b)[^$=<>\\]*\)"
# What the words in a `\text` do. Any others could change the claim, so they are refused.
WORDS = {
    AND: "and",
    WITH: "with|such that",
    FOR: rf",? ?(({LINKING}),? )*for( all| every| each| any)?",
    IF: rf",? ?(({LINKING}),? )*(if|when|whenever|provided( that)?)",
    THEN: ",? ?(then|implies)",
    OR: ",? ?or",
    IFF: "iff|if and only if|exactly when",
    COMMA: rf"(,? ?({LINKING}))*,?|{REMARK}",
}
SUBJECT_TO = (r"\text{subject", r"\text{s.t")
SYMBOL = re.compile(rf"[{INDEX}{VALUE}]\S+|\\?[A-Za-z]+")
PUNCTUATION = {",": COMMA, ".": COMMA, ";": COMMA, ":": THEN, THEN: THEN}


class Statement(NamedTuple):
    """A claim, the conditions under which it is made, and the symbols that it is made for."""

    claim: list[str]
    conditions: list[list[str]]
    for_all: list[str]


class Piece(NamedTuple):
    link: str  # what stands before it
    tokens: list[str]


def statements(lines: list[list[str]]) -> list[Statement]:
    found: list[Statement] = []
    heading = Statement([], [], [])  # from a line such as "for all i", which serves those below
    for line in lines:
        steps = _steps(list(_pieces(_with_ranges(line))))
        opening, claims = _claims(steps[0], heading)
        if steps[1:]:
            found += _implied(opening, claims, steps[1:])
        elif claims:
            found += claims
        elif not (found and opening.conditions) or line[0].startswith(SUBJECT_TO):
            heading = opening
        elif line is lines[-1]:
            found[-1].conditions.extend(opening.conditions)
        else:
            raise ambiguous("a condition on a line of its own", "Put it beside its claim")
    return found


def _implied(
    opening: Statement, premises: list[Statement], steps: list[list[Piece]]
) -> Iterator[Statement]:
    """In A ⇒ B ⇒ C, B is claimed wherever A holds, and C wherever B does."""
    known = opening.conditions
    for step in steps:
        if any(premise.conditions != known for premise in premises):
            raise ambiguous("a condition inside a condition", "Give each claim its own line")
        known = opening.conditions + [premise.claim for premise in premises]
        premises = _claims(step, opening._replace(conditions=known))[1]
        if not premises:
            raise Refused("a condition leads to nothing. Write the claim after it")
        if premises[1:] and step is not steps[-1]:
            raise ambiguous("a line with several conditions", "Give each claim its own line")
        yield from premises


def _with_ranges(line: list[str]) -> list[str]:
    """`i = 1, \\dots, N` as the condition that i is in a set."""
    outer = "".join(_role(token) if not depth else "x" for depth, token in depths(line))
    line = list(line)
    for found in reversed([*re.finditer(r"i=([^,=w]+,){1,2}…,[^,=w]+|(?<=w)i=x(,x)+$", outer)]):
        start, end = found.span()
        word = [] if outer[:start].endswith("w") else [r"\text{for}"]
        line[start:end] = [*word, line[start], r"\in", r"\{", *line[start + 2 : end], r"\}"]
    return line


def _role(token: str) -> str:
    if token.startswith(r"\text"):
        return "w"
    if token.startswith(INDEX):
        return "i"
    return "," if token in PUNCTUATION else {"=": "=", r"\cdots": "…"}.get(token, "x")


def _pieces(line: list[str]) -> Iterator[Piece]:
    """The runs of mathematics between the punctuation and the words."""
    piece = Piece(COMMA, [])
    links = ["" if depth else PUNCTUATION.get(t) or _meaning(t) for depth, t in depths(line)]
    if OR in links and (AND in links or IFF in links):
        raise ambiguous("“or” beside another connective", "Give each claim its own line")
    for link, token in zip(links, line, strict=True):
        if link == AND and IFF in (*links, *line):
            piece.tokens.append(r"\text{and}")
        elif link in ("", OR, IFF):
            piece.tokens.append(link or token)
        elif piece.tokens or link not in (COMMA, AND, WITH):  # ", and" is only a comma
            yield piece
            piece = Piece(link, [])
    if piece.link in (IF, FOR) and not piece.tokens:
        raise Refused(f"the word “{piece.link}” leads to nothing. Write its condition")
    yield piece


def _meaning(token: str) -> str:
    if not token.startswith(r"\text{"):
        return ""
    words = token.removeprefix(r"\text{").removesuffix("}").replace("~", " ")
    for meaning, pattern in WORDS.items():
        if re.fullmatch(pattern, words.lower().strip(" :")):
            return meaning
    raise Refused(
        gettext("the words `{words}` may change the claim").format(words=spell([token])),
        r". Bind them if they name a value, put any mathematics outside the `\text`, and write a "
        r"remark as `\text{(a remark)}`",
    )


def _steps(pieces: list[Piece]) -> list[list[Piece]]:
    """The parts of a line on each side of its implications."""
    steps: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.link == THEN:
            steps.append([])
        if piece.tokens:
            steps[-1].append(piece)
    return steps


def _claims(pieces: list[Piece], heading: Statement) -> tuple[Statement, list[Statement]]:
    """The conditions that open a step, and its claims. A later condition serves the last claim."""
    opening = Statement([], list(heading.conditions), list(heading.for_all))
    claims: list[Statement] = []
    kind = ""
    for before, (link, tokens) in zip([None, *pieces], pieces, strict=False):
        owner = claims[-1] if claims else opening
        kind = link if link in (IF, FOR) else kind if _goes_on(kind, before, link, tokens) else ""
        if kind == FOR and len(tokens) == 1:
            if not SYMBOL.fullmatch(tokens[0]):
                raise Refused(
                    gettext("“for all” needs a symbol or a condition after it. Write one")
                )
            owner.for_all.append(tokens[0])
        elif kind:
            owner.conditions.append(tokens)
        else:
            if link == COMMA and claims:
                _refuse_shared_bounds(claims[-1].claim, tokens)
            claims.append(Statement(tokens, list(opening.conditions), list(opening.for_all)))
    return opening, claims


def _goes_on(kind: str, before: Piece | None, link: str, tokens: list[str]) -> bool:
    """Whether a piece adds to the condition before it. If in doubt it is a claim, and is tested."""
    if kind == FOR and link != WITH:  # as in "for all i, j ∈ M" or "for all x and z"
        follows_symbol = before is not None and len(before.tokens) == 1
        is_index_in_set = tokens[0].startswith(INDEX) and tokens[1:2] == [r"\in"]
        return follows_symbol and (len(tokens) == 1 or is_index_in_set)
    return link in (AND, WITH)


def _refuse_shared_bounds(first: list[str], second: list[str]) -> None:
    are_bounds = len(first) == len(second) == 3 and {first[1], second[1]} <= ORDERS
    if are_bounds and NUMBER.fullmatch(first[0]) and not gap(second[0]):
        raise ambiguous(r"a pair of bounds like `0 \le a, b \le 1`", "Bound each symbol alone")
