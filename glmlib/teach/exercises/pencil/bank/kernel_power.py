"""Chapter 5: the number of different features of a power of the inner product."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"D": 5, "p": 3}
    for p in 2, 4, 5:
        yield {"D": p + int(rng.integers(2, 6)), "p": p}


BLANKS = [
    Blank(
        "count",
        "the number of different features",
        asked="M",
        solution=r"\binom{D + p - 1}{p}",
        points=_points,
        slips={
            "D^p": "Products that differ only in the order of their factors are the same feature.",
            r"\binom{D}{p}": "A product may use the same coordinate more than once.",
            r"\binom{D + p}{p}": "That also counts the products of fewer than p coordinates.",
        },
    )
]
