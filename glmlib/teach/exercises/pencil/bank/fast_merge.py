"""Chapter 15: the two sides of Jensen's inequality, for a group of three samples."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _margins(rng: Generator) -> Iterator[Point]:
    """The sides have their kinks at 1 and 4."""
    yield {"a": 2}
    for low, high in (-4, -1.2), (0.2, 0.8), (1.2, 1.8), (3.2, 3.8), (4.2, 7):
        yield {"a": round(rng.uniform(low, high), 2)}


BLANKS = [
    Blank(
        "merged",
        "the merged group's loss",
        asked="u",
        solution=r"\max(0, 4 - a)",
        points=_margins,
        slips={
            "4 - a": "A hinge loss is never negative, even when the mean margin is above 1.",
            r"\max(0, 4 - a)/3": "The mean stands for three samples, so count its loss for each.",
        },
    ),
    Blank(
        "total",
        "the sum of the three losses",
        asked="v",
        solution=r"3 + \max(0, 1 - a)",
        points=_margins,
        slips={
            "4 - a": "The third sample's loss stops falling when its margin reaches 1.",
            r"1 + \max(0, -a)": "That is the perceptron's loss. The hinge is at a margin of 1.",
        },
    ),
]
