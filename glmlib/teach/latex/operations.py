"""Arithmetic on numbers, vectors and matrices, as on paper.

A vector is a column, held as a 1-D array, and its transpose is a matrix with one row. Nothing is
broadcast, so that a slip in the shapes is an error.
"""

import math
from typing import Any

import numpy as np

from glmlib.teach.language import gettext
from glmlib.teach.latex.refusal import Refused, ambiguous

ROUNDING = 1e-12  # the relative error that arithmetic alone may leave
LARGEST_WHOLE = 2.0**53  # above this, floats skip whole numbers
LARGEST_FACTORIAL = 170  # that a float can hold
OF_NUMBERS = {
    r"\ln": np.log,
    r"\sin": np.sin,
    r"\cos": np.cos,
    r"\tan": np.tan,
    r"\sinh": np.sinh,
    r"\cosh": np.cosh,
    r"\tanh": np.tanh,
    r"\arctan": np.arctan,
}
OF_SQUARE_MATRICES: dict[str, Any] = {r"\det": np.linalg.det, r"\operatorname{tr}": np.trace}


class EmptySum(float):
    """The sum of no terms: a zero of whatever shape it is added to."""


def real(value: Any) -> Any:
    """A bound value as floats."""
    array = np.asarray(sorted(value) if isinstance(value, set | frozenset) else value)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"a symbol is bound to {value!r:.60}, which is not real numbers")
    if np.isnan(array := array.astype(float)).any():
        raise ValueError("a symbol is bound to NaN")
    return array[()]


def is_whole(value: Any) -> bool:
    if np.ndim(value):
        return bool(np.all((value == np.rint(value)) & (np.abs(value) < LARGEST_WHOLE)))
    return float(value).is_integer() and abs(value) < LARGEST_WHOLE


def scalar(value: Any) -> Any:
    if np.ndim(value):
        text = gettext("it needs a number where it has an array of shape {shape}")
        raise ValueError(text.format(shape=np.shape(value)))
    return value


def snapped(value: Any) -> Any:
    """The nearest whole number, if only rounding parts the value from it."""
    nearest = np.rint(scalar(value))
    return nearest if math.isclose(value, nearest, rel_tol=ROUNDING) else value


def whole(value: Any) -> int:
    if not is_whole(value := snapped(value)):
        text = gettext("it needs a whole number where it has {value:g}")
        raise ValueError(text.format(value=value))
    return int(value)


def plus(a: Any, b: Any) -> Any:
    if isinstance(a, EmptySum) or isinstance(b, EmptySum):
        return b if isinstance(a, EmptySum) else a
    if np.shape(a) != np.shape(b):
        text = gettext("it adds the shapes {left} and {right}")
        raise ValueError(text.format(left=np.shape(a), right=np.shape(b)))
    return a + b


def times(a: Any, b: Any) -> Any:
    if not (np.ndim(a) and np.ndim(b)):
        is_empty = isinstance(a, EmptySum) or isinstance(b, EmptySum)
        return EmptySum(0) if is_empty and np.all(a * b == 0) else a * b
    left = a[:, None] if a.ndim == 1 else a
    if left.ndim > 2 or b.ndim > 2 or left.shape[1] != len(b):
        text = gettext(
            "it multiplies the shapes {left} and {right}. A vector is a column: write "
            r"`u^\top v` or `u \cdot v` for a number, and `u \odot v` entry by entry"
        )
        raise ValueError(text.format(left=a.shape, right=b.shape))
    result = left @ b
    return result.ravel()[0] if result.size == 1 else result


def dot(a: Any, b: Any) -> Any:
    if np.ndim(a) == np.ndim(b) == 1:
        return inner(a, b)
    if np.ndim(a) and np.ndim(b) == 2:
        raise ambiguous(
            gettext("a dot before a matrix"),
            gettext(r"Write `AB`, `v^\top A` or `\langle A, B \rangle`"),
        )
    return times(a, b)


def inner(a: Any, b: Any) -> Any:
    return np.sum(entrywise(a, b))


def entrywise(a: Any, b: Any) -> Any:
    if np.shape(a) != np.shape(b):
        text = gettext("it pairs the entries of the shapes {left} and {right}")
        raise ValueError(text.format(left=np.shape(a), right=np.shape(b)))
    return a * b


