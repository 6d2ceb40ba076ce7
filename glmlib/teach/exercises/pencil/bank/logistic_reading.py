"""Chapter 7: the probabilities of a model with one feature."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"x": 4}
    for x in rng.uniform([-3, 1.2, 3.3, 5], [-1.2, 2.7, 4.7, 7]).round(2):
        yield {"x": x}


BLANKS = [
    Blank(
        "probability",
        "the probability of class 1",
        asked="p",
        solution="2^x / (2^x + 8)",
        points=_points,
        slips={
            "2^x / 8": "These are the odds, which can exceed 1. Turn them into a probability.",
            "8 / (2^x + 8)": "This is the probability of class 0.",
            r"x \ln 2 - \ln 8": "This is the score, which is the logarithm of the odds.",
        },
    ),
    Blank(
        "place",
        "the point where the probability is 0.8",
        asked="x",
        solution="5",
        slips={
            r"\ln(6.4) / \ln(2)": "There the odds are 0.8. Which odds give the probability 0.8?",
            "1": "There it is class 0 that has the probability 0.8.",
        },
    ),
]
