"""Chapter 8: the fit under a penalty that grows without limit."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {r"\bar{y}": 0.2, "v": np.array([2, -3])}
    for share in rng.uniform([0.1, 0.3, 0.6, 0.8], [0.2, 0.4, 0.7, 0.9]).round(2):
        yield {r"\bar{y}": share, "v": rng.uniform([1.5, -4], [4, -1.5]).round(1)}


def _shares(rng: Generator) -> Iterator[Point]:
    for point in _points(rng):
        yield {r"\bar{y}": point[r"\bar{y}"]}


BLANKS = [
    Blank(
        "intercept",
        "the limit of the intercept",
        asked=r"\lim b^*",
        solution=r"\ln(\bar{y} / (1 - \bar{y}))",
        points=_shares,
        slips={
            "0": "The penalty pulls the weights to 0, but it leaves out the intercept.",
            r"\bar{y}": "This is the limit of the probabilities. Which score gives it?",
            r"\bar{y} / (1 - \bar{y})": "These are the odds. Which score gives them?",
        },
    ),
    Blank(
        "weights",
        "the limit of λ times the weights",
        asked=r"\lim \lambda w^*",
        solution=r"\bar{y}(1 - \bar{y}) v",
        points=_points,
        slips={
            "0": "The weights tend to 0, but λ grows. Set the gradient in w to zero.",
            "v": "The direction is right. Each class also brings its size and its residual.",
            "v / 4": "This holds for classes of equal size, where the probabilities tend to 1/2.",
        },
    ),
]
