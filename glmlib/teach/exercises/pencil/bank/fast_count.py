"""Chapter 15: the cost of a Hessian, and of a sampled one, in passes."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _sizes(rng: Generator) -> Iterator[Point]:
    yield {"n": 100, "N": 1000, "D": 18}
    for n, N, D in rng.integers((50, 500, 3), (200, 2000, 40), (4, 3)).tolist():
        yield {"n": n, "N": N, "D": D}


BLANKS = [
    Blank(
        "rounds",
        "the rounds that cost as much as one Hessian",
        asked=r"\text{rounds}",
        solution="250",
        slips={
            "500": "A round needs a product with the data and one with their transpose.",
            "999": "That many rounds give the exact step. Compare the costs in passes.",
        },
    ),
    Blank(
        "sampled",
        "the cost of the sampled Hessian",
        asked=r"\text{passes}",
        solution=r"\frac{n (D + 2)}{4N}",
        points=_sizes,
        slips={
            "(D + 2)/4": "That counts passes over the sample. A pass reads all N rows.",
            r"\frac{N (D + 2)}{4n}": "A smaller sample should cost less.",
        },
    ),
]
