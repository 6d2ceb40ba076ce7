from itertools import pairwise

import cvxpy as cp
import numpy as np
from scipy.optimize import brentq, minimize_scalar
from trials import Trial

from glmlib.algorithms.smo import smo
from glmlib.maths import duality

X_FOUR, Y_FOUR = np.array([[0.0], [1], [2], [4]]), np.array([-1, -1, 1, 1])


def soft_margin(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    slack = cp.pos(1 - cp.multiply(y, X @ w + b))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack))).solve(cp.CLARABEL)
    return w.value


def price_in_new_units(point):
    """Both samples have slack, so w is proportional to the price, and one fit finds it."""
    X, y, trial_price = np.array([[0.01], [-0.01]]), np.array([1, -1]), 1.0
    wanted = soft_margin(X, y, point["C"]) / point["a"]
    return (trial_price * wanted / soft_margin(point["a"] * X, y, trial_price))[0]


def four_multipliers(C):
    *_, last = smo(X_FOUR @ X_FOUR.T, Y_FOUR, C, tol=1e-12)
    return last.alpha


def corners(_):
    """The prices at which some sample changes its kind, by a scan and then by bisection."""

    def kinds(C):
        shares = four_multipliers(C) / C
        return [*(shares > 1e-9), *(shares > 1 - 1e-9)]

    def corner(low, high):
        before = kinds(low)
        return brentq(lambda C: 1 if kinds(C) == before else -1, low, high, xtol=1e-8)

    scan = pairwise(np.geomspace(0.003, 30, 14))
    return [corner(low, high) for low, high in scan if kinds(low) != kinds(high)]


def added_to_diagonal(point):
    """With G = 0, the dual function of two samples with α = 1 is 2 − a."""
    least = minimize_scalar(lambda xi: point["C"] * xi**2 + (1 - xi)).fun
    return 2 - 2 * least


def squared_intercept(point):
    """The slack minimises its terms of the Lagrangian, and b makes the constraint active."""
    xi = minimize_scalar(lambda xi: point["C"] * xi**2 - point[r"\alpha_j"] * xi).x
    return brentq(lambda b: point["y_j"] * (point["w"] @ point["x_j"] + b) - 1 + xi, -99, 99)


TRIALS = {
    "ex-soft-units": {
        "price": Trial(
            price_in_new_units,
            right=[r"\frac{C}{a^2}", "C*a**-2", "C/(a a)", "C' = (1/a)^2 C"],
            wrong=["C/(2a)", "C/sqrt(a)", "C'"],
            tol=1e-4,
        ),
    },
    "ex-soft-path": {
        "weight": Trial(
            lambda point: duality.weights(X_FOUR, Y_FOUR, four_multipliers(point["C"]))[0],
            right=["5*C", "4C + C", r"C \cdot (0 - 1 + 2 + 4)"],
            wrong=["1/2", "0.05", "4 alpha_1 + alpha_2"],
        ),
        "multiplier": Trial(
            lambda point: four_multipliers(point["C"])[0],
            right=["(1 - 2C)/8", "0.125 - 0.25*C", r"\frac{1/2 - C}{4}"],
            wrong=["1/16", "1/8 + C/4", "(w - C)/4"],
        ),
        "corners": Trial(
            corners,
            right=["0.1, 0.5, 2", "(1/10, 1/2, 2)", r"[\frac{1}{10}, \frac{1}{2}, 2]"],
            wrong=["(0.1, 0.25, 2)", "(2, 0.5, 0.1)", "(0.1, 2)"],
        ),
    },
    "ex-soft-squared": {
        "diagonal": Trial(
            added_to_diagonal,
            right=[r"\frac{1}{2C}", "0.5/C", "(2*C)^-1"],
            wrong=["2C", "C/2", "-1/(2C)"],
        ),
        "intercept": Trial(
            squared_intercept,
            right=[
                "y_j (1 - alpha_j/(2C)) - w.x_j",
                r"y_j - w^\top x_j - \frac{y_j \alpha_j}{2C}",
                "(1 - alpha_j/(2*C))/y_j - x_j.w",
            ],
            wrong=["1 - alpha_j/(2C) - w.x_j", "y_j (1 - xi_j) - w.x_j"],
        ),
    },
}
