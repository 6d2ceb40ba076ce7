"""Chapter 13: the sandwich errors of the six counts."""

from glmlib.teach.exercises.pencil.definition import Blank

_VARIANCE = "That is a variance. The standard error is its square root."
_MODEL = "That is the model's error. Build the middle matrix from the squared residuals."

BLANKS = [
    Blank(
        "weight",
        "the sandwich error of the weight",
        asked=r"\text{SE}_w",
        solution=r"\sqrt{13/162}",
        slips={"13/162": _VARIANCE, r"\sqrt{2/9}": _MODEL},
    ),
    Blank(
        "intercept",
        "the sandwich error of the intercept",
        asked=r"\text{SE}_b",
        solution=r"\sqrt{1/18}",
        slips={"1/18": _VARIANCE, r"\sqrt{1/6}": _MODEL},
    ),
]
