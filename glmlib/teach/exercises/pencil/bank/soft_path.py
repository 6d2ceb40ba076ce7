"""Chapter 4: the regularisation path of the four points."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _in_first_range(rng: Generator) -> Iterator[Point]:
    for C in 0.04, *rng.uniform(0.01, 0.09, 3).round(3):
        yield {"C": C}


def _in_second_range(rng: Generator) -> Iterator[Point]:
    for C in 0.2, *rng.uniform(0.12, 0.48, 3).round(3):
        yield {"C": C}


BLANKS = [
    Blank(
        "weight",
        "the weight in the first range",
        asked="w",
        solution="5C",
        points=_in_first_range,
        slips={
            "7C": "In w, each sample is multiplied by its label.",
            "C": "When slack is very cheap, the outer samples cross their edges too.",
        },
    ),
    Blank(
        "multiplier",
        "the first multiplier in the second range",
        asked=r"\alpha_1",
        solution=r"\frac18 - \frac{C}{4}",
        points=_in_second_range,
        slips={
            "C": "The outer samples are bounded in the first range, but now they are free.",
            r"\frac18": "The inner samples add to w too.",
        },
    ),
    Blank(
        "corners",
        "the three prices that divide the ranges",
        asked="(C_1, C_2, C_3)",
        solution=r"(\frac{1}{10}, \frac12, 2)",
        slips={
            r"(\frac{1}{10}, \frac12, 1)": (
                "At C = 1 the interval for b is widest, but no sample changes its kind there."
            ),
        },
    ),
]
