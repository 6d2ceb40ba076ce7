"""Chapter 2: the distance between two samples, from the Gram matrix."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"G_{ii}": 18, "G_{ij}": 6, "G_{ji}": 6, "G_{jj}": 3}
    for first, second, between in rng.uniform([2, 5, -1.9], [4, 9, 1.9], (5, 3)).round(2):
        yield {"G_{ii}": first, "G_{ij}": between, "G_{ji}": between, "G_{jj}": second}


BLANKS = [
    Blank(
        "distance",
        "the distance",
        asked=r"\|x_i - x_j\|",
        solution=r"\sqrt{G_{ii} - 2 G_{ij} + G_{jj}}",
        points=_points,
        slips={
            "G_{ii} - 2 G_{ij} + G_{jj}": "That is the square of the distance.",
            r"\sqrt{G_{ii} - G_{ij} + G_{jj}}": "Multiplying out gives the mixed product twice.",
            r"\sqrt{G_{ii} + 2 G_{ij} + G_{jj}}": "That is the length of the samples' sum.",
        },
    )
]
