"""The value of a syntax tree: a method for each rule of grammar.lark that needs more than
operations.py."""

import math
from functools import reduce
from typing import Any

import numpy as np
from lark import Tree

from glmlib.teach.language import gettext
from glmlib.teach.latex import operations, sums
from glmlib.teach.latex.binding import Domain, Node, Span, index_name
from glmlib.teach.latex.indices import Indices
from glmlib.teach.latex.operations import scalar, whole
from glmlib.teach.latex.refusal import Refused, ambiguous
from glmlib.teach.latex.relations import Sides, Tolerances, holds
from glmlib.teach.latex.rounding import Rounding
from glmlib.teach.latex.sets import Finite, Interval, Reals
from glmlib.teach.latex.symbols import Match

MOST_STEPS = 500_000  # symbols and operations worked out in one case
CONSTANTS = {"e": math.e, r"\pi": math.pi, r"\infty": math.inf}
PLAIN_RULES = {"divide", "entrywise", "factorial", "binomial"}  # in operations.py, as they are
# The rules that can make something else of whole numbers.
ROUNDING_RULES = {"number", "constant", "divide", "raised", "root", "apply", "norm", "entry"}
ROUNDING_RULES |= {"frobenius", "absolute"}
ZERO = Tree("number", ["0"])
INTERVALS = {
    "round": ("<", "<"),
    "square": (r"\le", r"\le"),
    "open_below": ("<", r"\le"),
    "open_above": (r"\le", "<"),
}


