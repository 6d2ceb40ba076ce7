"""Chapter 16: the VC dimension of intervals, and of hyperplanes on a parabola."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "intervals",
        "the VC dimension of the intervals",
        asked="d_1",
        solution="2",
        slips={
            "1": "An interval may also lie to one side of all the points, and hold none of them.",
            "3": "Try every labelling of the points, and remember that the inside is always +1.",
        },
    ),
    Blank(
        "parabola",
        "the VC dimension of the hyperplanes",
        asked="d_2",
        solution="3",
        slips={
            "2": "The weight of x² may have either sign, and there is an intercept too.",
            "4": "The VC dimension is the largest size that is shattered, not the first to fail.",
        },
    ),
]
