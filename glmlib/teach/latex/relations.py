"""Whether a relation holds between two values, within the allowed error."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from glmlib.teach.language import gettext
from glmlib.teach.latex.operations import ROUNDING
from glmlib.teach.latex.refusal import Refused
from glmlib.teach.latex.sets import Finite, Interval, Reals
from glmlib.teach.latex.tokens import ORDERS

DEFAULT_TOL = 1e-6  # about what central differences and solvers reach
MOST_NOISE = 1e-6  # rounding error above this, and above the tolerance, leaves a claim undecided
EIGENVALUE_ROUNDING = 1e-14  # of the largest eigenvalue
APPROXIMATE = (r"\approx", r"\to")


class Tolerances(NamedTuple):
    """Relative and absolute for =, ≤ and ≥; and relative for ≈ and →."""

    tol: float | None = None
    atol: float = 0.0
    near: float | None = None


class Exactness(Enum):
    WHOLE = auto()  # whole numbers throughout, which have no error
    ROUNDED = auto()  # worked out from whole numbers and typed ones
    MEASURED = auto()  # worked out from bound values, which may have errors of their own


class Sides(NamedTuple):
    """Two values, and the error that rounding may have left between them."""

    left: Any
    right: Any
    noise: Any = 0.0
    exactness: Exactness = Exactness.MEASURED
    is_drowned: Any = False  # where the noise of one side hides the other


def holds(relation: str, sides: Sides, allow: Tolerances) -> bool:
    """Whether the relation holds in every component."""
    if relation in (r"\in", r"\notin"):
        return _is_member(sides, allow) == (relation == r"\in")
    if relation in (r"\succeq", r"\succ"):
        return _is_definite(relation, sides, allow)
    if isinstance(sides.left, tuple) or isinstance(sides.right, tuple):
        return _compare_sets(relation, sides, allow)
    left, right = sides.left, sides.right
    numbers = [side for side in (left, right) if not np.ndim(side)]
    if np.shape(left) != np.shape(right) and not (0 in numbers or (numbers and relation in ORDERS)):
        text = gettext("the sides have the shapes {left} and {right}")
        raise ValueError(text.format(left=np.shape(left), right=np.shape(right)))
    if not (np.size(left) and np.size(right)):
        raise ValueError("a side is empty")
    with np.errstate(all="ignore"):  # a side may be infinite
        equal = (left == right) | (np.abs(left - right) <= _slack(relation, sides, allow))
    if relation == r"\ne":
        return not np.all(equal)
    below, above = (left < right) & ~equal, (left > right) & ~equal
    truth = {"<": below, ">": above, r"\le": below | equal, r"\ge": above | equal}
    return bool(np.all(truth.get(relation, equal)))


def _slack(relation: str, sides: Sides, allow: Tolerances) -> Any:
    tol = allow.tol
    if relation in APPROXIMATE:
        if (tol := allow.near) is None:
            raise Refused("an approximation needs the check to say how near. Pass `near=`")
    elif tol is None:
        tol = DEFAULT_TOL if sides.exactness is Exactness.MEASURED else 0
    sizes = np.maximum(np.abs(sides.left), np.abs(sides.right))
    sizes = np.where(np.isinf(sizes), 0, sizes)
    slack = tol * sizes + allow.atol
    if sides.exactness is not Exactness.WHOLE:
        slack += ROUNDING * sizes.max()
    error = np.abs(sides.left - sides.right)
    is_swamped = sides.noise > np.maximum(slack, MOST_NOISE * np.maximum(1, sizes))
    is_hidden = sides.is_drowned & (error > slack)
    if np.any((is_swamped | is_hidden) & (error <= slack + sides.noise)):
        raise Refused(
            "rounding error is as large as the result. Test it with milder numbers, or pass `atol`"
        )
    return slack + sides.noise


def _is_member(sides: Sides, allow: Tolerances) -> bool:
    value, among = sides.left, sides.right

    def test(left: Any, relation: str, right: Any) -> bool:
        return holds(relation, sides._replace(left=left, right=right), allow)

    if isinstance(among, Reals):
        is_column = (*np.shape(value), 1) == among.shape
        return (is_column or np.shape(value) == among.shape) and bool(np.isfinite(value).all())
    if isinstance(among, Interval):
        return test(among.low, among.above, value) and test(value, among.below, among.high)
    if any(np.shape(member) != np.shape(value) for member in among.members):
        raise Refused(r"the set's members have another shape. For indices, write `i \in M`")
    return any(test(value, "=", member) for member in among.members)


def _is_definite(relation: str, sides: Sides, allow: Tolerances) -> bool:
    is_zero = not np.ndim(sides.right) and sides.right == 0
    if np.ndim(sides.left) != 2 or not (is_zero or np.shape(sides.right) == sides.left.shape):
        raise Refused(
            rf"`{relation}` compares a matrix with a matrix or 0. For entries, write `\ge`"
        )
    matrix = sides.left - sides.right
    if not holds("=", Sides(matrix, matrix.T, np.max(sides.noise)), allow):
        raise ValueError(f"`{relation}` needs a symmetric matrix")
    eigenvalues = np.linalg.eigvalsh(matrix)
    slack = EIGENVALUE_ROUNDING * np.abs(eigenvalues).max() + np.max(sides.noise) + allow.atol
    return bool(eigenvalues[0] > slack if relation == r"\succ" else eigenvalues[0] >= -slack)


def _compare_sets(relation: str, sides: Sides, allow: Tolerances) -> bool:
    finite = [side for side in sides[:2] if isinstance(side, Finite)]
    arrays = [side for side in sides[:2] if isinstance(side, np.ndarray) and side.ndim]
    if relation not in ("=", r"\ne") or len(finite + arrays) < 2:
        raise Refused(r"`\{…\}` is a set, and can only equal a set. Use ( ) to group")
    left, right = (
        side if isinstance(side, Finite) else Finite([each + finite[0].first for each in side])
        for side in sides[:2]
    )
    pairs = [(each, right) for each in left.members] + [(each, left) for each in right.members]
    return all(_is_member(Sides(*pair), allow) for pair in pairs) == (relation == "=")
