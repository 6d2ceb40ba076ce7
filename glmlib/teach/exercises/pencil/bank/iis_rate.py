"""Chapter 11: how fast IIS converges on the five outcomes, with one feature."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 0.3}
    for low, high in (0.1, 0.2), (0.25, 0.35), (0.55, 0.65), (0.8, 0.9):
        yield {"a": round(rng.uniform(low, high), 2)}


BLANKS = [
    Blank(
        "factor",
        "the factor for the five outcomes",
        asked="c",
        solution="a^2",
        points=_points,
        slips={
            "a": "That factor multiplies the error in the weight, and J − J* is quadratic in it.",
            "(1 - a)^2": (
                "The eigenvalue is the share of the error that a step removes, and you need the "
                "share that is left."
            ),
            "1 - a": (
                "That is the eigenvalue. Find what a step does to the error, and then to J − J*."
            ),
        },
    )
]
