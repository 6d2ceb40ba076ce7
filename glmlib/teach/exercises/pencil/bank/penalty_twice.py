"""Chapter 8: the penalty that gives the same fit when every sample is entered twice."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _strengths(rng: Generator) -> Iterator[Point]:
    yield {r"\lambda": 0.1, "N": 10}
    for N, lam in zip([6, 7, 9, 12], rng.uniform(0.2, 0.8, 4).round(2), strict=True):
        yield {r"\lambda": lam, "N": N}


def _prices(rng: Generator) -> Iterator[Point]:
    yield {"C": 6, "N": 10}
    for N, C in zip([6, 7, 9, 12], rng.uniform(1.5, 5, 4).round(2), strict=True):
        yield {"C": C, "N": N}


BLANKS = [
    Blank(
        "strength",
        "the strength for the doubled data",
        asked=r"\lambda'",
        solution=r"\lambda",
        points=_strengths,
        slips={
            r"2 \lambda": "The penalty is added to the mean loss, and not to the summed loss.",
            r"\lambda / 2": "This keeps C fixed. What does the doubling do to the mean loss?",
        },
    ),
    Blank(
        "price",
        "the weight of the summed loss for the doubled data",
        asked="C'",
        solution="C / 2",
        points=_prices,
        slips={
            "C": "C multiplies the summed loss, which now has twice as many terms.",
            "2 C": "The summed loss has already grown, and a larger C adds to that growth.",
        },
    ),
]
