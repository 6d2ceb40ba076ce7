"""Turn a blank that asks for a formula into one that asks for its value at a student's numbers."""

from collections import Counter
from dataclasses import replace

import numpy as np

from glmlib.teach.exercises.pencil.definition import Blank, Point
from glmlib.teach.exercises.pencil.evaluation import value
from glmlib.teach.exercises.pencil.marking import FEWEST_DIGITS, Marked, mark
from glmlib.teach.latex.operations import is_whole

GIVEN_DIGITS = 6  # a drawn number is cut to these before it is shown and used
EXACT_DIGITS = 17  # enough to tell any two floats apart
MOST_ENTRIES = 4  # in a vector that is still easy by hand
TRIAL_SEEDS = range(1, 25)
MOST_ALIKE = 4  # of the trial seeds may share an answer; with more, a friend's would often do


def varying_place(blank: Blank) -> int | None:
    """The last place in a draw where the answer varies with the seed. None keeps the formula."""
    draws = [blank.draw(seed) for seed in TRIAL_SEEDS]
    if not blank.symbols or blank.indices or not all(map(_is_easy, draws[0][-1].values())):
        return None
    for place in reversed(range(min(map(len, draws)))):
        answers: Counter[str] = Counter()
        for draw in draws:
            answers[written(value(blank, blank.solution, draw[place]), FEWEST_DIGITS)] += 1
            if answers.most_common(1)[0][1] > MOST_ALIKE:
                break
        else:
            return place
    return None


def _is_easy(given: object) -> bool:
    array = np.asarray(given)
    return not callable(given) and array.ndim <= 1 and array.size <= MOST_ENTRIES


def point(blank: Blank, place: int, seed: int) -> Point:
    """The numbers exactly as ``written`` shows them."""
    cut = np.vectorize(lambda number: float(written(number)))
    return {symbol: cut(given)[()] for symbol, given in blank.draw(seed)[place].items()}


def written(values: np.ndarray | float, digits: int = GIVEN_DIGITS) -> str:
    if np.ndim(values):
        return f"({', '.join(written(each, digits) for each in np.asarray(values))})"
    return np.format_float_positional(values + 0.0, digits, fractional=False, trim="-")


def as_constant(blank: Blank, numbers: Point, digits: int = EXACT_DIGITS) -> Blank:
    solution = written(value(blank, blank.solution, numbers), digits)
    return Blank(blank.name, blank.title, blank.asked, solution)


def mark_value(blank: Blank, numbers: Point, typed: str) -> Marked:
    exact = as_constant(blank, numbers)
    if not is_whole(value(blank, blank.solution, numbers)):
        # `mark` takes only a decimal for rounded, yet 443 is 443.3 to three digits.
        for digits in FEWEST_DIGITS, FEWEST_DIGITS + 1:
            rounded = replace(exact, solution=as_constant(blank, numbers, digits).solution)
            if "." not in rounded.solution and (marked := mark(rounded, typed)).verdict.right:
                return marked
    return mark(exact, typed)
