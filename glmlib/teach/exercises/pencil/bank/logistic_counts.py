"""Chapter 7: what the fitted probabilities add up to."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    """The first four samples are corners whose diagonals cross, so the classes overlap."""
    X = np.array([[2, 2], [5, 6], [2, 5], [6, 3], [3, 4], [4, 2], [7, 4], [4, 7], [3, 8]])
    y = np.array([1, 1, 0, 0, 0, 1, 0, 1, 1])
    yield {"y_i": y[:5], "x_i": X[:5], "N": 5}
    for N in 6, 7, 8, 9:
        moved = X[:N] + rng.uniform(-0.4, 0.4, (N, 2)).round(1)
        yield {"y_i": y[:N], "x_i": moved, "N": N}


def _labels(rng: Generator) -> Iterator[Point]:
    for point in _points(rng):
        yield {"y_i": point["y_i"], "N": point["N"]}


BLANKS = [
    Blank(
        "total",
        "the sum of the probabilities",
        asked=r"\sum_i p_i",
        solution=r"\sum_i y_i",
        points=_labels,
        indices={"i": "N"},
        slips={
            "1": "One sample's two probabilities add up to 1, but this sum is over the samples.",
            r"\frac1N \sum_i y_i": "This is the mean of the probabilities, and we want their sum.",
        },
    ),
    Blank(
        "weighted",
        "the sum of the samples, each times its probability",
        asked=r"\sum_i p_i x_i",
        solution=r"\sum_i y_i x_i",
        points=_points,
        indices={"i": "N"},
        slips={
            r"\frac1N \sum_i y_i x_i": "The factor 1/N multiplies both terms, so it cancels.",
            r"\sum_i (2 y_i - 1) x_i": "The residual uses the labels 0 and 1, and not ±1.",
        },
    ),
]
