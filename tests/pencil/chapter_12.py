from itertools import product

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import log_softmax, logsumexp, softmax
from trials import Trial

from glmlib.maths.margins import augment
from glmlib.maths.softmax import SoftmaxLoss
from glmlib.teach.check import central_difference

SCORES = np.log([1, 2, 5])


def loss(s):
    return -log_softmax(s)[1]


def greatest_gap(point):
    """The first score is the largest."""
    rest = point["n"] - 1
    found = minimize(lambda s: -logsumexp([0, *s]), np.full(rest, -1.0), bounds=[(None, 0)] * rest)
    return -found.fun


def least_loss_of_a_mistake(_):
    grid = np.array([*product([-40, -3, -1, -1e-9, 0, 1, 3], repeat=3)])
    return -log_softmax(grid[grid.argmax(axis=1) != 1], axis=1)[:, 1].max()


def rise_in_the_worst_case(point):
    """The change of the loss against the rate, where the curvature reaches its bound."""
    x = np.sqrt(point[r"\nu_{\max}"])
    J = SoftmaxLoss(augment(np.array([[x], [x], [-x], [-x]])), [0, 1, 0, 1])
    theta = np.array([1e-3, 0, -1e-3, 0])
    return lambda eta: J.value(theta - eta * J.gradient(theta)) - J.value(theta)


TRIALS = {
    "ex-softmax-hand": {
        "probabilities": Trial(
            lambda _: softmax(SCORES),
            right=["1/8, 1/4, 5/8", "(1, 2, 5)/8", "[0.125, 0.25, 0.625]"],
            wrong=["(0, ln 2, ln 5)", "(1, 2, 5)", "1/4"],
        ),
        "loss": Trial(
            lambda _: loss(SCORES),
            right=["-log(1/4)", r"2\ln 2", "1.386", "ln(8) - ln(2)"],
            wrong=["ln(1/4)", "2", "ln(8/5)"],
        ),
        "derivatives": Trial(
            lambda _: central_difference(loss, SCORES),
            right=["1/8, -3/4, 5/8", "(1, -6, 5)/8", "[0.125, 0.25 - 1, 0.625]"],
            wrong=["(-1/8, 3/4, -5/8)", "(1/8, 2/8, 5/8)", "-3/4"],
        ),
        "scaled": Trial(
            lambda point: softmax(point["a"] * SCORES)[1],
            right=[
                "2**a/(1 + 2**a + 5**a)",
                "1/(1 + 2^(-a) + (5/2)^a)",
                r"\frac{e^{a \ln 2}}{1 + e^{a \ln 2} + e^{a \ln 5}}",
            ],
            wrong=["4/30", "(1/4)^a", "2^a/(2^a + 5^a)"],
        ),
    },
    "ex-softmax-bounds": {
        "gap": Trial(
            greatest_gap,
            right=["log(n)", "-ln(1/n)", r"\ln(1 + (n - 1))"],
            wrong=["ln 2", "ln 3", r"\ln \sum_l e^{s_l} - s_{\max}"],
        ),
        "least_loss": Trial(
            least_loss_of_a_mistake,
            right=["log(2)", r"-\ln\frac12", "0.693"],
            wrong=["0", "1", "ln(n)"],
        ),
    },
    "ex-softmax-safe-rate": {
        "safe": Trial(
            lambda point: brentq(rise_in_the_worst_case(point), 0.01, 10),
            right=["4/nu_max", "2/(ν_max/2)", r"4 \nu_{\max}^{-1}"],
            wrong=["1/nu_max", "8/nu_max", "0.4"],
            tol=1e-4,
        ),
        "best": Trial(
            lambda point: minimize_scalar(rise_in_the_worst_case(point), (0.01, 1)).x,
            right=["2/nu_max", "1/(nu_max/2)", r"\frac12 \cdot \frac{4}{\nu_{max}}"],
            wrong=["nu_max/2", "eta_max/2", "0.2"],
            tol=1e-4,
        ),
    },
}