def divide(a: Any, b: Any) -> Any:
    quotient = np.divide(a, scalar(b))
    return a if isinstance(a, EmptySum) else quotient


def power(base: Any, exponent: Any) -> Any:
    """A whole power of a matrix."""
    if np.ndim(base) != 2:
        raise ValueError(
            gettext(r"a vector has no powers. Write `\|v\|^2`, or `v_i^2` for an entry")
        )
    if whole(exponent) < 0 and np.linalg.matrix_rank(base) < len(base):
        raise ValueError(gettext("it inverts a singular matrix"))
    return np.linalg.matrix_power(base, whole(exponent))


def transpose(value: Any) -> Any:
    if np.ndim(value) == 1:
        return value[None]
    return value[0] if np.ndim(value) == 2 and len(value) == 1 else np.transpose(value)


def root(value: Any, degree: int) -> Any:
    if degree == 2:
        return np.sqrt(scalar(value))
    sign = -1 if scalar(value) < 0 and degree % 2 else 1
    return sign * np.power(sign * value, 1 / degree)


def factorial(value: Any) -> Any:
    if not 0 <= whole(value) <= LARGEST_FACTORIAL:
        text = gettext("it takes the factorial of {value:g}, outside 0 to {most}")
        raise ValueError(text.format(value=value, most=LARGEST_FACTORIAL))
    return np.float64(math.factorial(whole(value)))


def binomial(n: Any, k: Any) -> Any:
    n, k = whole(n), whole(k)
    if min(k, n - k) > 1024:  # the result then exceeds 2^1024
        raise OverflowError("a binomial coefficient is too large")
    return np.float64(math.comb(n, k) if k >= 0 else 0)


def absolute(value: Any) -> Any:
    if np.ndim(value):
        remedy = gettext(r"Write `\|v\|` or `\det A`")
        raise ambiguous(gettext("`|…|` round an array"), remedy, ", or bind it")
    return np.abs(value)


def norm(value: Any, order: Any = None) -> Any:
    """``order`` is the printed subscript: a number, "fro", or None."""
    if np.ndim(value) < 2 or (value.ndim == 2 and len(value) == 1):
        return np.linalg.norm(np.ravel(value), None if order == "fro" else order)
    if order not in ("fro", 2):
        remedy = gettext(r"Write `\|A\|_F` or `\|A\|_2`")
        raise ambiguous(gettext("this norm of a matrix"), remedy, ", or bind it")
    return np.linalg.norm(value, order)


def apply(name: str, value: Any) -> Any:
    """A function that is printed by its name."""
    if name in OF_NUMBERS:
        return OF_NUMBERS[name](scalar(value))
    if name == r"\operatorname{sign}":
        if scalar(value) == 0:
            reason = gettext("sign(0) is 0 in some books and 1 in others")
            raise Refused(reason, f'. Bind r"{name}"')
        return np.sign(value)
    if name == r"\operatorname{diag}":
        return np.diag(np.atleast_1d(value))
    if name == r"\operatorname{rank}":
        return np.float64(np.linalg.matrix_rank(value))
    if np.ndim(value) and (value.ndim != 2 or len(value) != value.shape[1]):
        text = gettext("`{name}` needs a square matrix, and has the shape {shape}")
        raise ValueError(text.format(name=name, shape=value.shape))
    return OF_SQUARE_MATRICES[name](np.atleast_2d(value))


def logarithm(value: Any, base: Any) -> Any:
    return np.log(scalar(value)) / np.log(scalar(base))


def pick(array: Any, places: list[Any]) -> Any:
    """An entry, by places that count from 0. Python's negative places are an error here."""
    if not places:
        return array
    array = np.asarray(array)
    if array.ndim < len(places):
        raise ValueError(
            "a symbol has more indices than its value has axes. If its letters are no indices, "
            "bind it to `lambda: value`"
        )
    if not all(0 <= place < size for place, size in zip(places, array.shape, strict=False)):
        text = gettext("a subscript is outside its index's range, in the shape {shape}")
        raise ValueError(text.format(shape=array.shape))
    return array[tuple(places)]
