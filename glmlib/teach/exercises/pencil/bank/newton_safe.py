"""Chapter 9: the fall that a step of gradient descent is sure to make."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {r"\eta": 0.1, r"\nu_0": 3, r"\lambda": 2}
    yield {r"\eta": 2, r"\nu_0": 3, r"\lambda": 0.5}  # a rate at which the loss may rise
    for eta, nu_0, lam in rng.uniform([0.1, 1.5, 0.5], [0.4, 3, 0.9], (5, 3)).round(2):
        yield {r"\eta": eta, r"\nu_0": nu_0, r"\lambda": lam}


BLANKS = [
    Blank(
        "fall",
        "the factor in the guaranteed fall",
        asked="c",
        solution=r"\eta - (\nu_0 + \lambda) \eta^2 / 2",
        points=_points,
        slips={
            r"\eta": "This is what the slope alone predicts. The curvature takes some of it back.",
            r"\eta - (\nu_0 + \lambda) \eta^2": "The quadratic model's last term has a factor 1/2.",
            r"\eta / 2": "This is exact at one rate only. Keep the curvature in your formula.",
        },
    )
]
