"""Chapter 14: the score that the squared loss prefers."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    for p in [0.8, *rng.uniform(0.1, 0.4, 2).round(2), *rng.uniform(0.6, 0.9, 2).round(2)]:
        yield {"p": p}


BLANKS = [
    Blank(
        "score",
        "the best score",
        asked="s^*",
        solution="2p - 1",
        points=_points,
        slips={
            "p": "That is the best score for the labels 0 and 1. Ours are +1 and −1.",
            r"\ln \frac{p}{1 - p}": "That is the logistic loss's best score. Use the squared loss.",
        },
    )
]
