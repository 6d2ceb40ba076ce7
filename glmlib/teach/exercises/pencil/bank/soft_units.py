"""Chapter 4: the price of a slack after a change of units."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 10, "C": 3}
    for a, C in rng.uniform(0.2, 4, (5, 2)).round(2):
        yield {"a": a, "C": C}


BLANKS = [
    Blank(
        "price",
        "the new price",
        asked="C'",
        solution="C / a^2",
        points=_points,
        slips={
            "C": "The slacks stay as they were, but the weights do not.",
            "C / a": "The weights are divided by a, and the objective holds their square.",
            "a^2 C": "Longer features need shorter weights, so the first term becomes smaller.",
        },
    )
]
