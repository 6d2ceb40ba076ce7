"""Chapter 1: the sum of the scores of each class of XOR."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    for w_1, w_2, b in [(2, 3, 7), *rng.uniform(1.2, 4, (4, 3)).round(2) * [1, -1, -1]]:
        yield {"w_1": w_1, "w_2": w_2, "b": b}


_INTERCEPT = {
    "0": "The weights cancel, but each score also holds the intercept.",
    "b": "Each of the two scores has an intercept of its own.",
}

BLANKS = [
    Blank(
        "positive",
        "the sum for the positive samples",
        asked="S_+",
        solution="2b",
        points=_points,
        slips=_INTERCEPT,
    ),
    Blank(
        "negative",
        "the sum for the negative samples",
        asked="S_-",
        solution="2b",
        points=_points,
        slips=_INTERCEPT | {"-2b": "Add the scores themselves, without their labels."},
    ),
]
