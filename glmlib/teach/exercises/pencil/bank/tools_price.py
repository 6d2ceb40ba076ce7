"""Chapter 0: the multiplier and the least loss, as the constraint moves."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"u": 3}
    for u in rng.uniform([-6, -2.5, 0.2, 1.2], [-3.5, -1.2, 0.8, 5]).round(2):
        yield {"u": u}


BLANKS = [
    Blank(
        "multiplier",
        "the multiplier",
        asked=r"\alpha^*",
        solution=r"\frac43 (3 + u)",
        points=_points,
        slips={
            r"\frac43 u": "The function c already holds a 3, which stays when the line moves.",
            r"\frac43 (3 - u)": "Write out c(θ) = u, and look at the sign of u.",
            r"\frac34 (3 + u)": "When you solve for α, divide by the fraction in front of it.",
        },
    ),
    Blank(
        "loss",
        "the least loss",
        asked=r"J(\theta^*)",
        solution=r"\frac23 (3 + u)^2",
        points=_points,
        slips={
            r"\frac23 u^2": "The function c already holds a 3, which stays when the line moves.",
            r"\frac59 (3 + u)^2": "The bowl has a factor 2 in front of its second square.",
            "6 + 4u": "That is only the tangent at u = 0, since the multiplier changes with u.",
        },
    ),
]
