import numpy as np
from scipy.stats import entropy
from trials import Trial

from glmlib.algorithms.newton import newton
from glmlib.maths.maxent import MaxEntLoss, feature_matrix


def fitted(features, X, y, classes):
    """The weights of greatest likelihood, and each sample's probabilities."""
    F, _ = feature_matrix(features, X, classes)
    loss = MaxEntLoss(F, [classes.index(label) for label in y])
    *_, w = newton(loss, np.zeros(len(features)), tol=1e-16)
    return w, loss.probabilities(w)


def five_outcomes(a, *groups):
    """Of the 200 samples, the share a are A or B, and half are A or C."""
    half = round(100 * a)
    draws = "AB" * half + "CD" * (100 - half)
    features = [lambda x, y, group=group: y in group for group in groups]
    return fitted(features, draws, draws, "ABCDE")


def row_after(word):
    features = [
        lambda x, y: y == "n",
        lambda x, y: x == "that" and y != "v",
        lambda x, y: x == "to" and y == "v",
    ]
    X = ["that"] * 10 + ["to"] * 4
    return fitted(features, X, "aannnnnnnv" + "nvvv", "anv")[1][X.index(word)]


TRIALS = {
    "ex-maxent-by-hand": {
        "entropy": Trial(
            lambda _: entropy([4, 2, 1, 1], base=2),
            right=["1.75", r"\frac{14}{8}", "1/2 + 2/4 + 3/8 + 3/8", "H = 2 - 1/4"],
            wrong=["2", "1.213", "-7/4"],
        ),
    },
    "ex-maxent-two-facts": {
        "weight": Trial(
            lambda point: five_outcomes(point["a"], "AB")[0][0],
            right=["ln(3a/(2(1-a)))", "log(a/2) - log((1-a)/3)", r"\ln\frac{a}{1-a} + \ln 1.5"],
            wrong=["ln(9/14)", "ln(5a/2)", "ln(2(1-a)/(3a))"],
        ),
        "probability": Trial(
            lambda point: five_outcomes(point["a"], "AB", "AC")[1][0, 0],
            right=[
                "(a + 3/2 - sqrt((a + 3/2)^2 - 4a))/2",
                "0.75 + a/2 - sqrt(a**2 - a + 2.25)/2",
                r"\frac{4a}{3 + 2a + \sqrt{(2a - 1)^2 + 8}}",
            ],
            wrong=["0.9 - sqrt(0.51)", "P(A)", "a/3"],
        ),
    },
    "ex-maxent-third-feature": {
        "after_that": Trial(
            lambda _: row_after("that"),
            right=["9/50, 36/50, 1/10", "[9, 36, 5]/50", r"(0.9 \cdot 0.2, 0.9 \cdot 0.8, 0.1)"],
            wrong=["(0.72, 0.18, 0.1)", "(0.45, 0.45, 0.1)", "0.18"],
        ),
        "after_to": Trial(
            lambda _: row_after("to"),
            right=["1/20, 1/5, 3/4", "(1, 4, 15)/20", r"(\frac{1}{20}, \frac15, \frac34)"],
            wrong=["(1/4, 1/2, 1/4)", "(0.2, 0.05, 0.75)"],
        ),
    },
}
