"""Chapter 10: the five outcomes, with one fact and with two."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 0.2}
    for low, high in (0.1, 0.2), (0.25, 0.35), (0.55, 0.65), (0.8, 0.9):
        yield {"a": round(rng.uniform(low, high), 2)}


BLANKS = [
    Blank(
        "weight",
        "the weight, with one fact",
        asked="w_1",
        solution=r"\ln \frac{3a}{2(1 - a)}",
        points=_points,
        slips={
            r"\frac{3a}{2(1 - a)}": "That is the feature's factor. The weight is its logarithm.",
            r"\ln \frac{a}{1 - a}": "Two outcomes have the feature on, and three have it off.",
            r"\ln \frac{a}{2}": "That is the logarithm of P(A). Remember the partition function.",
        },
    ),
    Blank(
        "probability",
        "the probability of A, with both facts",
        asked="u",
        solution=r"\frac{3 + 2a - \sqrt{4a^2 - 4a + 9}}{4}",
        points=_points,
        slips={
            r"\frac{3 + 2a + \sqrt{4a^2 - 4a + 9}}{4}": "This root makes P(B) negative.",
            "a/2": "The second fact tells A from B, so they need not share equally.",
        },
    ),
]
