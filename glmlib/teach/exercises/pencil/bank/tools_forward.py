"""Chapter 0: the error of the forward difference, and its best step."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _derivatives(rng: Generator) -> Iterator[Point]:
    chosen = (0.1, 2, 6, 5), (0.2, -3, -4, 7)
    for h, first, second, third in [*chosen, *rng.uniform(0.1, 0.9, (4, 4)).round(2)]:
        yield {"h": h, r"J'(\theta)": first, r"J''(\theta)": second, r"J'''(\theta)": third}


def _roundings(rng: Generator) -> Iterator[Point]:
    yield {"r": 0.02}
    for rounding in rng.uniform(0.001, 0.01, 4).round(4):
        yield {"r": rounding}


BLANKS = [
    Blank(
        "error",
        "the leading term",
        asked="E",
        solution=r"h J''(\theta) / 2",
        points=_derivatives,
        slips={
            r"h^2 J''(\theta) / 2": "That is the term of the series, before the division by h.",
            r"h / (2 J''(\theta))": "This divides by the derivative. Put h/2 in brackets.",
            r"J'(\theta) + h J''(\theta) / 2": "Subtract the true derivative to get the error.",
        },
    ),
    Blank(
        "step",
        "the best step",
        asked="h",
        solution=r"\sqrt{2r}",
        points=_roundings,
        slips={
            r"\sqrt{r}": "The power of r is right, but the leading term has a factor too.",
            "2r": "That is the square of the step.",
        },
    ),
]