class Evaluator:
    """Works out syntax trees, for the current values of the indices."""

    def __init__(self, bound: list[Match], indices: Indices, allow: Tolerances) -> None:
        self.bound = bound
        self.indices = indices
        self.allow = allow
        self.scope: dict[str, Any] = {}
        self.steps = 0
        self.rounding = Rounding()

    def __call__(self, tree: Any) -> Any:
        """A number or an array."""
        value = self.any_value(tree)
        if tree.data == "listed_set" and len(value.members) == 1:  # braces that only group
            return value.members[0]
        if isinstance(value, tuple):
            raise Refused(gettext(r"`\{…\}` is a set, and has no arithmetic. Use ( ) to group"))
        return value

    def any_value(self, tree: Any) -> Any:
        """A number, an array or a set."""
        self.spend(1)
        if tree.data in PLAIN_RULES:
            value = getattr(operations, tree.data)(*map(self, tree.children))
        else:
            value = getattr(self, tree.data)(*tree.children)
        return self.rounding.worked_out(value) if tree.data in ROUNDING_RULES else value

    def spend(self, steps: float) -> None:
        self.steps += int(min(steps, MOST_STEPS + 1))
        if self.steps > MOST_STEPS:
            reason = gettext("it takes over {most:,} steps").format(most=MOST_STEPS)
            raise Refused(reason, ". Test it on a smaller example")

    # Relations

    def sides(self, left: Node, relation: str, right: Node) -> Sides:
        return self.rounding.measure(lambda: self._pair(left, relation, right))

    def _pair(self, left: Node, relation: str, right: Node) -> tuple[Any, Any]:
        if relation in (r"\in", r"\notin"):
            return self(left), self.as_set(right, index_name(left))
        values = self.any_value(_as_column(left)), self.any_value(_as_column(right))
        if any(isinstance(value, Finite) for value in values):  # each member meets each other
            self.spend(max(len(v.members) for v in values if isinstance(v, Finite)) ** 2 * 10)
        return values

    def as_set(self, tree: Any, index: str) -> Any:
        """What stands after ∈. A bound set of indices holds Python's places."""
        if tree.data in INTERVALS and len(ends := tree.children[0].children) == 2:
            above, below = INTERVALS[tree.data]
            return Interval(scalar(self(ends[0])), above, below, scalar(self(ends[1])))
        value = self.any_value(tree)
        if isinstance(value, tuple):
            return value
        if tree.data not in ("value", "element", "call") or not np.ndim(value):
            raise Refused(
                gettext(r"`\in` needs a set or an interval. Write `\{a, b\}` or `[a, b]`")
            )
        if self._is_truth(tree):
            raise Refused("a set is bound to a mask", ". Bind `np.flatnonzero(mask)`")
        if index and self.indices.declared[index] is None:
            advice = f". Give {index} a count in `indices` for places, or a list for values"
            raise ambiguous("a bound set, of places in an array or of values,", advice=advice)
        return Finite(list(value + (self.indices.first(index) if index else 0)))

    def _is_truth(self, tree: Any) -> bool:
        """Whether this is a symbol that is bound to True or False, or to an array of them."""
        if tree.data != "value":
            return False
        match = self.bound[int(tree.children[0][1:])]
        meaning = match.meaning(**self._given(match)) if callable(match.meaning) else match.meaning
        return np.asarray(meaning).dtype == bool

    def chain(self, *parts: Any) -> bool:
        if len(parts) == 1:
            if not self._is_truth(parts[0]):
                raise Refused(
                    gettext("a condition claims nothing. Write a relation, such as `a > 0`")
                )
            return bool(scalar(self(parts[0])))
        links = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
        return all(holds(link[1], self.sides(*link), self.allow) for link in links)

    def chains(self, *chains: Node) -> bool:
        return all(map(self, chains))

    def either(self, *chains: Node) -> bool:
        return any(map(self, chains))

    def equivalent(self, *chains: Node) -> bool:
        return len(set(map(self, chains))) == 1

    # Symbols

    def number(self, digits: str) -> Any:
        value = np.float64(digits)
        if np.isinf(value) or (value == 0 and digits.strip("0.")):
            raise OverflowError("a number is out of range")
        return value

    def constant(self, name: str) -> Any:
        return np.float64(CONSTANTS[name])

    def index(self, mark: str) -> Any:
        return operations.real(self._current(mark[1:]))

    def _current(self, name: str) -> Any:
        if name not in self.scope:
            text = gettext("`{index}` is in its own limits. Use another letter for one of them")
            raise Refused(text.format(index=name))
        return self.scope[name]

    def value(self, mark: str) -> Any:
        match = self.bound[int(mark[1:])]
        if callable(match.meaning):
            return self._result(match, [])
        places = [self._place(name) for name in match.slots.values()]
        return self._input(operations.pick(match.meaning, places))

    def call(self, mark: str, arguments: Node) -> Any:
        return self._result(self.bound[int(mark[1:])], [self(a) for a in arguments.children])

    def _place(self, name: str) -> Any:
        return self.indices.place(name, self._current(name))

    def _given(self, match: Match) -> dict[str, Any]:
        return {name: self._place(match.slots.get(name, name)) for name in match.needs}

    def _result(self, match: Match, arguments: list[Any]) -> Any:
        # A bound function may overflow on the way to a finite value, as a sigmoid does.
        overflows = []
        with np.errstate(all="ignore", over="call", call=lambda *_: overflows.append(True)):
            value = self._input(match.meaning(*arguments, **self._given(match)))
        if overflows and not np.isfinite(value).all():
            raise OverflowError("a bound function overflows")
        return value

    def _input(self, value: Any) -> Any:
        return self.rounding.given(operations.real(value))

    def element(self, mark: str, subscript: Node) -> Any:
        match = self.bound[int(mark[1:])]
        numbers = self._subscripts(subscript, len(match.axes))
        firsts = map(self.indices.first, match.axes)
        places = [number - first for number, first in zip(numbers, firsts, strict=True)]
        return self._input(operations.pick(match.meaning, places))

    def entry(self, base: Node, subscript: Any) -> Any:
        if (inside := _inside_norm(base)) is not None:
            if len(subscript.children) > 1:
                reason = gettext("a norm with two subscripts cannot be worked out")
                raise Refused(reason, ". Bind it")
            return operations.norm(self(inside), float(scalar(self(subscript.children[0]))))
        for part in subscript.children:
            if any(index_name(each) in self.indices.from_zero for each in _factors(part)):
                remedy = "Give the index a count, or bind the symbol with its subscript"
                raise ambiguous("whether a listed index counts from 0 here", remedy)
        array = self(base)
        numbers = self._subscripts(subscript, np.ndim(array))
        return operations.pick(array, [number - 1 for number in numbers])

    def _subscripts(self, subscript: Any, axes: int) -> list[int]:
        """The numbers in a subscript. With two axes, `ij` and `12` are two numbers each."""
        parts = subscript.children
        if len(parts) == 1 and parts[0].data == "times":
            is_multiple = axes == 1 and parts[0].children[0].data == "number"  # as in x_{2i}
            parts = parts if is_multiple else _factors(parts[0])
        elif len(parts) == 1 < axes and parts[0].data == "number":
            parts = [Tree("number", [digit]) for digit in parts[0].children[0]]
        if len(parts) != axes:
            text = gettext("a symbol has {count} subscripts, and its value takes {axes}")
            advice = '. Bind the symbol with its subscripts, as in {"x_i": X}'
            raise Refused(text.format(count=len(parts), axes=axes), advice)
        return [whole(self(part)) for part in parts]

    # Arithmetic

    def group(self, inside: Node) -> Any:
        return self(inside)

    def round(self, row: Node) -> Any:
        items = [self(item) for item in row.children]
        if items[1:] and max(map(np.ndim, items)) > 1:
            raise Refused(gettext("a list holds a matrix. Write a block matrix with `pmatrix`"))
        return np.hstack(items) if items[1:] else items[0]

    square = round

    def open_below(self, row: Node) -> Any:
        raise Refused(
            gettext(r"its brackets do not match. A half-open interval may only follow `\in`")
        )

    open_above = open_below

    def matrix(self, *rows: Node) -> Any:
        entries = [[self(cell) for cell in row.children] for row in rows]
        columns = [[e[:, None] if np.ndim(e) == 1 else e for e in row] for row in entries]
        try:
            whole_matrix = np.block(columns)
        except ValueError:
            raise ValueError(gettext("the rows of a matrix differ in length")) from None
        return whole_matrix[:, 0] if whole_matrix.shape[1] == 1 else whole_matrix

    def determinant(self, *rows: Node) -> Any:
        return self._of_matrix(r"\det", self.matrix(*rows))

    def _of_matrix(self, name: str, value: Any) -> Any:
        if name == r"\det":  # elimination rounds, even on whole numbers
            value = self.rounding.shaken(value)
        return operations.apply(name, value)

    def negate(self, a: Node) -> Any:
        return operations.times(np.float64(-1), self(a))

    def add(self, a: Node, b: Node) -> Any:
        return self.plus(self(a), self(b))

    def subtract(self, a: Node, b: Node) -> Any:
        return self.plus(self(a), self.negate(b))

    def plus(self, a: Any, b: Any) -> Any:
        return operations.plus(*self.rounding.operands(a, b))

    def _factors_of(self, a: Node, b: Node) -> tuple[Any, Any]:
        left, right = self(a), self(b)
        return (
            self.rounding.operands(left, right)
            if np.ndim(left) and np.ndim(right)
            else (left, right)
        )

    def times(self, a: Node, b: Node) -> Any:
        return operations.times(*self._factors_of(a, b))

    cross = times

    def dot(self, a: Node, b: Node) -> Any:
        return operations.dot(*self._factors_of(a, b))

    def inner(self, a: Node, b: Node) -> Any:
        return operations.inner(*self._factors_of(a, b))

    def raised(self, a: Node, b: Any) -> Any:
        if a.data == "reals":
            return Reals(tuple(whole(self(size)) for size in _factors(b, "cross")))
        base, exponent = self(a), self(b)
        if np.ndim(base) and self._letter(b) == "T":
            raise ambiguous(
                gettext("`^T`, where T has a value,"), gettext(r"Write `^\top` for a transpose")
            )
        if a.data == "round_mean":
            raise ambiguous("a power after `E(…)`", "Write `E[(…)^2]` or `E[…]^2`")
        if b.data == "round" and a.data in ("value", "element", "entry"):
            what = gettext("a power like `x^{(i)}`")
            raise ambiguous(what, advice=". Bind it, or drop the brackets")
        if self._is_matrix_entry(a) and scalar(exponent) == -1:
            raise ambiguous(
                gettext("`A_{ij}^{-1}`"), gettext("Write `(A^{-1})_{ij}` or `1/A_{ij}`")
            )
        if np.ndim(base):
            return operations.power(self.rounding.shaken(base), exponent)
        return self.rounding.power(base, operations.snapped(exponent))

    def _letter(self, tree: Any) -> str:
        if tree.data == "value":
            return "".join(self.bound[int(tree.children[0][1:])].tokens)
        return index_name(tree)

    def _is_matrix_entry(self, tree: Any) -> bool:
        if tree.data == "entry":
            return _inside_norm(tree.children[0]) is None and np.ndim(self(tree.children[0])) == 2
        if tree.data not in ("value", "element"):
            return False
        match = self.bound[int(tree.children[0][1:])]
        return len(match.slots or match.axes) == 2 and not np.ndim(self(tree))

    def transpose(self, a: Node) -> Any:
        if self._is_matrix_entry(a):
            raise ambiguous(gettext(r"`A_{ij}^\top`"), gettext(r"Write `(A^\top)_{ij}`"))
        return operations.transpose(self(a))

    def transpose_by_letter(self, a: Node) -> Any:
        if not np.ndim(value := self.transpose(a)):
            advice = r". Bind T for a power, or write `^\top`"
            raise ambiguous(gettext("`^T` on a number"), advice=advice)
        return value

    def root(self, degree: Node | None, a: Node) -> Any:
        return operations.root(self(a), 2 if degree is None else whole(self(degree)))

    def apply(self, name: str, base: Node | None, a: Node) -> Any:
        if name == r"\log" and base is not None:
            return operations.logarithm(self._near_zero(self(a)), self(base))
        if base is not None:
            text = gettext(r"`{name}` takes no subscript. Write `\log_b` for a base")
            raise Refused(text.format(name=name), ", or bind it")
        value = self(a)
        if name == r"\operatorname{sign}" and self.chain(a, "=", ZERO):
            value = np.float64(0)  # all that is left is rounding
        if name == r"\exp":
            return self.rounding.power(np.float64(math.e), scalar(value))
        if np.ndim(value):
            return self._of_matrix(name, value)
        return operations.apply(name, self._near_zero(value))

    def _near_zero(self, argument: Any) -> Any:
        """At a function's zero, as in sin π, all that is left is the argument's rounding."""
        return argument if operations.is_whole(argument) else self.rounding.shaken(argument)

    def floor(self, a: Node) -> Any:
        return np.floor(operations.snapped(self(a)))

    def ceiling(self, a: Node) -> Any:
        return np.ceil(operations.snapped(self(a)))

    def positive_part(self, a: Node) -> Any:
        if a.data not in ("round", "square"):
            reason = gettext("a symbol with the subscript + has no meaning")
            raise Refused(reason, ". Bind it, or write `[x]_+`")
        return np.maximum(scalar(self(a)), 0)

    def absolute(self, a: Any) -> Any:
        value = self.any_value(a.children[0] if a.data == "absolute" else a)
        if isinstance(value, Finite):
            return np.float64(len(np.unique(value.members, axis=0)))
        return operations.norm(value) if a.data == "absolute" else operations.absolute(value)

    def norm(self, a: Node) -> Any:
        return operations.norm(self(a))

    def frobenius(self, a: Node) -> Any:
        return operations.norm(self(_inside_norm(a) or a), "fro")

    def indicator(self, condition: Node) -> Any:
        return np.float64(self(condition))

    def braced(self, a: Node, note: Any) -> Any:
        if note.data == "note":
            relation, noted = note.children[0] or "=", note.children[1]
            if not holds(relation, sides := self.sides(a, relation, noted), self.allow):
                raise ValueError(f"a brace says {sides.right}, where the value is {sides.left}")
        return self(a)

    def cases(self, *cases: Node) -> Any:
        """The value of the case that applies. Cases may overlap only where they agree."""
        chosen = [case for case in cases if case.children[1:] and self.chains(*case.children[1:])]
        chosen = chosen or [case for case in cases if not case.children[1:]]
        values = [case.children[0] for case in chosen]
        if not (values and all(self.chain(values[0], "=", other) for other in values[1:])):
            raise ValueError(
                gettext("{count} of its cases apply at once").format(count=len(chosen))
            )
        return self(values[0])

    # Sets

    def reals(self) -> Reals:
        return Reals()

    def listed_set(self, *members: Node) -> Finite:
        return Finite([self(member) for member in members])

    def range_set(self, *members: Node) -> Finite:
        *opening, last = (whole(self(member)) for member in members)
        self.spend(max(0, last - opening[0]))
        if opening != list(range(opening[0], opening[0] + len(opening))):
            raise Refused(gettext(r"`\dots` can only count in ones. List every member"))
        return Finite(list(np.arange(opening[0], last + 1.0)))

    def built_set(self, index: Node, condition: Node) -> Finite:
        if not (name := index_name(index)):
            raise Refused(gettext(r"a set with a condition needs an index. Write `\{i : …\}`"))
        members = [self(index) for _ in sums.each(self, [Span(name)]) if self(condition)]
        return Finite(members, self.indices.first(name))

    # Sums, products and extremes

    def extreme(self, name: str, *arguments: Node) -> Any:
        values = [scalar(self(argument)) for argument in arguments]
        return max(values) if name == r"\max" else min(values)

    def mean(self, mark: str, arguments: Node) -> Any:
        if len(arguments.children) > 1:
            raise Refused("a conditional expectation cannot be worked out", ". Bind it whole")
        over, probabilities = self.bound[int(mark[1:])].meaning
        chances = self._input(np.ravel(probabilities))
        terms = [self(arguments.children[0]) for _ in sums.each(self, [*map(Span, over.split())])]
        return reduce(self.plus, [p * term for p, term in zip(chances, terms, strict=True)])

    round_mean = mean

    def big(self, name: str, domain: Domain, body: Node) -> Any:
        return sums.gather(self, name, domain, body)


def _factors(tree: Any, rule: str = "times") -> list[Node]:
    return [*_factors(tree.children[0], rule), tree.children[1]] if tree.data == rule else [tree]


def _inside_norm(tree: Any) -> Node | None:
    """What is between the bars of ‖x‖, which may also be typed as ||x||."""
    if tree.data == "absolute" and tree.children[0].data == "absolute":
        return tree.children[0].children[0]
    return tree.children[0] if tree.data == "norm" else None


def _as_column(side: Any) -> Node:
    """In x = (1, 2)ᵀ, the transpose only says that the vector is a column."""
    if side.data.startswith("transpose") and side.children[0].data in ("round", "square"):
        row = side.children[0].children[0]
        return side.children[0] if len(row.children) > 1 else side
    return side
