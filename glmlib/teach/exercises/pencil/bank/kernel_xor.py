"""Chapter 5: the hard-margin SVM of XOR, with a quadratic kernel."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"u": 2, "v": 3}
    for u, v in rng.uniform(1.2, 4, (3, 2)).round(1) * [[1, -1], [-1, 1], [-1, -1]]:
        yield {"u": u, "v": v}


BLANKS = [
    Blank(
        "multiplier",
        "the first multiplier",
        asked=r"\alpha_1^*",
        solution="1/8",
        slips={
            "1/9": "The entries of G off its diagonal count too, and they are not 0.",
            "1/16": "The double sum in W has a factor ½ in front of it.",
        },
    ),
    Blank(
        "score",
        "the score",
        asked="s(x)",
        solution="-uv",
        points=_points,
        slips={
            "-4uv": "That is the perceptron's score. The SVM gives its support vectors ±1.",
            "uv": "In this chapter's XOR, the corners (1, 1) and (−1, −1) are the negatives.",
        },
    ),
    Blank(
        "margin",
        "the geometric margin",
        asked=r"\gamma",
        solution=r"\sqrt2",
        slips={
            "1": "Measure among the feature vectors, where the product uv has a factor √2.",
            "2": "The double sum is the squared length of w, and the margin needs its length.",
            r"2 \sqrt2": "That is the width of the whole strip, from one edge to the other.",
        },
    ),
]
