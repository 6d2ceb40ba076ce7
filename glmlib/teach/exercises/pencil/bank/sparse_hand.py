"""Chapter 17: one proximal gradient step by hand."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "gradient_step",
        "the four weights after the gradient step",
        asked="v",
        solution="(1.05, -0.025, 0.15, 0)",
        slips={
            "(0.95, 0.025, -0.15, -0.2)": "A gradient step goes against the slopes.",
            "(1.2, -0.1, 0.6, 0.3)": "Multiply the slopes by the learning rate.",
        },
    ),
    Blank(
        "new_weights",
        "the four weights after the whole step",
        asked="w_+",
        solution="(1, 0, 0.1, 0)",
        slips={
            "(0.85, 0, 0, 0)": "The threshold depends on the learning rate as well as on λ.",
            "(1.05, 0, 0.15, 0)": "The soft threshold also moves the large entries towards 0.",
            "(1, 0.025, 0.1, 0)": "The soft threshold stops at 0, and never crosses it.",
        },
    ),
]
