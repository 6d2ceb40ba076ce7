"""Chapter 14: the accuracy, precision and recall of a test for a rare condition."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "accuracy",
        "the classifier's accuracy",
        asked=r"\text{accuracy}",
        solution="0.9495",
        slips={
            "0.925": "The two classes differ in size, so count people instead of averaging rates.",
            "0.9505": "A miss is a mistake too.",
        },
    ),
    Blank(
        "precision",
        "its precision",
        asked=r"\text{precision}",
        solution="2/13",
        slips={
            "0.9": "Precision is a share of the flagged people, and not of the positives.",
            "90/95": "The 5% is a share of all the people without the condition. Count them.",
            "90/495": "The flagged people include the true positives as well as the false alarms.",
        },
    ),
    Blank(
        "recall",
        "its recall",
        asked=r"\text{recall}",
        solution="0.9",
        slips={"2/13": "Recall is a share of the positives, and not of the flagged people."},
    ),
]
