"""Chapter 3: the hard-margin SVM of two samples."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"x_1": np.array([5.0, 6]), "x_2": np.array([2.0, 2])}
    for x_1, x_2 in rng.uniform(-4, 4, (3, 2, 3)).round(1):
        yield {"x_1": x_1, "x_2": x_2}


BLANKS = [
    Blank(
        "multiplier",
        "the first multiplier",
        asked=r"\alpha_1^*",
        solution=r"2 / \|x_1 - x_2\|^2",
        points=_points,
        slips={
            r"1 / \|x_1 - x_2\|^2": "The first sum in W holds both multipliers, which are equal.",
            r"2 / \|x_1 + x_2\|^2": "In w, each sample is multiplied by its label.",
        },
    ),
    Blank(
        "weights",
        "the weights",
        asked="w^*",
        solution=r"\frac{2 (x_1 - x_2)}{\|x_1 - x_2\|^2}",
        points=_points,
        slips={
            "x_1 - x_2": "The direction is right, but the length must put each sample on its edge.",
            r"\frac{x_1 - x_2}{\|x_1 - x_2\|^2}": "The two samples must have the scores 1 and −1.",
        },
    ),
    Blank(
        "intercept",
        "the intercept",
        asked="b^*",
        solution=r"(\|x_2\|^2 - \|x_1\|^2) / \|x_1 - x_2\|^2",
        points=_points,
        slips={
            r"-\frac{2 (x_1 - x_2) \cdot x_1}{\|x_1 - x_2\|^2}": (
                "This gives the positive sample the score 0, but it belongs on its edge."
            ),
            r"\frac{\|x_2\|^2 - \|x_1\|^2}{2}": (
                "This intercept suits the weights x₁ − x₂, which do not have the optimal length."
            ),
        },
    ),
]
