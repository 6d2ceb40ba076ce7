"""Chapter 2: scores from the multipliers of the second run."""

from glmlib.teach.exercises.pencil.definition import Blank

_INTERCEPT = "Add the intercept, which you can also find from α and the labels."

BLANKS = [
    Blank(
        "scores",
        "the scores of the three samples",
        asked="(s_1, s_2, s_3)",
        solution="(4, 6, -2)",
        slips={
            "(9, 11, 3)": _INTERCEPT,
            "(4, 6, 2)": "Give the scores themselves, before they are multiplied by the labels.",
            "(6, 8, 0)": "That uses the first run's intercept. This run has its own.",
        },
    ),
    Blank(
        "new",
        "the score of the new point",
        asked="s",
        solution="0",
        slips={
            "5": _INTERCEPT,
            "48": "Each sample votes for its own label, so the negative one must subtract.",
            "1": "Give the score itself, and not the predicted label.",
        },
    ),
]
