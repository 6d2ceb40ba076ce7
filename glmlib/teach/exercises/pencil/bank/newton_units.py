"""Chapter 9: Newton's step after a linear change of the features."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    """B is positive definite, and Q is invertible but neither symmetric nor orthogonal."""
    Q, B, g = np.array([[2, 3], [0, 1]]), np.array([[4, 2], [2, 3]]), np.array([2, -3])
    yield {"Q": Q, "g": g, "B": B}
    for _ in range(4):
        noise = rng.uniform(-0.3, 0.3, (3, 2, 2)).round(1)
        yield {"Q": Q + noise[0] * [[1], [0]], "g": g + noise[1, 0], "B": B + noise[2] + noise[2].T}


def _new_steps(rng: Generator) -> Iterator[Point]:
    for point in _points(rng):
        yield {"Q": point["Q"], r"\delta'": point["g"]}


BLANKS = [
    Blank(
        "gradient",
        "the new gradient",
        asked="g'",
        solution="Q g",
        points=_points,
        slips={
            "g": "The residuals stay the same, but the samples that they multiply do not.",
            r"Q^\top g": "The gradient is a weighted sum of the samples, and changes as they do.",
        },
    ),
    Blank(
        "hessian",
        "the new Hessian",
        asked="B'",
        solution=r"Q B Q^\top",
        points=_points,
        slips={
            "Q B": "Each term of the Hessian holds the sample twice.",
            "Q B Q": "The second copy of the sample is transposed, and so is its Q.",
            r"Q^\top B Q": "Each term is a column times a row. Replace the column first.",
        },
    ),
    Blank(
        "step",
        "the old Newton step",
        asked=r"\delta",
        solution=r"Q^\top \delta'",
        points=_new_steps,
        slips={
            r"Q \delta'": "This holds if Q is symmetric. Look for a lost transpose.",
            r"\delta'": "It is the scores that stay the same, so the parameters must change.",
            r"(Q^\top)^{-1} \delta'": "This goes the wrong way, from an old step to a new one.",
        },
    ),
]
