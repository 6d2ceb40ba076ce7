"""Chapter 0: the learning rates at which descent on a bowl converges, and is fastest."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 5}
    for a in rng.uniform(1.3, 9, 4).round(2):
        yield {"a": a}


BLANKS = [
    Blank(
        "limit",
        "the limit on the rate",
        asked=r"\eta_1",
        solution="1/2",
        slips={
            "1": "That limit suits the gentle direction, but the steep one must converge too.",
            "1/4": "Beyond that rate a step overshoots, but it may still end nearer the minimum.",
        },
    ),
    Blank(
        "fastest",
        "the fastest rate",
        asked=r"\eta_2",
        solution="1/3",
        slips={
            "1/4": "That rate is best for θ₂ alone, and leaves θ₁ to shrink more slowly.",
            "1/2": "That rate is best for θ₁ alone. See what it does to θ₂.",
            "3/8": "Do not average the two best rates. Compare the sizes of the two factors.",
        },
    ),
    Blank(
        "general",
        "the fastest rate on the general bowl",
        asked=r"\eta_3",
        solution="1 / (1 + a)",
        points=_points,
        slips={
            "1 / (2a)": "That rate is best for θ₂ alone, and leaves θ₁ to shrink more slowly.",
            "1 / a": "At that rate θ₂ only changes its sign, and never shrinks.",
            "2 / (1 + a)": "Differentiating each square gives a factor 2.",
        },
    ),
]
