"""The value of an answer's LaTeX at one point."""

from typing import Any

import numpy as np

from glmlib.teach.exercises.pencil.definition import Blank, Point
from glmlib.teach.language import gettext
from glmlib.teach.latex.marks import BIG
from glmlib.teach.latex.reading import Reading
from glmlib.teach.latex.refusal import Refused, Unbound
from glmlib.teach.latex.relations import Tolerances
from glmlib.teach.latex.tokens import RELATIONS, depths, tokenise
from glmlib.teach.latex.values import Evaluator

SIGMOID = dict.fromkeys(
    [r"\operatorname{sigmoid}", r"\text{sigmoid}"], lambda s: np.exp(-np.logaddexp(0, -s))
)


def value(blank: Blank, latex: str, point: Point) -> np.ndarray:
    """Raises ``Refused`` if the LaTeX is no answer, and ``ArithmeticError`` if it has no value."""
    try:
        return _value(blank, latex, point)
    except Unbound as unbound:
        raise Refused(_not_allowed(unbound.symbol, blank)) from None
    except RecursionError:
        raise Refused(gettext("it has too many brackets")) from None
    except Refused as refusal:
        raise Refused(refusal.reason) from None
    except (ValueError, TypeError, LookupError) as error:
        raise Refused(str(error)) from None


def _value(blank: Blank, latex: str, point: Point) -> np.ndarray:
    tokens = tokenise(latex)
    _refuse_unfinished(blank, tokens)
    indices = {index: point[count] for index, count in blank.indices.items()}
    reading = Reading(["(", *tokens, ")"], SIGMOID | point, indices)  # so that 1, 2 is a vector
    [claim] = reading.claims
    if claim.free:
        raise Refused(gettext("no sum runs over `{index}`").format(index=claim.free[0]))
    evaluate = Evaluator(reading.bound, reading.indices, Tolerances())
    with np.errstate(all="raise", under="ignore"):
        found: Any = np.asarray(evaluate(claim.tree.children[0]), float)
    if not np.isfinite(found).all():
        raise OverflowError("it is infinite")
    is_row = found.ndim == 2 and len(found) == 1
    return found[0] if is_row else found


def _refuse_unfinished(blank: Blank, tokens: list[str]) -> None:
    """An answer may not restate the question, or leave the work to the computer."""
    if any(token in RELATIONS and not depth for depth, token in depths(tokens)):
        raise Refused(gettext("it is an equation or an inequality. Type only the value"))
    for token, after in zip(tokens, tokens[1:], strict=False):
        if token in BIG and after == "_" and not (token == r"\sum" and blank.indices):
            text = gettext("it leaves `{name}` to be worked out. Give the result")
            raise Refused(text.format(name=token))


def _not_allowed(symbol: str, blank: Blank) -> str:
    allowed = ", ".join(f"`{each}`" for each in blank.symbols)
    remedy = gettext("Use only {symbols}") if allowed else gettext("Use only numbers")
    asked = tokenise(blank.asked)
    used = tokenise(symbol)
    is_asked = asked[: len(used)] == used and len(used) > (len(asked) - 1) // 2
    if is_asked:
        text = gettext("`{symbol}` is what you are asked to find. {remedy}")
    else:
        text = gettext("`{symbol}` is not given here. {remedy}")
    return text.format(symbol=symbol, remedy=remedy.format(symbols=allowed))
