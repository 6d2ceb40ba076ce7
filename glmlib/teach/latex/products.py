"""How far a function, a sum or a slash reaches in a row of factors.

These are the conventions of print. Factors that touch bind tighter than a dot or a slash. A sum
reaches to the next plus or minus. A function takes its brackets, or else the factors that touch it:
ln ab is ln(ab).
"""

from collections import deque
from typing import Any

from lark import Token, Tree

from glmlib.teach.language import gettext
from glmlib.teach.latex.marks import GAP
from glmlib.teach.latex.refusal import Refused, ambiguous

Node = Tree[Any]
Items = deque[Any]

OPERATIONS = {
    r"\cdot": "dot",
    r"\times": "cross",
    "*": "times",
    r"\odot": "entrywise",
    "/": "divide",
    r"\div": "divide",
}
BRACKETS = ("round", "square", "listed_set")
POSTFIXES = ("raised", "transpose", "transpose_by_letter", "entry", "factorial")
LOGARITHMS = (r"\ln", r"\log")
ANGLES = (r"\sin", r"\cos", r"\tan", r"\sinh", r"\cosh", r"\tanh")
TRACE = r"\operatorname{tr}"


def grouped(tree: Any) -> Any:
    """The tree, with each flat product replaced by the operations that it means."""
    if not isinstance(tree, Tree):
        return tree
    children = [grouped(child) for child in tree.children]
    if tree.data == "product":
        return _quotient(deque(children))
    return Tree(tree.data, children)


def _quotient(items: Items) -> Node:
    factors = _touching(items)
    left = _product(factors)
    while items:
        operation = OPERATIONS[items.popleft()]
        follows_number = factors[-1].data == "number"
        is_spaced = GAP in items
        factors = _touching(items)
        if operation == "divide" and len(factors) > 1:
            # Only a/2b is settled by custom. 1/2x and a/bc are not.
            is_plain = all(factor.data not in ("apply", "big") for factor in factors)
            if follows_number or is_spaced or factors[0].data != "number" or not is_plain:
                remedy = gettext(r"Write `a/(bc)` or `(a/b)c`, or use `\frac`")
                raise ambiguous(gettext("a slash before a product"), remedy)
        left = Tree(operation, [left, _product(factors)])
    return left


def _touching(items: Items) -> list[Node]:
    """The factors up to the next dot or slash."""
    factors = [_factor(items)]
    while items and not (isinstance(items[0], Token) and items[0] in OPERATIONS):
        factors.append(_factor(items))
    return factors


def _product(factors: list[Node]) -> Node:
    *others, last = factors
    return Tree("times", [_product(others), last]) if others else last


def _factor(items: Items) -> Node:
    _skip_gap(items)
    item = items.popleft()
    if isinstance(item, Token):
        raise Refused(gettext("`{sign}` lacks a factor on its left. Write one").format(sign=item))
    if item.data == "minus":
        return Tree("negate", [_factor(items)])
    if item.data == "named":
        return _function(item, items)
    if item.data == "operator":
        return _operator(item, items)
    return item


def _operator(head: Node, items: Items) -> Node:
    name, domain, top = head.children
    if domain is not None:
        return Tree("big", [name, domain, top, _quotient(items)])
    if name in (r"\max", r"\min") and top is None and _brackets(items[0]):
        return _applied(items.popleft(), lambda inside: Tree("extreme", [name, *_listed(inside)]))
    text = gettext("`{name}` does not say what it runs over. Write `{name}_i`")
    raise Refused(text.format(name=name))


def _function(head: Node, items: Items) -> Node:
    name, base, power = head.children

    def refusal(what: str, remedy: str) -> Refused:
        return ambiguous(what.format(name=name), remedy.format(name=name))

    def apply(argument: Node) -> Node:
        if argument.data == "listed_set":  # as in exp{…}
            argument = Tree("round", [Tree("row", argument.children)])
        value = Tree("apply", [name, base, argument])
        if power is not None and power.data != "number":
            raise refusal(gettext("a power on `{name}`"), gettext("Write `({name} x)^{{…}}`"))
        return value if power is None else Tree("raised", [value, power])

    _skip_gap(items)
    if _brackets(items[0]):
        argument = items.popleft()
        if _may_reach_further(str(name), argument, items):
            remedy = gettext(
                "Write `({name} x)`, or put all of its argument in one pair of brackets"
            )
            raise refusal(gettext("`{name}(x)` before a power or a factor"), remedy)
        return _applied(argument, apply)
    factors = [_factor(items)]
    while items and _is_plain(items[0]):
        factors.append(items.popleft())
    sign, after = [*items, None, None][:2]
    is_spaced = sign == GAP and _is_plain(after)
    is_divided = sign == "/" and not (isinstance(after, Tree) and after.data == "named")
    if is_spaced or is_divided:
        remedy = gettext("Put its argument in brackets: `{name}(…)`")
        raise refusal(gettext("`{name} a` before a space or a slash"), remedy)
    return apply(_product(factors))


def _may_reach_further(name: str, argument: Any, items: Items) -> bool:
    """Books write ln(1 + x)², tr(XᵀX)⁻¹ and cos(n + 1)θ with all of it as the argument."""
    if argument.data in POSTFIXES:
        return name in (*LOGARITHMS, TRACE)
    if name not in (*LOGARITHMS, *ANGLES, TRACE) or not (items and _is_plain(items[0])):
        return False
    return _brackets(items[0]) or _listed(argument)[0].data in ("add", "subtract")


def _skip_gap(items: Items) -> None:
    if items[0] == GAP:
        items.popleft()


def _is_plain(item: Any) -> bool:
    return isinstance(item, Tree) and item.data not in ("named", "operator", "minus")


def _brackets(item: Any) -> bool:
    """Whether the item is a bracket, with or without a power after it."""
    if not isinstance(item, Tree):
        return False
    return _brackets(item.children[0]) if item.data in POSTFIXES else item.data in BRACKETS


def _applied(item: Node, function: Any) -> Node:
    """The function acts on the bracket first: exp(b)² is the square of exp(b)."""
    if item.data in POSTFIXES:
        inner, *others = item.children
        return Tree(item.data, [_applied(inner, function), *others])
    return function(item)


def _listed(bracket: Any) -> list[Node]:
    return bracket.children if bracket.data == "listed_set" else bracket.children[0].children
