"""Chapter 15: the trial probabilities and the least loss, when no optimum exists."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "trial",
        "the four trial probabilities",
        asked="q",
        solution="(1/2, 1/2, 1, 1)",
        slips={
            "(1/2, 1/2, 1/2, 1/2)": "Those are the probabilities at θ = 0, before the step.",
            "(3/4, 3/4, 3/4, 3/4)": "The sum is right, but the weight's equation must hold too.",
        },
    ),
    Blank(
        "least",
        "the value that the mean loss approaches",
        asked="J^*",
        solution=r"\frac12 \ln 2",
        slips={
            "0": "The two samples at x = 0 have different labels, so their loss cannot vanish.",
            r"\ln 2": "The mean is over all four samples, and two of the losses tend to zero.",
            r"2 \ln 2": "That is the sum of the losses, and J is their mean.",
        },
    ),
]
