"""Chapter 6: one step of SMO on two positives among the five points."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "multipliers",
        "all five multipliers after the step",
        asked=r"\alpha^{\text{new}}",
        solution="(0.6, 0, 0.9, 0.5, 1)",
        slips={
            "(0.4, 0, 0.9, 0.5, 1)": "With equal labels, one α gains what the other loses.",
            "(0.4, 0, 1.1, 0.5, 1)": "The pair has moved the wrong way, and has left the box.",
            "(1, 0, 0.5, 0.5, 1)": "This step has gone past the top. Check the curvature.",
        },
    ),
    Blank(
        "gain",
        "the gain",
        asked=r"\Delta W",
        solution="0.025",
        slips={"0.05": "The gain is a parabola in δ, and this is only its linear term."},
    ),
    Blank(
        "intercept",
        "the intercept",
        asked="b",
        solution="-1.1",
        slips={
            "-1.5": "The step has changed the error of sample 1, so use the new one.",
            "-2.1": "This gives sample 1 the score 0, but it belongs on its edge.",
        },
    ),
]
