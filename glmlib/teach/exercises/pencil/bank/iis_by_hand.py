"""Chapter 11: the first step of the second weight, in the model of “light”."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    yield {"u": 3}
    for u in rng.uniform(1.2, 4, 4).round(2):
        yield {"u": u}


BLANKS = [
    Blank(
        "left_side",
        "14 times the left side",
        asked=r"14\, \mathbb{E}_{P_w}[f_2 e^{\delta_2 f^\#}]",
        solution=r"\frac{10}{3} u + \frac{10}{3} u^2",
        points=_points,
        slips={
            r"\frac{20}{3} u": "The first feature is on for a noun too, which raises its count.",
            r"\frac{20}{3} u^2": "The adjective and the noun have different feature counts.",
            "2u + 7u^2": "The left side takes its labels from the model, and not from the data.",
        },
    ),
    Blank(
        "step",
        "the step of the second weight",
        asked=r"\delta_2",
        solution=r"\ln \frac{\sqrt{11.8} - 1}{2}",
        slips={
            r"\frac{\sqrt{11.8} - 1}{2}": "That is the root u. The step is its logarithm.",
            r"\ln \frac{27}{20}": "That is plain rescaling, which ignores the feature count.",
            r"\frac12 \ln \frac{27}{20}": (
                "The closed form needs a constant count, and here the count varies."
            ),
        },
    ),
]
