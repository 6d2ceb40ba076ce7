"""Chapter 18: the log-odds of two Gaussian classes with unequal variances."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"x": 2}
    for x in rng.uniform([-4, -0.9, 0.2, 2.2], [-1.5, -0.2, 0.9, 4]).round(2):
        yield {"x": x}


BLANKS = [
    Blank(
        "log_odds",
        "the log-odds",
        asked="s",
        solution=r"\frac38 x^2 - \ln 2",
        points=_points,
        slips={
            r"\frac38 x^2": "The factors in front of the two densities differ, and do not cancel.",
            r"\frac38 x^2 + \ln 2": "The wider density is the lower one at x = 0.",
            r"\frac14 x^2 - \frac12 \ln 2": "The standard deviation is 2, so the variance is 4.",
        },
    ),
    Blank(
        "boundary",
        "the positive point of the boundary",
        asked="x_0",
        solution=r"\sqrt{\frac83 \ln 2}",
        slips={
            r"\frac83 \ln 2": "That is the square of the point.",
            r"\sqrt{2 \ln 2}": "The standard deviation is 2, so the variance is 4.",
        },
    ),
]
