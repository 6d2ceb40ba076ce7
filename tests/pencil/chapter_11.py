from itertools import islice

import numpy as np
from trials import Trial

from glmlib.algorithms.iis import iis
from glmlib.maths.maxent import MaxEntLoss, feature_matrix


def loss_of(features, X, y, classes):
    F, _ = feature_matrix(features, X, classes)
    return MaxEntLoss(F, [classes.index(label) for label in y])


def light():
    features = [lambda x, y: y == "n", lambda x, y: x == "that" and y != "v"]
    return loss_of(features, ["that"] * 10 + ["to"] * 4, "aannnnnnnv" + "nvvv", "anv")


def five_outcomes(a, *groups):
    draws = "A" * round(100 * a) + "C" * round(100 * (1 - a))
    features = [lambda x, y, group=group: y in group for group in groups]
    return loss_of(features, draws, draws, "ABCDE")


def first_step(loss):
    _, w = islice(iis(loss), 2)
    return w


def left_side(point):
    """Sum over all the samples and classes."""
    loss = light()
    f, P = loss.F.toarray(), loss.probabilities(np.zeros(2)).ravel()
    return np.sum(P * f[:, 1] * point["u"] ** f.sum(axis=1))


def total_after_one_step(point):
    loss = five_outcomes(point["a"], "AB")
    return loss.probabilities(first_step(loss))[0, :2].sum()


def late_factor(point):
    loss = five_outcomes(point["a"], "AB")
    values = np.array([loss.value(w) for w in iis(loss, tol=1e-7)])
    excess = values - values[-1]
    late = np.argmax(excess < 1e-9)
    return excess[late] / excess[late - 1]


TRIALS = {
    "ex-iis-by-hand": {
        "left_side": Trial(
            left_side,
            right=["10(u + u^2)/3", "10/3*u*(1 + u)", r"\frac{10u^2 + 10u}{3}", "(10/3)(u + u²)"],
            wrong=["9", "10u^2/3 + 4u/3", "5(u + u^2)/21"],
        ),
        "step": Trial(
            lambda _: first_step(light())[1],
            right=["0.197", "ln((sqrt(295) - 5)/10)", r"\ln(\sqrt{2.95} - 0.5)"],
            wrong=["ln((sqrt(61) - 1)/5)", "ln((sqrt(11.8) + 1)/2)", "ln(u)"],
        ),
    },
    "ex-iis-one-step": {
        "step": Trial(
            lambda point: first_step(five_outcomes(point["a"], "AB", "CDE")),
            right=[
                "ln(5a/2), ln(5(1-a)/3)",
                "[log(a/0.4), log((1 - a)/0.6)]",
                r"(\ln a - \ln\frac25, \ln(1 - a) - \ln\frac35)",
            ],
            wrong=["(ln(3/4), ln(7/6))", "(ln(a/2), ln((1-a)/3))", "ln(5a/2)"],
        ),
        "total": Trial(
            total_after_one_step,
            right=["a/(a + 0.6)", "1 - 3/(5a + 3)", r"\frac{1}{1 + \frac{3}{5a}}"],
            wrong=["1/3", "5a/(10a + 6)", "P(A) + P(B)"],
        ),
    },
    "ex-iis-rate": {
        "factor": Trial(
            late_factor,
            right=["a*a", "(1 - (1 - a))**2", r"\left(1 - \frac{a(1 - a)}{a}\right)^2"],
            wrong=["0.09", "1 - a^2", "(1 - a(1 - a))^2"],
            tol=5e-3,
        ),
    },
}
