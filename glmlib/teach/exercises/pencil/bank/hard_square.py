"""Chapter 3: all the solutions of the dual for the corners of a square."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    for a in 0.2, *rng.uniform(0.03, 0.22, 2).round(2), 0.37:
        yield {"a": a}


BLANKS = [
    Blank(
        "weights",
        "the weights",
        asked="w^*",
        solution="(1, 0)",
        slips={
            r"(\frac12, 0)": "The nearest samples must have the functional margin 1.",
            "(0, 1)": "The weights are perpendicular to the hyperplane, and do not run along it.",
        },
    ),
    Blank(
        "multipliers",
        "the four multipliers",
        asked=r"\alpha^*",
        solution=r"(a, \frac12 - a, a, \frac12 - a)",
        points=_points,
        slips={
            "(a, 1 - a, a, 1 - a)": "All four samples add to the first weight, negatives included.",
            r"(a, \frac12 - a, \frac12 - a, a)": (
                "Check the second weight, remembering that each term is multiplied by its label."
            ),
        },
    ),
]
