"""Chapter 9: the best fixed learning rate on a quadratic."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 9}
    for a in rng.uniform([1.5, 4, 12, 50], [2.5, 8, 30, 90]).round(1):
        yield {"a": a}


BLANKS = [
    Blank(
        "rate",
        "the best learning rate",
        asked=r"\eta",
        solution="2 / (a + 1)",
        points=_points,
        slips={
            "1 / a": "This is best for the steep direction alone. A larger rate helps the other.",
            "2 / a": "This is the limit, at which the error in the steep direction never shrinks.",
        },
    ),
    Blank(
        "factor",
        "the larger factor at that rate",
        asked="c",
        solution="(a - 1) / (a + 1)",
        points=_points,
        slips={
            "1 - 1 / a": "This is the factor at the rate 1/a, and a better rate exists.",
            "2 / (a + 1)": "This is the share of the error that a step removes. What is left?",
        },
    ),
    Blank(
        "steps",
        "the number of steps when a is 100",
        asked="t",
        solution="691",
        slips={
            "690": "After these steps the error is still a little too large. Round upwards.",
            "1375": "This is the number of steps at the rate 1/a, and a better rate exists.",
        },
    ),
]
