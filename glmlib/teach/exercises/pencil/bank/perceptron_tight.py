"""Chapter 1: a run that makes nearly all the updates that Novikoff's bound allows."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"N": 8, "a": 10}
    for N, a in zip(
        [2, 4, 6, 12], rng.uniform([0.3, 1.2, 2.2, 3.2], [0.8, 1.9, 3, 5]), strict=True
    ):
        yield {"N": N, "a": a.round(2)}


BLANKS = [
    Blank(
        "updates",
        "the number of updates",
        asked="T",
        solution="N",
        points=_points,
        slips={
            "N / 2": "Follow b through the first epoch, and test the samples of both classes.",
            "2N": "Count the updates, and not the visits.",
        },
    ),
    Blank(
        "margin",
        "the largest margin",
        asked=r"\tilde{\gamma}",
        solution=r"a / \sqrt{N}",
        points=_points,
        slips={
            "a^2": "Divide the separating vector by its length first.",
            "a": "A vector whose N entries are all ±1 does not have length 1.",
            "a / N": "Divide by the vector's length, which is the root of its sum of squares.",
        },
    ),
    Blank(
        "bound",
        "the bound",
        asked=r"(R / \tilde{\gamma})^2",
        solution="N (a^2 + 1) / a^2",
        points=_points,
        slips={
            "N": "The radius belongs to the augmented samples, which have one more entry.",
            r"\sqrt{N (a^2 + 1)} / a": "The bound is the square of this ratio.",
        },
    ),
]
