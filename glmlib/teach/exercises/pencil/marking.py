"""Compare a typed answer with the solution at several points, and say what is wrong."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from glmlib.teach.exercises.judge import NOT_ATTEMPTED, RIGHT, WRONG, Verdict, headed
from glmlib.teach.exercises.pencil.definition import Blank, Point, load
from glmlib.teach.exercises.pencil.evaluation import value
from glmlib.teach.exercises.pencil.typed import as_latex
from glmlib.teach.language import gettext
from glmlib.teach.latex.operations import is_whole
from glmlib.teach.latex.refusal import Refused

TOLERANCE = 1e-9  # of each entry
ROUNDING = 1e-13  # of the largest entry, or of 1 if all are 0
FEWEST_DIGITS, MOST_DIGITS = 3, 10  # significant ones, in a rounded constant
SHOWN_DIGITS = 4
NEAR = 0.05  # a decimal with a smaller relative error may be the right value, badly rounded

type Values = list[np.ndarray]


class Marked(NamedTuple):
    verdict: Verdict
    latex: str  # the answer as it was read, with its left side; empty if it could not be read


def read(blank: Blank, typed: str) -> str:
    """The answer in LaTeX, without the left side that a student may have typed too."""
    left, equals, right = typed.replace("＝", "=").partition("=")
    if equals and _letters(left) == _letters(blank.asked):
        typed = right
    return as_latex(typed, blank.symbols)


def _letters(name: str) -> str:
    """So that `w*` and `lambda_max` are taken for `w^*` and `\\lambda_{\\text{max}}`."""
    with suppress(Refused):
        name = as_latex(name)
    return re.sub(r"\\(text|mathrm|operatorname|times)|[\\{}()\[\]_^*\s]", "", name)


def blanks_for(label: str, typed: Mapping[str, str]) -> dict[str, Blank]:
    """The exercise's blanks. Raises a TypeError unless ``typed`` has texts by their names."""
    blanks = load(label)
    for name, text in typed.items():
        if name not in blanks:
            fault = gettext("{label} has no blank named {name}. It has: {names}.")
            raise TypeError(fault.format(label=label, name=name, names=", ".join(blanks)))
        if not isinstance(text, str):
            fault = gettext('Put the answer between quotation marks, as in {name}=r"1/2".')
            raise TypeError(fault.format(name=name))
    return blanks


def has_misread_backslash(text: str) -> bool:
    """Without an r before it, Python turns the start of `\\frac` into a control character."""
    return not text.replace("\n", "").isprintable() and text.isascii()


def mark_all(label: str, typed: Mapping[str, str]) -> list[Marked]:
    """Mark each blank of an exercise. ``typed`` has the answers by the blanks' names."""
    blanks = blanks_for(label, typed)
    for name, text in typed.items():
        if has_misread_backslash(text):
            fault = gettext('Python has misread a backslash. Write an r first: {name}=r"…".')
            raise ValueError(fault.format(name=name))
    return [mark(blank, typed.get(name, "")) for name, blank in blanks.items()]


def mark(blank: Blank, typed: str, seed: int = 0) -> Marked:
    title = gettext(blank.title)
    if not typed.strip():
        return Marked(headed(NOT_ATTEMPTED, title), "")
    try:
        latex = read(blank, typed)
        fault = _fault(blank, latex, blank.draw(seed))
    except Refused as refusal:
        text = gettext("{title}: this cannot be marked, because {reason}.")
        return Marked(Verdict(WRONG, text.format(title=title, reason=refusal)), "")
    return Marked(headed(WRONG if fault else RIGHT, title, *fault), f"{blank.asked} = {latex}")


def _fault(blank: Blank, latex: str, points: list[Point]) -> list[str]:
    """Where the answer fails, and a hint. Nothing if it is right."""
    yours = []
    for point in points:
        try:
            yours.append(value(blank, latex, point))
        except ArithmeticError:
            if where := _where(point):
                return [gettext("At {point}, yours has no finite value.").format(point=where)]
            return [gettext("Yours has no finite value.")]
    ours = _values(blank, blank.solution, points)
    if not ours[0].ndim and yours[0].ndim and re.search(r"\d,\d", latex):
        raise Refused(gettext("a comma makes a list. Write a number as 1250 or as 1.25"))
    is_rounded = not blank.symbols and "." in latex
    for point, found, wanted in zip(points, yours, ours, strict=True):
        if not _agree(found, wanted, is_rounded):
            hint = next(_hints(blank, yours, ours, points, is_rounded), "")
            return [_difference(point, found, wanted, is_rounded), hint]
    return []


