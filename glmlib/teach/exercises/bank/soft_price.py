"""Chapter 4: the slacks and the objective of a given hyperplane."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from glmlib.teach.exercises.definition import Case, Part


def price(X: ndarray, y: ndarray, w: ndarray, b: float, C: float) -> tuple[ndarray, float]:
    """xi, the least slack that each sample needs, and the objective F with those slacks.

    X has one sample in each row, and y holds their labels, +1 or -1.
    """
    xi = np.maximum(0, 1 - y * (X @ w + b))
    return xi, float(w @ w / 2 + C * xi.sum())


def _cases(rng: Generator, margins: list[float]) -> Iterator[Case]:
    """Samples that have each of these functional margins, and more that are drawn from them."""
    for N, D, C, b in (3, 2, 2.0, 1.0), (4, 2, 0.5, -2.0), (8, 3, 10.0, 3.0):
        w = np.append(rng.choice([-1.0, 1]), rng.choice([-4, -3, -2, 2, 3, 4], D - 1))
        y = rng.permutation(np.resize([1, -1], N))
        wanted = rng.permutation(np.append(margins, rng.choice(margins, N - len(margins))))
        X = rng.integers(-2, 3, (N, D)).astype(float)
        X[:, 0] += (y * wanted - (X @ w + b)) / w[0]
        yield {"X": X, "y": y, "w": w, "b": b, "C": C}
    yield {"X": 8 * X, "y": y, "w": w / 8, "b": b, "C": 0.01}  # F is below 1


PARTS = [
    Part(price, title, partial(_cases, margins=margins), returns=("xi", "F"))
    for title, margins in [
        ("with no sample inside the strip", [1, 1.5, 3]),
        ("with samples inside the strip, but on the correct side", [0.25, 0.5, 2]),
        ("with samples on the wrong side", [-2, -0.5, 2]),
    ]
]
