"""Chapter 6: the ends of SMO's segment, with a bound for each sample."""

from collections.abc import Iterator

from numpy.random import Generator

from glmlib.teach.exercises.pencil.definition import Blank, Point


def _points(rng: Generator) -> Iterator[Point]:
    """Each end of each segment is set by sample 1 at some point, and by sample 2 at another."""
    yield {r"\alpha_1": 4, r"\alpha_2": 7, "C_1": 6, "C_2": 12}
    for values in (2, 3, 9, 4), (6, 2, 8, 11), (5, 4, 7, 5), (3, 2, 10, 7):
        alpha_1, alpha_2, C_1, C_2 = (values + rng.uniform(0, 0.4, 4)).round(1)
        yield {r"\alpha_1": alpha_1, r"\alpha_2": alpha_2, "C_1": C_1, "C_2": C_2}


BLANKS = [
    Blank(
        "low_unequal",
        "the lower end for unequal labels",
        asked="L",
        solution=r"\max(0,\ \alpha_2 - \alpha_1)",
        points=_points,
        slips={r"\max(0, \alpha_1 - \alpha_2)": "The ends are values of α₂, and not of α₁."},
    ),
    Blank(
        "high_unequal",
        "the upper end for unequal labels",
        asked="H",
        solution=r"\min(C_2,\ C_1 + \alpha_2 - \alpha_1)",
        points=_points,
        slips={
            r"\min(C_1, C_2 + \alpha_2 - \alpha_1)": "You have swapped the two bounds.",
            r"\min(C_2, C_2 + \alpha_2 - \alpha_1)": "The partner α₁ stops at its own bound.",
        },
    ),
    Blank(
        "low_equal",
        "the lower end for equal labels",
        asked="L",
        solution=r"\max(0,\ \alpha_1 + \alpha_2 - C_1)",
        points=_points,
        slips={
            r"\max(0, \alpha_1 + \alpha_2 - C_2)": (
                "As α₂ falls, it is the partner that rises towards a bound."
            ),
        },
    ),
    Blank(
        "high_equal",
        "the upper end for equal labels",
        asked="H",
        solution=r"\min(C_2,\ \alpha_1 + \alpha_2)",
        points=_points,
        slips={r"\min(C_1, \alpha_1 + \alpha_2)": "As α₂ rises, its partner falls away from C₁."},
    ),
]