def _values(blank: Blank, latex: str, points: list[Point]) -> Values:
    return [value(blank, latex, point) for point in points]


def _agree(yours: np.ndarray, ours: np.ndarray, is_rounded: bool = False) -> bool:
    return yours.shape == ours.shape and bool(_right_entries(yours, ours, is_rounded).all())


def _right_entries(yours: np.ndarray, ours: np.ndarray, is_rounded: bool) -> np.ndarray:
    allowed = ROUNDING * (np.abs(ours).max() or 1)
    right = np.isclose(yours, ours, TOLERANCE, allowed)
    for digits in range(FEWEST_DIGITS, MOST_DIGITS) if is_rounded else ():
        # Either way at a tie, so that 0.3125 may be 0.312 or 0.313.
        for nudge in 1 - TOLERANCE, 1 + TOLERANCE:
            right |= np.isclose(yours, _rounded(ours * nudge, digits), TOLERANCE, allowed)
    return right


def _rounded(values: np.ndarray, digits: int) -> np.ndarray:
    """To so many significant digits, but never before the decimal point."""
    texts = (f"{each:.{max(digits, len(str(int(abs(each)))))}g}" for each in np.ravel(values))
    return np.reshape([*map(float, texts)], np.shape(values))


def _difference(point: Point, yours: np.ndarray, ours: np.ndarray, is_rounded: bool) -> str:
    if yours.shape != ours.shape:
        text = gettext("The answer is {expected}, and yours is {yours}.")
        return text.format(expected=_kind(ours), yours=_kind(yours))
    if point:
        digits = SHOWN_DIGITS
        while _shown(yours, digits) == _shown(ours, digits):
            digits += 1
        if where := _where(point):
            text = gettext("At {point}, yours is {yours}, and should be {expected}.")
        else:
            text = gettext("Yours is {yours}, and should be {expected}.")
        return text.format(point=where, yours=_shown(yours, digits), expected=_shown(ours, digits))
    # The right value of a constant would be the whole answer.
    place = tuple(np.argwhere(~_right_entries(yours, ours, is_rounded))[0])
    if place and yours[place] > ours[place]:
        text = gettext("Entry {entry} of yours is {yours}, which is too large.")
    elif place:
        text = gettext("Entry {entry} of yours is {yours}, which is too small.")
    elif yours > ours:
        text = gettext("Yours is {yours}, which is too large.")
    else:
        text = gettext("Yours is {yours}, which is too small.")
    entry = ", ".join(str(k + 1) for k in place)
    return text.format(entry=entry, yours=_shown(yours[place], 2 * SHOWN_DIGITS))


def _hints(
    blank: Blank, yours: Values, ours: Values, points: list[Point], is_rounded: bool
) -> Iterator[str]:
    """The hints that fit, the exercise's own first."""

    def equals(others: Values) -> bool:
        return all(_agree(*pair, is_rounded) for pair in zip(yours, others, strict=True))

    for slip, hint in blank.slips.items():
        if equals(_values(blank, slip, points)):
            yield gettext(hint)
    if yours[0].shape != ours[0].shape:
        return
    if equals([-each for each in ours]):
        yield gettext("It has the opposite sign. Look for a lost minus.")
    if "N" in points[0] and equals([p["N"] * each for p, each in zip(points, ours, strict=True)]):
        yield gettext("It is N times too large. Did you take a sum in place of a mean?")
    if is_rounded and np.allclose(yours[0], ours[0], NEAR, 0):
        if is_whole(ours[0]):
            yield gettext("It is near. The answer is a whole number.")
        text = gettext("If you rounded, give the exact value, or {digits} correct digits.")
        yield text.format(digits=FEWEST_DIGITS)
    if blank.symbols and (size := np.vdot(ours[0], ours[0])):
        factor = np.vdot(yours[0], ours[0]) / size
        if factor and equals([factor * each for each in ours]):
            yield gettext("It is right but for a constant factor.")


def _where(point: Point) -> str:
    given = [f"{key} = {_shown(each)}" for key, each in point.items() if not callable(each)]
    return ", ".join(given)


def _kind(array: np.ndarray) -> str:
    if array.ndim == 2:
        return gettext("a {rows} × {columns} matrix").format(
            rows=len(array), columns=array.shape[1]
        )
    if array.ndim:
        return gettext("a vector with {count} entries").format(count=len(array))
    return gettext("one number")


def _shown(values: np.ndarray, digits: int = SHOWN_DIGITS) -> str:
    if np.ndim(values):
        return f"({', '.join(_shown(each, digits) for each in values)})"
    return f"{float(values):z.{digits}g}"
