"""LaTeX as a list of tokens, in one spelling, so that a harmless rewrite changes nothing."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

from glmlib.teach.language import gettext
from glmlib.teach.latex.refusal import Refused, ambiguous
from glmlib.teach.latex.spelling import ARGUMENTS, respell

MOST_CHARACTERS = 5000
MOST_NESTED = 15  # braces inside braces
NO_GAP, THIN_GAP, WIDE_GAP = range(3)

TOKEN = re.compile(r"\\(?:text|operatorname|mathrm|begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|\S", re.S)
GAPS = {
    THIN_GAP: re.compile(r"\\[,;:>\s]|~"),
    WIDE_GAP: re.compile(r"\\q?quad"),
}
SIZE = re.compile(r"\\(?:[bB]igg?[lrm]?|left|right|middle)")
SIDED_BARS = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
SCRIPTS = ("_", "^")
NUMBER = re.compile(r"\d+(\.\d+)?|\.\d+")
OPENERS = ("(", "[", "{", r"\{", r"\begin", r"\langle", r"\lfloor", r"\lceil", r"\lvert", r"\lVert")
CLOSERS = (")", "]", "}", r"\}", r"\end", r"\rangle", r"\rfloor", r"\rceil", r"\rvert", r"\rVert")
ORDERS = {"<", ">", r"\le", r"\ge"}
RELATIONS = ORDERS | {"=", r"\ne", r"\approx", r"\to", r"\in", r"\notin", r"\succeq", r"\succ"}


class Token(str):
    """A token, with the space that is printed before it, and for a bar, the side that it is on."""

    gap = NO_GAP
    side = ""


def gap(token: str) -> int:
    return getattr(token, "gap", NO_GAP)


def spaced(text: str, width: int) -> Token:
    token = Token(text)
    token.gap = width
    return token


def tokenise(latex: str) -> list[str]:
    """The tokens, with no comments, every argument in braces, and each number whole."""
    if len(latex) > MOST_CHARACTERS:
        text = gettext("it is longer than {most} characters")
        raise Refused(text.format(most=MOST_CHARACTERS), ". Split it in two")
    return list(_tokenised(latex))


@lru_cache(maxsize=4096)
def _tokenised(latex: str) -> tuple[str, ...]:
    text = respell(latex)
    _check_braces(TOKEN.findall(text))
    return tuple(_whole_numbers(_group(deque(_visible(text)))))


def _check_braces(tokens: list[str]) -> None:
    depth = 0
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if depth < 0:
            raise Refused(gettext("a `}` closes nothing. Delete it, or add its `{`"))
        if depth > MOST_NESTED:
            text = gettext("its braces are more than {most} deep")
            raise Refused(text.format(most=MOST_NESTED), ". Split it in two")
    if depth:
        raise Refused(gettext("a `{` is never closed. Add its `}`"))


def _visible(text: str) -> Iterator[str]:
    """Spaces and sizes are no tokens: each is noted on the token that follows it."""
    width, size = NO_GAP, ""
    for raw in TOKEN.findall(text):
        if widths := [width for width, pattern in GAPS.items() if pattern.fullmatch(raw)]:
            width = max(width, *widths)
        elif SIZE.fullmatch(raw):
            size = raw
        elif size and raw == ".":  # an invisible bracket
            size = ""
        else:
            words = re.sub(r"\{\s*(.*?)[\s,.]*\}", r"{\1}", raw, flags=re.S)
            token = spaced(SIDED_BARS.get(raw) or re.sub(r"\s+", "~", words), width)
            token.side = raw[1] if raw in SIDED_BARS else _side(size)
            yield token
            width, size = NO_GAP, ""


def _side(size: str) -> str:
    if size in (r"\left", r"\right"):
        return size[1]
    return size[-1] if size.endswith(("gl", "gr")) else ""


def _group(tokens: deque[str]) -> list[str]:
    """The tokens up to the brace that closes the current group."""
    items: list[list[str]] = []
    while tokens and (token := tokens.popleft()) != "}":
        if token == "{":
            inside = _group(tokens)
            before = items[-1][-1] if items and items[-1] else "("
            if is_sum(inside) and not _is_enclosed(before, tokens[0] if tokens else ")"):
                what = gettext("`{group}`, whose braces are not printed,")
                raise ambiguous(
                    what.format(group=f"{{{spell(inside)}}}"), gettext("Use ( ) instead")
                )
            items.append(_unbraced(token, inside))
            continue
        item = _item(token, tokens)
        scripts = [earlier[0] for earlier in items[-2:] if earlier and earlier[0] in SCRIPTS]
        follows_script = bool(items and items[-1]) and items[-1][0] in SCRIPTS
        if follows_script and token in scripts:
            what = gettext("a second `{script}` on one symbol").format(script=token)
            raise ambiguous(what, gettext("Add brackets, as in `(a^2)^3`"))
        is_late_subscript = follows_script and token == "_"  # subscripts come first
        items.insert(len(items) - is_late_subscript, item)
    return [token for item in items for token in item]


def _is_enclosed(before: str, after: str) -> bool:
    edges = RELATIONS | {"|", r"\|", ",", "&"}
    opens = before in edges or before.startswith(OPENERS)
    return opens and (after in edges or after.startswith(CLOSERS))


def _unbraced(brace: str, inside: list[str]) -> list[str]:
    """Braces that hold no argument are not printed, so they group nothing."""
    if inside and gap(brace):
        return [spaced(inside[0], gap(brace)), *inside[1:]]
    return inside


def _item(token: str, rest: deque[str]) -> list[str]:
    """The token with its arguments."""
    item = [token]
    if token == r"\sqrt" and rest and rest[0] == "[" and "]" in rest:
        degree = deque(rest.popleft() for _ in range(rest.index("]") + 1))
        item += _group(degree)
    arguments = [_argument(token, rest) for _ in range(ARGUMENTS.get(token, 0))]
    if token == r"\boxed":
        return arguments[0]
    if token == r"\substack":
        return ["," if each == "\\\\" else each for each in arguments[0]]
    if token in (r"\overset", r"\stackrel") and "".join(arguments[1]) in RELATIONS:
        return arguments[1]  # without the remark above it
    if token == r"\underset":
        return [*arguments[1], "_", "{", *arguments[0], "}"]
    return item + [each for argument in arguments for each in ("{", *argument, "}")]


def _argument(command: str, rest: deque[str]) -> list[str]:
    if not rest or rest[0] == "}":
        text = gettext("`{name}` lacks an argument. Write `{name}{{…}}`")
        raise Refused(text.format(name=command))
    first = rest.popleft()
    if first in ("(", "-", "+") and command == "^" and rest and rest[0].isalnum():
        text = gettext("only the `{first}` is raised. Put the whole power in braces: `^{{…}}`")
        raise Refused(text.format(first=first))
    return _group(rest) if first == "{" else _item(first, rest)


def _whole_numbers(tokens: list[str]) -> list[str]:
    joined: list[str] = []
    for token, after in zip(tokens, [*tokens[1:], ""], strict=False):
        before = joined[-1] if joined else ""
        is_point = token == "." and after.isdigit() and not gap(after) and before.isdigit()
        is_digit = token.isdigit() and bool(re.fullmatch(r"\d*\.?\d*", before)) and bool(before)
        if (is_point or is_digit) and not gap(token):
            joined[-1] = spaced(before + token, gap(before))
        elif is_digit and gap(token) == THIN_GAP:
            what = gettext(r"`{first}\,{second}`").format(first=before, second=token)
            raise ambiguous(what, gettext(r"Write `\cdot` between two numbers"))
        else:
            joined.append(token)
    return joined


def depths(tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each token, after the number of brackets round it."""
    depth = 0
    for token in tokens:
        depth -= token.startswith(CLOSERS)
        yield depth, token
        depth += token.startswith(OPENERS)


