"""Chapter 18: naive Bayes and logistic regression on copies of one feature."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(_: Generator) -> Iterator[Point]:
    for n in 3, 2, 4, 5, 7:
        yield {"n": n}


BLANKS = [
    Blank(
        "naive",
        "the probability from naive Bayes",
        asked=r"p_{\text{NB}}",
        solution="3^n / (3^n + 1)",
        points=_points,
        slips={
            "3^n": "Those are the odds. Turn them into a probability.",
            "(3/4)^n": "That is the probability of the features in class 1. Apply Bayes' rule.",
            "3n / (3n + 1)": "It is the log-odds of the columns that add, and not their odds.",
        },
    ),
    Blank(
        "logistic",
        "the probability from logistic regression",
        asked=r"p_{\text{LR}}",
        solution=r"\frac34",
        points=_points,
        slips={
            "3^n / (3^n + 1)": "Logistic regression chooses all its weights together.",
            "3": "Those are the odds. Turn them into a probability.",
        },
    ),
]
