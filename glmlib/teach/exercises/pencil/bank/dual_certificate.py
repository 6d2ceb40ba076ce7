"""Chapter 2: the squared length of the average update, from the Gram matrix."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _point(X: np.ndarray, y: np.ndarray, n: np.ndarray) -> Point:
    return {"n_i": n, "y_i": y, "G_{ij}": X @ X.T, "T": int(n.sum()), "N": len(y)}


def _points(rng: Generator) -> Iterator[Point]:
    yield _point(np.array([[3, 3], [1, 1]]), np.array([1, -1]), np.array([2, 5]))
    for N in 3, 3, 4, 5:
        counts = rng.choice(np.arange(2, 9), N, replace=False)
        yield _point(rng.normal(size=(N, 3)).round(1), np.resize([1, -1], N), counts)


_SUM = r"\sum_i \sum_j n_i n_j"

BLANKS = [
    Blank(
        "length",
        "the squared length",
        asked=r"\|z\|^2",
        solution=rf"\frac{{1}}{{T^2}} {_SUM} y_i y_j (G_{{ij}} + 1)",
        points=_points,
        slips={
            rf"\frac{{1}}{{T^2}} {_SUM} y_i y_j G_{{ij}}": (
                "G belongs to the plain samples, but z is made of the augmented ones."
            ),
            rf"\frac{{1}}{{T}} {_SUM} y_i y_j (G_{{ij}} + 1)": "Each copy of z has a factor 1/T.",
            rf"\frac{{1}}{{T^2}} {_SUM} (G_{{ij}} + 1)": (
                "The labels do not cancel, because two different samples may have different ones."
            ),
        },
        indices={"i": "N", "j": "N"},
    )
]
