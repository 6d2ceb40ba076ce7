"""Chapter 16: two steps in the proof of Hoeffding's inequality."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _errors(rng: Generator) -> Iterator[Point]:
    yield {"a": 2, "c": 0.25}
    for a, c in rng.uniform([0.3, 0.1], [3, 0.9], (5, 2)).round(2):
        yield {"a": a, "c": c}


def _gaps(rng: Generator) -> Iterator[Point]:
    yield {"N": 100, "u": 0.1}
    for u in rng.uniform(0.05, 0.45, 5).round(2):
        yield {"N": int(rng.integers(10, 90)), "u": u}


BLANKS = [
    Blank(
        "phi",
        "the logarithm of the mean",
        asked=r"\varphi(a)",
        solution=r"ac + \ln(1 - c + ce^{-a})",
        points=_errors,
        slips={
            r"ac + \ln(c + (1 - c) e^{-a})": "A mistake has z = 1, and its probability is c.",
            r"(1 - c) e^{ac} + c e^{a(c - 1)}": "That is the mean. Now take its logarithm.",
            "0": "Take the mean of the exponential, and not the exponential of the mean.",
        },
    ),
    Blank(
        "best",
        "the a that gives the least bound",
        asked="a^*",
        solution="4u",
        points=_gaps,
        slips={
            "8u": "There the exponent is 0. You need the place where its derivative is 0.",
            "4Nu": "Both terms of the exponent have the factor N.",
            "-2Nu^2": "That is the least exponent. Give the a at which it is reached.",
        },
    ),
]
