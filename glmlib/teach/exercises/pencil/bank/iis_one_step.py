"""Chapter 11: one step of IIS on the five outcomes."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"a": 0.2}
    for low, high in (0.1, 0.2), (0.25, 0.35), (0.55, 0.65), (0.8, 0.9):
        yield {"a": round(rng.uniform(low, high), 2)}


BLANKS = [
    Blank(
        "step",
        "the step with both features, a vector",
        asked=r"\delta",
        solution=r"\left(\ln \frac{5a}{2}, \ln \frac{5(1 - a)}{3}\right)",
        points=_points,
        slips={
            r"(\frac{5a}{2}, \frac{5(1 - a)}{3})": (
                "Those are the factors. The step holds their logarithms."
            ),
            r"\frac12 (\ln \frac{5a}{2}, \ln \frac{5(1 - a)}{3})": (
                "The count is the number of features that are on together, and not the number of "
                "features."
            ),
            r"(\ln(2a), \ln(2(1 - a)))": (
                "At the start the five outcomes are equally likely, but the two groups are not."
            ),
        },
    ),
    Blank(
        "total",
        "the total of A and B, after one step with the first feature alone",
        asked=r"P(\mathrm{A}) + P(\mathrm{B})",
        solution=r"\frac{5a}{5a + 3}",
        points=_points,
        slips={"a": "After the step, you must divide by the new partition function."},
    ),
]
