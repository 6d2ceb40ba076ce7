"""Compare the student's result with the expected one, and word the difference."""

from typing import Any

import numpy as np

from glmlib.teach.exercises.definition import Case, Part
from glmlib.teach.language import gettext

MOST_SHOWN = 60  # entries of an array; a larger one is abridged
DIGITS, ALL_DIGITS = 8, 17  # shown as a rule; and enough to tell any two floats apart
NEARLY = 1e-4  # a relative error below this suggests rounding rather than a wrong formula
RESULT = "the result"  # the name of a function's only value
ROUNDINGS = 100  # errors of this many roundings are put down to a short type of float


def shown(value: Any, indent: int = 0, digits: int = DIGITS) -> str:
    """A value as the student would type it. A function is shown by its docstring."""
    if callable(value):
        return gettext("the function {function}").format(function=value.__doc__ or value.__name__)
    if not isinstance(value, np.ndarray | np.generic | float):
        return repr(value)
    formatter: Any = {"float_kind": lambda number: f"{number:z.{digits}g}"}
    options = {"threshold": MOST_SHOWN, "formatter": formatter, "prefix": " " * indent}
    return np.array2string(np.asarray(value), 88, separator=", ", **options)


def difference(part: Part, case: Case, result: Any, expected: Any) -> str:
    """The first way in which the result differs from the expected one, or nothing."""
    names, pairs = part.returns or (RESULT,), [(result, expected)]
    if part.returns:
        if not (isinstance(result, tuple | list) and len(result) == len(names)):
            text = gettext("It must return {count} values: {names}.")
            return text.format(count=len(names), names=", ".join(map(gettext, names)))
        pairs = list(zip(result, expected, strict=True))
    values = []
    for name, (yours, ours) in zip(names, pairs, strict=True):
        try:
            values.append(np.asarray(yours).astype(float, casting="same_kind"))
        except TypeError, ValueError:
            text = gettext("Expected real numbers for {name}, and got {yours}.")
            return text.format(name=gettext(name), yours=f"{yours!r:.200}")
        if values[-1].shape != np.shape(ours):
            text = gettext("Expected {expected} for {name}, and got {yours}.")
            shapes = text.format(
                expected=_shape(ours), name=gettext(name), yours=_shape(values[-1])
            )
            return shapes + _both(values[-1], np.asarray(ours))
    if part.measure:
        found = dict(part.measure(values if part.returns else values[0], case))
        wanted = dict(part.measure(expected, case))
    else:
        found = dict(zip(names, values, strict=True))
        wanted = {name: ours for name, (_, ours) in zip(names, pairs, strict=True)}
    for name in wanted:
        yours, ours = np.asarray(found[name], float), np.asarray(wanted[name], float)
        size = np.abs(ours[np.isfinite(ours)]).max(initial=0)
        allowed = part.atol + part.tol * size
        if (wrong := ~np.isclose(yours, ours, rtol=0, atol=allowed)).any():
            error = np.abs(yours[wrong] - ours[wrong]).max()
            types = [np.asarray(value).dtype for value, _ in pairs]
            return _compared(name, yours, ours, wrong) + _precision(error, allowed, size, types)
    return ""


def _compared(name: str, yours: np.ndarray, ours: np.ndarray, wrong: np.ndarray) -> str:
    """Both values, with enough digits to show that the first wrong entry is wrong."""
    first = tuple(int(k) for k in np.argwhere(wrong)[0])
    digits = DIGITS
    while digits < ALL_DIGITS and shown(yours[first], 0, digits) == shown(ours[first], 0, digits):
        digits += 1
    if ours.size > MOST_SHOWN:
        text = gettext("Compare {name}, at {place}.").format(name=gettext(name), place=list(first))
        return text + _both(yours[first], ours[first], digits)
    return gettext("Compare {name}.").format(name=gettext(name)) + _both(yours, ours, digits)


def _precision(error: float, allowed: float, size: float, types: list[np.dtype]) -> str:
    """What to look for if the error is as small as rounding, or nothing."""
    amount = gettext("They differ by {error:.2g}, and the check allows {allowed:.2g}.")
    amount = amount.format(error=error, allowed=allowed)
    for kind in types:
        is_short = kind in (np.float16, np.float32)
        if is_short and error < ROUNDINGS * float(np.finfo(kind).eps) * max(size, 1):
            cause = gettext("Your result is a {kind}, which lacks the precision. Use float64.")
            return f"\n{amount}\n{cause.format(kind=kind)}"
    if error < NEARLY * size:
        cause = gettext(
            "The cause may be lost precision: float32, rounding, a small added constant, or a "
            "loop that stops early."
        )
        return f"\n{amount}\n{cause}"
    return ""


def _shape(value: Any) -> str:
    if not np.ndim(value):
        return gettext("one number")
    return gettext("an array of shape {shape}").format(shape=np.shape(value))


def _both(yours: Any, ours: Any, digits: int = DIGITS) -> str:
    lines = gettext("  yours:    {yours}\n  expected: {expected}")
    return "\n" + lines.format(yours=shown(yours, 12, digits), expected=shown(ours, 12, digits))
