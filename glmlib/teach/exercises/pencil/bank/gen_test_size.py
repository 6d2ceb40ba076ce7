"""Chapter 16: the number of test samples that a guarantee needs."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"M": 10, "p": 0.05, "u": 0.1}
    for _ in range(5):
        p, u = rng.uniform(0.02, 0.3, 2).round(3)
        yield {"M": int(rng.integers(3, 500)), "p": p, "u": u}


ROUND_UP = "With so few samples the bound is still slightly too large, so round up."

BLANKS = [
    Blank(
        "formula",
        "the number of samples, before rounding",
        asked="N",
        solution=r"\ln(M / p) / (2u^2)",
        points=_points,
        slips={
            r"\ln(M / p) / (2u)": "To remove the square root, you must square u as well.",
            r"\ln(M p) / (2u^2)": "A smaller probability of failure should need more samples.",
            r"\ln(1 / p) / (2u^2)": "Each of the M classifiers is another chance to be lucky.",
        },
    ),
    Blank(
        "one",
        "the samples for one classifier",
        asked="N_1",
        solution="3745",
        slips={"3744": ROUND_UP, "1627": "The logarithm is the natural one, with the base e."},
    ),
    Blank(
        "hundred",
        "the samples for the best of 100",
        asked="N_2",
        solution="9502",
        slips={
            "9501": ROUND_UP,
            "374500": "The number of classifiers is inside the logarithm.",
        },
    ),
    Blank(
        "precise",
        "the samples for half the gap",
        asked="N_3",
        solution="14979",
        slips={
            "14978": ROUND_UP,
            "14980": "Round only once, at the end.",
            "7490": "The number of samples depends on the square of the gap.",
        },
    ),
]
