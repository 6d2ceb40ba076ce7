"""Chapter 12: the softmax of three scores, with its loss and derivatives."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 2}
    for low, high in (-1.8, -1.2), (0.2, 0.8), (1.2, 1.8), (2.2, 2.8), (3.2, 3.8):
        yield {"a": round(rng.uniform(low, high), 2)}


BLANKS = [
    Blank(
        "probabilities",
        "the three probabilities",
        asked="p",
        solution=r"(\frac18, \frac28, \frac58)",
        slips={
            r"(0, \frac{\ln 2}{\ln 10}, \frac{\ln 5}{\ln 10})": (
                "Take the exponentials of the scores before you divide by the total."
            ),
            "(0, 2/7, 5/7)": "The exponential of 0 is not 0.",
        },
    ),
    Blank(
        "loss",
        "the loss",
        asked=r"\ell",
        solution=r"\ln 4",
        slips={
            r"\ln 8": "The classes are numbered from 0, so the label 1 names the second class.",
            "3/4": "The loss is minus the logarithm of the label's probability.",
        },
    ),
    Blank(
        "derivatives",
        "its three derivatives in the scores",
        asked=r"\partial \ell / \partial s",
        solution=r"(\frac18, -\frac68, \frac58)",
        slips={
            "(-7/8, 2/8, 5/8)": (
                "The classes are numbered from 0, so the label 1 names the second class."
            ),
            "(0, -6/8, 0)": "The other two scores change the loss too, through the total Z.",
        },
    ),
    Blank(
        "scaled",
        "the probability of class 1, with the scores times a",
        asked="p_1'",
        solution=r"\frac{2^a}{1 + 2^a + 5^a}",
        points=_points,
        slips={
            "1/4": (
                "A factor in the scores becomes a power of each exponential, and does not cancel."
            ),
            r"\frac{2a}{1 + 7a}": "Multiplying a logarithm by a raises its argument to a power.",
            r"\frac{1}{1 + 2^a + 5^a}": "That is the probability of class 0.",
        },
    ),
]
