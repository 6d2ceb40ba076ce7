"""Chapter 14: how a class weight moves the best score and the threshold."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _factors(rng: Generator) -> Iterator[Point]:
    for c in [3, *rng.uniform(0.2, 0.8, 2).round(2), *rng.uniform(2, 9, 2).round(2)]:
        yield {"c": c}


def _points(rng: Generator) -> Iterator[Point]:
    probabilities = [0.8, *rng.uniform(0.1, 0.9, 4).round(2)]
    for p, factor in zip(probabilities, _factors(rng), strict=True):
        yield {"p": p} | factor


BLANKS = [
    Blank(
        "score",
        "the best score",
        asked="s^*",
        solution=r"\ln \frac{p}{1 - p} + \ln c",
        points=_points,
        slips={
            r"\ln \frac{p}{1 - p}": "Only the positives' term is multiplied, so the minimum moves.",
            r"\ln \frac{p}{1 - p} - \ln c": "Heavier positives should raise the score.",
            r"\frac{cp}{1 - p}": "Those are the odds. The score is their logarithm.",
        },
    ),
    Blank(
        "threshold",
        "the threshold on the true probability",
        asked=r"p_{\text{cut}}",
        solution="1/(1 + c)",
        points=_factors,
        slips={
            "c/(1 + c)": "Heavier positives should lower the threshold.",
            "1/c": "That is the threshold on the odds. Turn it into a probability.",
        },
    ),
]
