from functools import cache

import cvxpy as cp
import numpy as np
from trials import Trial

from glmlib.algorithms.smo import smo
from glmlib.maths import duality, margins
from glmlib.teach import convex, data

SQUARE = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]]), np.array([1, 1, -1, -1])


def hard_margin(X, y):
    """α, w and b, by SMO."""
    *_, last = smo(X @ X.T, y, np.inf, tol=1e-10)
    return last.alpha, duality.weights(X, y, last.alpha), last.b


def two_samples(point):
    return hard_margin(np.array([point["x_1"], point["x_2"]]), np.array([1, -1]))


def measured_margin(X, y):
    _, w, b = hard_margin(X, y)
    return margins.geometric_margins(X, y, w, b).min()


def margin_with_sum(point):
    """Rescale the three points until their multipliers have this sum, and measure the margin."""
    X, y = data.three_points()
    for _ in range(30):
        X = X * (hard_margin(X, y)[0].sum() / point["a"]) ** 0.4
    return measured_margin(X, y)


@cache
def square_optimum():
    return convex.svm_primal(*SQUARE)


def square_multipliers(point):
    """The best multipliers that start with a. They must reach the primal's optimum."""
    (X, y), alpha = SQUARE, cp.Variable(4, nonneg=True)
    W = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(alpha, y)) / 2
    best = convex.solve(cp.Problem(cp.Maximize(W), [alpha @ y == 0, alpha[0] == point["a"]]))
    assert np.isclose(best, square_optimum()[2])
    return alpha.value


TRIALS = {
    "ex-hard-two": {
        "multiplier": Trial(
            lambda point: two_samples(point)[0][0],
            right=[
                "2/||x1 - x2||^2",
                r"\frac{2}{(x_2 - x_1) \cdot (x_2 - x_1)}",
                "2/(||x1||^2 - 2 x1·x2 + ||x2||^2)",
            ],
            wrong=["2/||x1 - x2||", "4/||x1 - x2||^2", "2/25"],
        ),
        "weights": Trial(
            lambda point: two_samples(point)[1],
            right=[
                "2(x1 - x2)/||x1 - x2||^2",
                r"\frac{2}{\|x_2 - x_1\|^2} (x_1 - x_2)",
                "(2*x_1 - 2*x_2)/((x_1 - x_2).(x_1 - x_2))",
            ],
            wrong=["(x1 - x2)/||x1 - x2||", "2(x2 - x1)/||x1 - x2||^2", "alpha_1 (x1 - x2)"],
        ),
        "intercept": Trial(
            lambda point: two_samples(point)[2],
            right=[
                "-(x1 - x2).(x1 + x2)/||x1 - x2||^2",
                r"1 - \frac{2 (x_1 - x_2) \cdot x_1}{\|x_1 - x_2\|^2}",
                "(x2·x2 - x1·x1)/||x2 - x1||^2",
            ],
            wrong=["0", "1 - w.x_1", "(||x1||^2 - ||x2||^2)/||x1 - x2||^2"],
        ),
    },
    "ex-hard-sum": {
        "margin": Trial(
            margin_with_sum,
            right=["1/sqrt(a)", "a^(-1/2)", r"\frac{\sqrt{a}}{a}", "sqrt(1/a)"],
            wrong=["sqrt(a)", "1/||w||", "1/sqrt(5)"],
        ),
        "five_points": Trial(
            lambda _: measured_margin(*data.five_points()),
            right=["1/sqrt(5)", r"\frac{\sqrt5}{5}", "0.447"],
            wrong=["1/5", "sqrt(5)", "0.45"],
        ),
    },
    "ex-hard-square": {
        "weights": Trial(
            lambda _: square_optimum()[0],
            right=["[1, 0]", "1, 0", r"\begin{pmatrix} 1 \\ 0 \end{pmatrix}"],
            wrong=["(-1, 0)", "(2, 0)", "1"],
        ),
        "multipliers": Trial(
            square_multipliers,
            right=[
                "(a, 0.5 - a, a, 0.5 - a)",
                "[a, 1/2 - a, a, 1/2 - a]",
                r"(a, \frac{1 - 2a}{2}, a, \frac{1 - 2a}{2})",
            ],
            wrong=["(1/4, 1/4, 1/4, 1/4)", "(a, a, a, a)", "(a, 1/2 - a)"],
            tol=1e-4,
        ),
    },
}