def closing(tokens: Sequence[str], opener: int) -> int:
    """The place of the brace that closes the one at this place."""
    depth = 0
    for place in range(opener, len(tokens)):
        depth += (tokens[place] == "{") - (tokens[place] == "}")
        if not depth:
            return place
    raise Refused(gettext("a `{` is never closed. Add its `}`"))


def split(tokens: Sequence[str], separator: str) -> list[list[str]]:
    """The parts between the separators that are in no bracket."""
    parts: list[list[str]] = [[]]
    for depth, token in depths(tokens):
        if token == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def has_relation(tokens: Sequence[str]) -> bool:
    return any(token in RELATIONS and not depth for depth, token in depths(tokens))


def is_sum(tokens: Sequence[str]) -> bool:
    """Whether a plus or a minus parts the tokens into terms."""
    return any(token in ("+", "-") and not depth for depth, token in [*depths(tokens)][1:])


def spell(tokens: Sequence[str]) -> str:
    """LaTeX for these tokens, to quote in a message."""
    text = re.sub(r" ?([_^]) ", r"\1", " ".join(tokens)).replace("~", " ")
    text = re.sub(r" (?=[{})\],'])|(?<=[\w}']) (?=\()", "", re.sub(r"(?<=[{(\[]) ", "", text))
    return re.sub(r"(?<=[_^])\{(\w)\}", r"\1", text)
