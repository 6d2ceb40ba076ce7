"""Which indices each sum runs over, and which a claim leaves free.

In a sum over a condition, such as i < j, an index is summed unless an outer sum has set it, or the
claim also uses it outside any sum.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from lark import Tree

from glmlib.teach.language import gettext
from glmlib.teach.latex.indices import Indices
from glmlib.teach.latex.refusal import Refused, ambiguous
from glmlib.teach.latex.symbols import Match

Node = Tree[Any]
ASCENDING, DESCENDING = {"<", r"\le"}, {">", r"\ge"}
PICKING = ("value", "call", "entry", "element")
PRODUCTS = ("times", "cross", "dot")


class Span(NamedTuple):
    """What is printed of one index's values: limits, bounds in a condition, or a set."""

    name: str
    low: Node | None = None
    high: Node | None = None
    members: Node | None = None
    is_limit: bool = False


class Domain(NamedTuple):
    spans: list[Span]
    conditions: list[Node]
    has_stray_factor: bool  # the body ends with a factor that none of the indices changes
    is_open_ended: bool  # as in n ≥ 1, where n picks from no array that would end it


def index_name(tree: Any) -> str:
    return str(tree.children[0])[1:] if isinstance(tree, Tree) and tree.data == "index" else ""


class Binder:
    def __init__(self, bound: list[Match], indices: Indices) -> None:
        self.bound = bound
        self.indices = indices

    def free(self, tree: Any) -> set[str]:
        """The indices that no sum in the tree sets."""
        if not isinstance(tree, Tree):
            return set()
        if tree.data == "index":
            return {index_name(tree)}
        inside = self._free_in(tree.children)
        if tree.data in ("value", "call"):
            return inside | self._match(tree).indices
        if tree.data == "big" and isinstance(domain := tree.children[1], Domain):
            limits = (node for span in domain.spans for node in span)
            return (inside | self._free_in([*limits, *domain.conditions])) - self._sets(tree)
        return inside - self._sets(tree)

    def bind(self, tree: Any, fixed: set[str]) -> Any:
        """The tree, with each sum as ``big(name, Domain, body)``."""
        if not isinstance(tree, Tree):
            return tree
        if tree.data == "big":
            return self._bind_operator(tree, fixed)
        if tree.data in ("add", "subtract"):
            self._refuse_stray_term(*tree.children)
        inner = fixed | self._sets(tree)
        return Tree(tree.data, [self.bind(child, inner) for child in tree.children])

    def _match(self, tree: Node) -> Match:
        return self.bound[int(str(tree.children[0])[1:])]

    def _free_in(self, trees: Iterable[Any]) -> set[str]:
        return set().union(*map(self.free, trees))

    def _sets(self, tree: Any) -> set[str]:
        """Every index that this node may set."""
        if tree.data in ("mean", "round_mean"):
            return set(self._match(tree).meaning.over.split())
        if tree.data == "built_set":
            return {index_name(tree.children[0])}
        if tree.data != "big":
            return set()
        if isinstance(domain := tree.children[1], Domain):
            return {span.name for span in domain.spans}
        named, conditions = self._heads(tree)
        return {span.name for span in named} | self._free_in(conditions)

    def _heads(self, tree: Any) -> tuple[list[Span], list[Node]]:
        """The indices that the subscript names outright, and the conditions that may name more."""
        _, domain, top, _ = tree.children
        named: list[Span] = []
        conditions = []
        for chain in domain.children[0].children:
            head, *rest = chain.children
            name = index_name(head)
            if name and not rest:
                named.append(Span(name, high=top, is_limit=top is not None))
            elif name and len(rest) == 2 and rest[0] == r"\in":  # i, j ∈ S is said of both
                named = [_completed(span, members=rest[1]) for span in [*named, Span(name)]]
            elif name and len(rest) == 2 and rest[0] == "=" and top is not None:
                spans = [*named, Span(name, high=top, is_limit=True)]
                named = [_completed(span, low=rest[1]) for span in spans]
            else:
                conditions.append(chain)
        return named, [] if any(span.low is not None for span in named) else conditions

    def _bind_operator(self, tree: Any, fixed: set[str]) -> Node:
        name, domain, top, body = tree.children
        named, open_conditions = self._heads(tree)
        others = self._free_in(open_conditions) - fixed - {span.name for span in named}
        unused = {each for each in others - self.free(body) if not self.indices.is_single(each)}
        if not (named or others):
            text = gettext(
                "`{name}` has no index of its own. Write `{name}_{{i : …}}`, with a letter "
                "that is in `indices` and is not bound to a value"
            )
            raise Refused(text.format(name=name))
        if unused and (named or others - unused):
            what = gettext("whether `{name}` runs over {index}")
            remedy = gettext(
                "Name the indices that it runs over before a colon: `{name}_{{i, j : …}}`"
            )
            raise ambiguous(what.format(name=name, index=min(unused)), remedy.format(name=name))
        spans = named + [Span(each, high=top, is_limit=top is not None) for each in sorted(others)]
        names = {span.name for span in spans}
        chains = [chain for part in domain.children if part for chain in part.children]
        conditions = _shared_bounds([chain for chain in chains if _filters(chain, top)])
        conditions = [self.bind(chain, fixed | names) for chain in conditions]
        spans = [
            Span(*(self.bind(part, fixed) for part in self._bounded(span, conditions, names)))
            for span in spans
        ]
        body = self.bind(body, fixed | names)
        is_product = body.data in (*PRODUCTS, "divide") and body.children[0].data != "number"
        has_stray_factor = is_product and not self.free(body.children[1]) & names
        is_open_ended = any(self._is_open_ended(span, body) for span in spans)
        return Tree("big", [name, Domain(spans, conditions, has_stray_factor, is_open_ended), body])

    def _is_open_ended(self, span: Span, body: Node) -> bool:
        if span.low is None or span.high is not None or self.free(span.low):
            return False
        picks = (node for node in body.iter_subtrees() if node.data in PICKING)
        return span.name not in self._free_in(picks)

    def _bounded(self, span: Span, conditions: list[Node], names: set[str]) -> Span:
        """The span, with the outer bounds of a chain such as 1 ≤ i < j ≤ N."""
        for chain in conditions if not span.is_limit else []:
            sides: list[Any] = chain.children[::2]
            relations = set(map(str, chain.children[1::2]))
            if relations <= DESCENDING:
                sides = sides[::-1]
            elif not relations <= ASCENDING:
                continue
            if span.name in map(index_name, sides):
                low, high = (
                    None if self.free(end) & names else end for end in (sides[0], sides[-1])
                )
                span = span._replace(low=span.low or low, high=span.high or high)
        return span

    def _refuse_stray_term(self, left: Any, right: Any) -> None:
        """In Σ_i x_i + y_i, the last term is outside the sum, yet has its index."""
        if left.data in ("add", "subtract"):
            self._refuse_stray_term(left.children[0], right)
        while left.data in ("add", "subtract", "negate", *PRODUCTS):
            left = left.children[-1]
        if left.data != "big":
            return
        named, conditions = self._heads(left)
        own = {span.name for span in named} or {index_name(c.children[0]) for c in conditions}
        if stray := own & self.free(right):
            what = gettext("a term with {index} after `{name}_{index}`")
            remedy = gettext("Put brackets round all that it acts on, or use another letter")
            raise ambiguous(what.format(name=left.children[0], index=min(stray)), remedy)


def _completed(span: Span, **parts: Any) -> Span:
    return span._replace(**parts) if span.low is None and span.members is None else span


def _filters(chain: Node, top: Node | None) -> bool:
    """Whether a part of a subscript is a condition, and not an index or its lower limit."""
    head, *rest = chain.children
    return not (index_name(head) and (not rest or (top is not None and rest[0] == "=")))


def _shared_bounds(chains: list[Node]) -> list[Node]:
    """Under a sum, 1 ≤ i, j ≤ N bounds both indices on both sides."""
    if len(chains) != 2 or any(len(chain.children) != 3 for chain in chains):
        return chains
    (low, above, i), (j, below, high) = (chain.children for chain in chains)
    is_shared = {above, below} <= ASCENDING and index_name(i) and index_name(j)
    if not is_shared or index_name(low) or index_name(high):
        return chains
    return [Tree("chain", [low, above, each, below, high]) for each in (i, j)]
