"""Chapter 10: an entropy in bits."""

from glmlib.teach.exercises.pencil.definition import Blank

BLANKS = [
    Blank(
        "entropy",
        "the entropy in bits",
        asked="H",
        solution="7/4",
        slips={
            r"\frac74 \ln 2": "That is the entropy in nats. For bits, take logarithms to base 2.",
            "9/4": "The outcomes are not equally likely. Weight each surprise by its probability.",
            "9": "The entropy is the mean of the surprises, and you have found their sum.",
        },
    )
]
