"""Chapter 4: the dual of the SVM with squared slacks."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _prices(rng: Generator) -> Iterator[Point]:
    for C in 5, 0.3, *rng.uniform(1.2, 4, 2).round(2):
        yield {"C": C}


def _support_vectors(rng: Generator) -> Iterator[Point]:
    w, x = np.array([2.0, -3]), np.array([4.0, 2])
    yield {"w": w, "x_j": x, "y_j": -1, r"\alpha_j": 3, "C": 5}
    yield {"w": -w, "x_j": x, "y_j": 1, r"\alpha_j": 2, "C": 3}
    for y in 1, -1, 1:
        w, x = rng.uniform(-3, 3, (2, 2)).round(1)
        alpha, C = rng.uniform(0.2, 4, 2).round(2)
        yield {"w": w, "x_j": x, "y_j": y, r"\alpha_j": alpha, "C": C}


BLANKS = [
    Blank(
        "diagonal",
        "the number added to the diagonal",
        asked="a",
        solution="1 / (2C)",
        points=_prices,
        slips={
            "1 / (4C)": "The double sum in W already has a factor ½ in front of it.",
            "1 / C": "The price of the slacks has no factor ½ here, so its derivative has a 2.",
        },
    ),
    Blank(
        "intercept",
        "the intercept",
        asked="b",
        solution=r"y_j \bigl( 1 - \alpha_j / (2C) \bigr) - w \cdot x_j",
        points=_support_vectors,
        slips={
            r"y_j - w \cdot x_j": "Every support vector now has slack, and is not on its edge.",
            r"y_j - \alpha_j / (2C) - w \cdot x_j": (
                "The slack is taken from the functional margin, so the label multiplies it too."
            ),
        },
    ),
]
