"""Chapter 6: SMO's step when the same point occurs twice."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _moves(rng: Generator) -> Iterator[Point]:
    yield {"y_i": 1, "y_j": -1, r"\delta": 3}
    for y_i, y_j in (1, 1), (-1, 1), (-1, -1), (1, -1):
        yield {"y_i": y_i, "y_j": y_j, r"\delta": round(rng.uniform(0.2, 0.9), 2)}


def _multipliers(rng: Generator) -> Iterator[Point]:
    yield {r"\alpha_i": 2, r"\alpha_j": 7, "C": 10}
    for shares in (0.7, 0.2), (0.15, 0.4), (0.9, 0.6):
        C = round(rng.uniform(2, 8), 1)
        first, second = (round(share * C, 2) for share in shares)
        yield {r"\alpha_i": first, r"\alpha_j": second, "C": C}


BLANKS = [
    Blank(
        "gain",
        "the gain, for any labels",
        asked=r"\Delta W",
        solution=r"(y_i - y_j)\, \delta",
        points=_moves,
        slips={
            "0": "The two scores are equal, but each error also holds its sample's label.",
            r"(y_j - y_i)\, \delta": "An error is the score minus the label, so check your signs.",
            r"2 \delta": "That holds for one pair of labels, and the answer must cover all four.",
        },
    ),
    Blank(
        "length",
        "the length of the best step",
        asked=r"\delta",
        solution=r"\min(C - \alpha_i,\ C - \alpha_j)",
        points=_multipliers,
        slips={
            r"\min(C - \alpha_i, \alpha_j)": (
                "Sample j is negative, so yα falls when its multiplier rises."
            ),
            r"C - \alpha_i": "Sample j may run out of room first.",
        },
    ),
]
