"""Chapter 13: waiting times as an exponential family."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _means(rng: Generator) -> Iterator[Point]:
    for mu in [4, *rng.uniform(0.2, 0.8, 2).round(2), *rng.uniform(2.2, 6, 2).round(2)]:
        yield {r"\mu": mu}


def _natural_parameters(rng: Generator) -> Iterator[Point]:
    for s in [-2, *rng.uniform(-0.8, -0.2, 2).round(2), *rng.uniform(-6, -2.2, 2).round(2)]:
        yield {"s": s}


BLANKS = [
    Blank(
        "parameter",
        "the natural parameter",
        asked="s",
        solution=r"-1/\mu",
        points=_means,
        slips={
            r"1/\mu": "The natural parameter is all that multiplies y, including its sign.",
            r"\ln \mu": "That is the Poisson family's. See what multiplies y in this exponent.",
        },
    ),
    Blank(
        "partition",
        "the log-partition function",
        asked="A(s)",
        solution=r"-\ln(-s)",
        points=_natural_parameters,
        slips={r"\ln(-s)": "The exponent is ys − A(s), so A is what is subtracted."},
    ),
    Blank(
        "variance",
        "the variance",
        asked=r"\operatorname{Var}[y]",
        solution=r"\mu^2",
        points=_means,
        slips={
            r"\mu": "The first derivative of A is the mean. The variance needs the second.",
            r"1/\mu^2": "Differentiate A in s, and only then write s in terms of μ.",
        },
    ),
]
