"""Chapter 12: how far log-sum-exp is from the maximum, and the least loss of a mistake."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"n": 3}
    for n in rng.choice(range(4, 20), 4, replace=False):
        yield {"n": int(n)}


BLANKS = [
    Blank(
        "gap",
        "the greatest gap",
        asked="c",
        solution=r"\ln n",
        points=_points,
        slips={
            "n": "That factor bounds the sum of the exponentials. Now take the logarithm.",
            r"\ln(n - 1)": "The largest score has a term in the sum too.",
        },
    ),
    Blank(
        "least_loss",
        "the bound on the loss of a mistake",
        asked=r"\ell_{\min}",
        solution=r"\ln 2",
        slips={"1/2": "That bounds the probability of the sample's own class. What is its loss?"},
    ),
]
