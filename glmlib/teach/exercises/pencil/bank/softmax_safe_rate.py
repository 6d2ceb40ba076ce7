"""Chapter 12: the learning rates that a bound on the curvature gives."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {r"\nu_{\max}": 10}
    for nu in rng.uniform(1.2, 9, 4).round(2):
        yield {r"\nu_{\max}": nu}


BLANKS = [
    Blank(
        "safe",
        "the largest safe rate",
        asked=r"\eta_{\max}",
        solution=r"4/\nu_{\max}",
        points=_points,
        slips={
            r"2/\nu_{\max}": (
                "That rate is safe, but so are larger ones. Check the halves in the curvature and"
                " in Taylor's theorem."
            ),
            r"\nu_{\max}/4": "A greater curvature needs a shorter step.",
        },
    ),
    Blank(
        "best",
        "the rate that promises the greatest fall",
        asked=r"\eta^*",
        solution=r"2/\nu_{\max}",
        points=_points,
        slips={
            r"4/\nu_{\max}": (
                "At that rate the bound promises no fall. Find the bottom of its parabola."
            ),
            r"1/\nu_{\max}": "Check the halves in the curvature and in Taylor's theorem.",
        },
    ),
]
