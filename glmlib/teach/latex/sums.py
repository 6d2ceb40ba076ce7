"""Running over indices: sums, products, extremes and their places."""

import math
from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from glmlib.teach.language import gettext
from glmlib.teach.latex.binding import Domain, Span
from glmlib.teach.latex.operations import ROUNDING, EmptySum, real, scalar, whole
from glmlib.teach.latex.refusal import Refused, ambiguous
from glmlib.teach.latex.sets import Finite

if TYPE_CHECKING:
    from glmlib.teach.latex.values import Evaluator

TAIL = 0.1  # the share of a series' terms, at its end, that must be negligible


def each(evaluate: Evaluator, spans: list[Span]) -> Iterator[None]:
    """Set these indices to all their values in turn."""
    if not spans:
        yield
        return
    outer = evaluate.scope
    try:
        for value in _values(evaluate, spans[0]):
            evaluate.scope = outer | {spans[0].name: value}
            yield from each(evaluate, spans[1:])
    finally:
        evaluate.scope = outer


def _values(evaluate: Evaluator, span: Span) -> Any:
    """What is printed decides. The index's declared values serve where nothing is."""
    indices, name = evaluate.indices, span.name
    if span.members is not None:
        members = evaluate.as_set(span.members, name)
        if not isinstance(members, Finite):
            text = gettext(r"`{index} \in` needs a finite set here. Write `\{{1, \dots, N\}}`")
            raise Refused(text.format(index=name))
        return list(dict.fromkeys(map(whole, members.members)))
    is_unbounded = span.low is None and span.high is None
    is_grid = indices.is_listed(name) and not isinstance(indices.declared[name], range)
    if is_unbounded or (is_grid and not span.is_limit):
        return indices.values(name)
    if span.low is not None:
        low = scalar(evaluate(span.low))
    else:
        low = min(indices.values(name)) if indices.is_listed(name) else 1
    high = np.inf if span.high is None else scalar(evaluate(span.high))
    if high == np.inf:
        high = max(indices.values(name))
    evaluate.spend(max(0, high - low))
    if span.is_limit:
        return range(whole(low), whole(high) + 1)
    return range(math.floor(low), math.ceil(high) + 1)  # the condition trims the ends


def gather(evaluate: Evaluator, name: str, domain: Domain, body: Any) -> Any:
    """The value of the operator of this name."""
    if name not in (r"\sum", r"\prod"):
        _refuse_continuum(evaluate, name, domain)
    terms, scopes = [], []
    for _ in each(evaluate, domain.spans):
        if evaluate.chains(*domain.conditions):
            terms.append(evaluate(body))
            scopes.append(evaluate.scope)
    tops = [evaluate(span.high) for span in domain.spans if span.high is not None]
    if np.inf in tops or (domain.is_open_ended and name in (r"\sum", r"\prod")):
        _require_convergence(name, terms)
    if name == r"\sum":
        return reduce(evaluate.plus, terms, EmptySum(0))
    if domain.has_stray_factor:
        _refuse_stray_factor(name, evaluate(body.children[1]))
    numbers = np.array([scalar(term) for term in terms])
    if name == r"\prod":
        return np.prod(numbers)
    if not terms:
        raise ValueError(f"`{name}` has no terms")
    best = numbers.max() if "max" in name else numbers.min()
    if "arg" not in name:
        return best
    winners = np.flatnonzero(np.isclose(numbers, best, rtol=ROUNDING, atol=0))
    if len(winners) > 1:
        raise ValueError(f"`{name}` has a tie. Test it where one term is best")
    place = [scopes[winners[0]][span.name] for span in domain.spans]
    return real(place if place[1:] else place[0])


def _refuse_continuum(evaluate: Evaluator, name: str, domain: Domain) -> None:
    """Under a max, 0 ≤ x ≤ 1 is all the numbers between, unless x is known to be an index."""
    for span in domain.spans:
        if evaluate.indices.declared[span.name] is None and not (span.is_limit or span.members):
            remedy = f"Put {span.name} in `indices` if it counts, or else bind the whole `{name}`"
            raise ambiguous(f"which values {span.name} takes under `{name}`", remedy)


def _refuse_stray_factor(name: str, factor: Any) -> None:
    """In Π_i x_i a, it matters whether a is inside. In max_i x_i a, only if a is negative."""
    if not np.ndim(factor) and (name not in (r"\max", r"\min") or factor < 0):
        what = gettext("a factor without the index, at the end of `{name}`,").format(name=name)
        raise ambiguous(what, gettext("Put brackets round all that it acts on"))


def _require_convergence(name: str, terms: list[Any]) -> None:
    """A series is cut at its index's last value, so by then its terms must have died away."""
    sizes = [np.max(np.abs(term)) for term in terms]
    tail = sizes[-max(2, int(TAIL * len(sizes))) :]
    if name != r"\sum" or not sizes or max(tail) > ROUNDING * max(sizes):
        text = gettext(
            "`{name}` runs to infinity, and its last terms are not negligible. "
            "Give its index a longer range"
        )
        raise Refused(text.format(name=name), ", or bind it")
