"""Chapter 13: the standard errors of a Poisson regression on two groups."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _totals(rng: Generator) -> Iterator[Point]:
    yield {"u": 4, "v": 12}
    for u, v in rng.choice(range(2, 60), (5, 2), replace=False).tolist():
        yield {"u": u, "v": v}


BLANKS = [
    Blank(
        "errors",
        "the two standard errors for the six counts",
        asked=r"(\text{SE}_w, \text{SE}_b)",
        solution=r"(\sqrt{2/9}, \sqrt{1/6})",
        slips={
            "(2/9, 1/6)": "The diagonal of the covariance holds variances. Take their roots.",
            r"(\sqrt{1/18}, \sqrt{1/24})": "Invert the whole matrix, and not just its diagonal.",
            r"(\sqrt{1/6}, \sqrt{2/9})": "The weight comes first, and the intercept last.",
        },
    ),
    Blank(
        "general",
        "the weight's standard error for any totals",
        asked=r"\text{SE}_w",
        solution=r"\sqrt{1/u + 1/v}",
        points=_totals,
        slips={
            "1/u + 1/v": "That is the variance of the weight.",
            r"\sqrt{1/v}": "The weight compares two groups, and both of their means are uncertain.",
            r"\sqrt{1/u}": "That is the standard error of the intercept.",
        },
    ),
]
