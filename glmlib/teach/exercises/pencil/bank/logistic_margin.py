"""Chapter 7: the logistic loss as a function of the functional margin."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {r"\hat{\gamma}": 2}
    for margin in rng.uniform([-5, -0.8, 0.2, 2.5], [-1.5, -0.2, 0.8, 5]).round(2):
        yield {r"\hat{\gamma}": margin}


BLANKS = [
    Blank(
        "loss",
        "the logistic loss",
        asked=r"\ell",
        solution=r"\ln(1 + e^{-\hat{\gamma}})",
        points=_points,
        slips={
            r"\ln(1 + e^{\hat{\gamma}})": "A larger margin should give a smaller loss.",
            r"1 / (1 + e^{-\hat{\gamma}})": (
                "This is the probability of the true label. How does the loss follow from it?"
            ),
        },
    )
]
