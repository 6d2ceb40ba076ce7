"""Chapter 10: the model of “light”, with a feature for a verb after “to”."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "after_that",
        "the three probabilities after “that”",
        asked=r"P(\cdot \mid \text{that})",
        solution="(0.18, 0.72, 0.1)",
        slips={
            "(0.2, 0.7, 0.1)": (
                "Those are the observed frequencies. Other feasible tables have a greater entropy."
            ),
            "(0.3, 0.6, 0.1)": (
                "That is the old row. It changes too, because both rows share the weight of a noun."
            ),
        },
    ),
    Blank(
        "after_to",
        "the three probabilities after “to”",
        asked=r"P(\cdot \mid \text{to})",
        solution="(0.05, 0.2, 0.75)",
        slips={
            "(0, 0.25, 0.75)": "Those are the observed frequencies, but an exponential is never 0.",
            "(1/12, 1/6, 3/4)": "The old weights change too, so a noun's factor is no longer 2.",
            "(1/8, 1/8, 3/4)": "The first feature tells a noun from an adjective in this row too.",
        },
    ),
]
