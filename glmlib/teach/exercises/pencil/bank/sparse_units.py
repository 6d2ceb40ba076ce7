"""Chapter 17: the slope of a column that has a larger copy."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 10, r"\lambda": 0.2}
    for a, lam in rng.uniform([1.5, 0.05], [8, 0.3], (4, 2)).round(2):
        yield {"a": a, r"\lambda": lam}


BLANKS = [
    Blank(
        "slope",
        "the slope in the first weight",
        asked="g_1",
        solution=r"-\lambda / a",
        points=_points,
        slips={
            r"-a \lambda": "The column with the larger numbers has the steeper slope.",
            r"-\lambda": "That is the slope in the second weight, whose column is different.",
            r"\lambda / a": "At an optimum, a weight and its slope have opposite signs.",
        },
    )
]
