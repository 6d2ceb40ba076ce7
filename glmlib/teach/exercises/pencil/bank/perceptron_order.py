"""Chapter 1: the line that the three samples give in another order."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "weights",
        "the two weights",
        asked="w",
        solution="(1, 0)",
        slips={
            "(1, 1)": "Those are the weights from the order 1, 2, 3. Start with sample 2.",
            "(3, 2)": "Those are the weights after one epoch. Go on until an epoch has no mistake.",
            "(2, 1)": "Test sample 3 again before you stop.",
        },
    ),
    Blank(
        "intercept",
        "the intercept",
        asked="b",
        solution="-2",
        slips={
            "-3": "That is the intercept from the order 1, 2, 3. Start with sample 2.",
            "4": "An update adds the label to b, so a negative sample lowers it.",
        },
    ),
    Blank(
        "distance",
        "the distance to the nearest sample",
        asked=r"\gamma",
        solution="1",
        slips={
            r"1 / \sqrt{5}": "For a distance, divide by the length of w alone, without b.",
            r"\sqrt{2}": "That is the widest margin of any line, which this run does not find.",
        },
    ),
]
