"""Chapter 18: two Gaussian classes on a line, when one is rare."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"q": 0.2}
    for q in rng.uniform([0.05, 0.25, 0.55, 0.75], [0.2, 0.45, 0.7, 0.95]).round(2):
        yield {"q": q}


BLANKS = [
    Blank(
        "intercept",
        "the intercept",
        asked="b",
        solution=r"-2 + \ln \frac{q}{1 - q}",
        points=_points,
        slips={
            r"-2 + \ln q": "The prior log-odds compare the probabilities of both classes.",
            r"-2 + \ln \frac{1 - q}{q}": "A rarer class 1 should lower the score.",
            r"\ln \frac{q}{1 - q}": "The densities add a constant of their own to the score.",
        },
    ),
    Blank(
        "boundary",
        "the boundary, for one sample in ten",
        asked="x_0",
        solution=r"1 + \ln 3",
        slips={
            "1": "The densities cross there, but the classes are no longer equally common.",
            r"1 - \ln 3": "The region of the rare class should shrink.",
            r"2 + \ln 9": "The boundary has wx + b = 0, and w is not 1.",
        },
    ),
    Blank(
        "probability",
        "the probability of class 1 at its mean",
        asked="p",
        solution="e^2 / (e^2 + 9)",
        slips={
            "e^2 / 9": "Those are the odds. Turn them into a probability.",
            "e^2 / (e^2 + 1)": "That would be right if the classes were equally common.",
            "9 / (e^2 + 9)": "That is the probability of class 0.",
        },
    ),
]
