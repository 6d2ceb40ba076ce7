"""From tokens and the symbols' meanings to a syntax tree for each claim of a display."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, UnexpectedInput

from glmlib.teach.latex import marks
from glmlib.teach.latex.advice import advice, unbound_symbol
from glmlib.teach.latex.bars import pair_bars
from glmlib.teach.latex.binding import Binder, Node
from glmlib.teach.latex.indices import Indices
from glmlib.teach.latex.lines import lines
from glmlib.teach.latex.lookalikes import refuse_lookalikes
from glmlib.teach.latex.products import grouped
from glmlib.teach.latex.refusal import Refused, Unbound
from glmlib.teach.latex.statements import Statement, statements
from glmlib.teach.latex.symbols import Match, Mean, matches
from glmlib.teach.latex.tokens import RELATIONS, closing, depths, gap, spaced, spell

BUILT_IN: dict[tuple[str, ...], str] = {
    (r"\mathbf", "{", "1", "}"): marks.INDICATOR,
    (r"\mathbb", "{", "1", "}"): marks.INDICATOR,
    (r"\mathbb", "{", "I", "}"): marks.INDICATOR,
    (r"\mathbb", "{", "R", "}"): marks.REALS,
}


class Claim(NamedTuple):
    """A statement as syntax trees, with the LaTeX of each of its sides and relations."""

    tree: Node
    conditions: list[Node]
    free: list[str]
    text: str
    parts: list[str]


class Reading:
    """A display, with each bound fragment replaced by a mark that the grammar knows."""

    def __init__(
        self, tokens: list[str], symbols: Mapping[str, Any], indices: Mapping[str, Any]
    ) -> None:
        self.symbols = symbols
        self.declared = indices
        self.undeclared: set[str] = set()
        self.bound: list[Match] = []
        marked = self._marked(tokens)
        self.undeclared = set(_summed_letters(marked))
        if self.undeclared:
            self.bound = []
            marked = self._marked(tokens)
        refuse_lookalikes(marked, self.bound)
        self.indices = Indices({**indices, **dict.fromkeys(self.undeclared)}, self.bound)
        self.binder = Binder(self.bound, self.indices)
        self.claims = [self._claim(each) for each in statements(lines(pair_bars(marked)))]

    def _marked(self, tokens: list[str]) -> list[str]:
        marked: list[str] = []
        end = 0
        for match in list(matches(tokens, self.symbols, self.declared, self.undeclared)):
            marked += self._unbound(tokens[end : match.start])
            marked += self._marks(match)
            end = match.start + len(match.tokens)
        return marked + self._unbound(tokens[end:])

    def _marks(self, match: Match) -> list[str]:
        self.bound.append(match)
        kind = marks.VALUE
        if match.subscript:
            kind = marks.ARRAY
        elif isinstance(match.meaning, Mean):
            kind = marks.MEAN
        elif match.is_function:
            kind = marks.FUNCTION
        mark = spaced(f"{kind}{len(self.bound) - 1}", gap(match.tokens[0]))
        if match.subscript:
            return [mark, "_", "{", *self._marked(match.subscript), "}"]
        is_update = match.tokens[-1] in (r"\leftarrow", "=")  # "w ←" stands for the new w
        return [mark, "="] if is_update else [mark]

    def _unbound(self, tokens: list[str]) -> list[str]:
        indices = {*self.declared, *self.undeclared}
        marked = [spaced(marks.INDEX + t, gap(t)) if t in indices else t for t in tokens]
        for place in reversed(range(len(tokens))):
            if mark := BUILT_IN.get(tuple(tokens[place : place + 4])):
                marked[place : place + 4] = [spaced(mark, gap(tokens[place]))]
            elif marked[place : place + 2] in (["I", "("], ["1", r"\{"]):
                marked[place] = spaced(marks.INDICATOR, gap(tokens[place]))
        return marked

    def _claim(self, statement: Statement) -> Claim:
        text = self.quote(statement.claim)
        trees = [self._tree(tokens) for tokens in [statement.claim, *statement.conditions]]
        named = {mark[1:] for mark in statement.for_all if mark.startswith(marks.INDEX)}
        fixed = named.union(*map(self.binder.free, trees))
        try:
            tree, *conditions = trees = [self.binder.bind(each, fixed) for each in trees]
        except Refused as refusal:
            raise refusal.within(text) from None
        free = sorted(set().union(*map(self.binder.free, trees)))
        return Claim(tree, conditions, free, text, [*map(self.quote, _parts(statement.claim))])

    def _tree(self, tokens: list[str]) -> Node:
        tokens = list(_with_gaps(tokens))
        line = " ".join(tokens) + " "
        try:
            return _parse(line)
        except UnexpectedInput as error:
            ends_early = getattr(getattr(error, "token", None), "type", "") == "$END"
            place = len(tokens) if ends_early else line.count(" ", 0, error.pos_in_stream)
            refused = advice(tokens, place, self.quote).within(self.quote(tokens))
            if symbol := unbound_symbol(tokens, place):
                raise Unbound(str(refused), self.quote(symbol)) from None
            raise refused from None
        except Refused as refusal:
            raise refusal.within(self.quote(tokens)) from None

    def quote(self, marked: list[str]) -> str:
        """The LaTeX of some marked tokens."""
        return spell(list(self._unmarked(marked))).replace(r"\leftarrow =", "←")

    def _unmarked(self, marked: list[str]) -> Iterator[str]:
        built_in = {mark: tokens for tokens, mark in reversed(BUILT_IN.items())}
        skip_to = 0
        for place, token in enumerate(marked):
            if place < skip_to or token == marks.GAP:
                continue
            if token[0] in (marks.VALUE, marks.ARRAY, marks.FUNCTION, marks.MEAN):
                yield from self.bound[int(token[1:])].tokens
                skip_to = closing(marked, place + 2) + 1 if token[0] == marks.ARRAY else 0
            else:
                bars = re.sub(r"\\[lr]Vert", r"\\|", re.sub(r"\\[lr]vert", "|", token))
                yield from built_in.get(token, [bars.removeprefix(marks.INDEX)])


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


@lru_cache(maxsize=1024)
def _parse(line: str) -> Node:
    return grouped(_parser().parse(line))


def _summed_letters(marked: list[str]) -> Iterator[str]:
    """The letters under a sum that have no meaning yet, and so are its indices."""
    for place, token in enumerate(marked):
        if token in marks.BIG and marked[place + 1 : place + 2] == ["_"]:
            subscript = marked[place + 3 : closing(marked, place + 2)]
            for (depth, letter), after in zip(
                depths(subscript), [*subscript[1:], ""], strict=False
            ):
                if not depth and after != "_" and re.fullmatch(r"[a-df-z]|\\ell", letter):
                    yield letter


def _with_gaps(tokens: list[str]) -> Iterator[str]:
    for before, token in zip(["(", *tokens], tokens, strict=False):
        if gap(token) and marks.ends_operand(before) and marks.starts_factor(token):
            yield marks.GAP
        yield token


def _parts(tokens: list[str]) -> list[list[str]]:
    """The sides of a chain, with its relations between them."""
    parts: list[list[str]] = [[]]
    for depth, token in depths(tokens):
        if token in RELATIONS and not depth:
            parts += [[token], []]
        else:
            parts[-1].append(token)
    return parts
