"""Chapter 5: the SVM whose Gram matrix is the identity."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"m": 3, "n": 7, "N": 10}
    for m, n in rng.integers(2, 5, (3, 2)) + [[5, 0], [0, 4], [9, 3]]:
        yield {"m": int(m), "n": int(n), "N": int(m + n)}


BLANKS = [
    Blank(
        "multiplier",
        "the multiplier of a positive sample",
        asked=r"\alpha_i^*",
        solution="2n / N",
        points=_points,
        slips={
            "1": "The multipliers of the two classes must have the same sum.",
            "2m / N": "Check the class: the smaller one needs the larger multipliers.",
        },
    ),
    Blank(
        "intercept",
        "the intercept",
        asked="b^*",
        solution="(m - n) / N",
        points=_points,
        slips={
            "0": "That would make all multipliers 1, which balances only classes of equal size.",
            "m / N": "The labels are +1 and −1 here, and not 1 and 0.",
        },
    ),
]
