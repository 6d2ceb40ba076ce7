"""Chapter 3: the margin from the sum of the multipliers."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    for a in 9, *rng.uniform(1.2, 8, 2).round(2), 0.4:
        yield {"a": a}


BLANKS = [
    Blank(
        "margin",
        "the margin",
        asked=r"\gamma",
        solution=r"1 / \sqrt{a}",
        points=_points,
        slips={
            "1 / a": "The sum gives the squared length of w, and the margin needs its length.",
            r"1 / \sqrt{2a}": "The dual's optimum is less than a, because W has a second term.",
            r"2 / \sqrt{a}": "That is the width of the whole strip, from one edge to the other.",
        },
    ),
    Blank(
        "five_points",
        "the margin of the five points",
        asked=r"\gamma",
        solution=r"1 / \sqrt5",
        slips={
            r"\sqrt{2/5}": "Add the multipliers of both classes.",
            r"2 / \sqrt5": "That is the width of the whole strip, from one edge to the other.",
        },
    ),
]
