"""Chapter 17: the lasso's whole path for two separated samples."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {r"\lambda": 0.25}
    for lam in rng.uniform(0.03, 0.45, 5).round(3):
        yield {r"\lambda": lam}


BLANKS = [
    Blank(
        "penalty",
        "the least λ that gives the weight 0",
        asked=r"\lambda_{\text{max}}",
        solution=r"\frac12",
        slips={
            "1": "Find the slope of the mean loss at w = 0.",
            r"\ln 2": "That is the loss at w = 0, but λ is compared with the slope.",
        },
    ),
    Blank(
        "price",
        "the largest C that gives the weight 0",
        asked="C_0",
        solution="1",
        slips={"2": "The relation between C and λ also contains the number of samples."},
    ),
    Blank(
        "weight",
        "the weight for a smaller λ",
        asked="w^*",
        solution=r"\ln \frac{1 - \lambda}{\lambda}",
        points=_points,
        slips={
            r"-\ln \lambda": "The derivative of the logarithm puts 1 + exp(−w) in a denominator.",
            r"\ln \frac{2 - \lambda}{\lambda}": "J is the mean of the two losses, not their sum.",
            r"\frac{1 - \lambda}{\lambda}": "That is exp(w), so one step remains.",
        },
    ),
]
