"""Chapter 8: from a weight decay to λ, to C and to a prior."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "strength",
        "the strength of the penalty",
        asked=r"\lambda",
        solution="0.002",
        slips={
            "0.0002": "This is the decay. A step multiplies the penalty's gradient by the rate.",
            "0.00002": "The decay already contains the learning rate, so take that factor out.",
        },
    ),
    Blank(
        "price",
        "the weight of the summed loss",
        asked="C",
        solution="0.25",
        slips={
            "500": "C multiplies the summed loss, while λ is added to the mean loss. Where is N?",
            "2.5": "This would be right if λ were the decay itself.",
            "4": "This is 1/C. A stronger penalty means a smaller C.",
        },
    ),
    Blank(
        "deviation",
        "the prior's standard deviation",
        asked="a",
        solution="0.5",
        slips={
            "0.25": "This is the prior's variance.",
            "0.0625": "The variance is the square of the standard deviation, and not the reverse.",
        },
    ),
]
