from functools import cache

import numpy as np
from scipy.optimize import linprog, minimize_scalar
from trials import Trial

from glmlib.algorithms.smo import move_pair
from glmlib.maths import duality
from glmlib.teach import data

X_FIVE, Y_FIVE = data.five_points()
START = np.array([0.5, 0, 1, 0.5, 1])
TWINS = np.array([[0.7, -1.2], [0.7, -1.2]])


def W(X, y, alpha):
    w = duality.weights(X, y, alpha)
    return duality.dual_objective(w @ w, alpha)


@cache
def after_the_step():
    """Search the segment on which the first and third multipliers keep their sum."""

    def moved(first):
        return np.array([first, 0, 1.5 - first, 0.5, 1])

    return moved(minimize_scalar(lambda a: -W(X_FIVE, Y_FIVE, moved(a)), bounds=(0.5, 1)).x)


def gain_of_twins(point):
    y, alpha = np.array([point["y_i"], point["y_j"]]), np.array([4.0, 5])
    moved = alpha + y * [1, -1] * point[r"\delta"]
    return round(W(TWINS, y, moved) - W(TWINS, y, alpha), 10)  # a gain of 0 must be exact


def step_of_twins(point):
    G, y = TWINS @ TWINS.T, np.array([1, -1])
    alpha = np.array([point[r"\alpha_i"], point[r"\alpha_j"]], float)
    move_pair(G, y, np.full(2, point["C"]), alpha, G @ (alpha * y) - y, 0, 1)
    return alpha[0] - point[r"\alpha_i"]


def end_of_segment(y, side):
    """The least (side −1) or greatest (side +1) feasible α₂, by a linear programme."""

    def truth(point):
        total = np.dot(y, [point[r"\alpha_1"], point[r"\alpha_2"]])
        box = [(0, point["C_1"]), (0, point["C_2"])]
        return linprog([0, -side], A_eq=[y], b_eq=[total], bounds=box).x[1]

    return truth


TRIALS = {
    "ex-smo-by-hand": {
        "multipliers": Trial(
            lambda _: after_the_step(),
            right=[
                "0.6, 0, 0.9, 0.5, 1",
                "[3/5, 0, 9/10, 1/2, 1]",
                r"(\frac35, 0, \frac{9}{10}, \frac12, 1)",
            ],
            wrong=["(0.6, 0.9)", "(0.5, 0, 1, 0.5, 1)", "(0.6, 0, 1, 0.5, 1)"],
        ),
        "gain": Trial(
            lambda _: W(X_FIVE, Y_FIVE, after_the_step()) - W(X_FIVE, Y_FIVE, START),
            right=["1/40", r"\frac{(1/2)^2}{10}", "0.05 - 0.025"],
            wrong=["0.1", "-0.025", "0.075"],
        ),
        "intercept": Trial(
            lambda _: 1 - duality.weights(X_FIVE, Y_FIVE, after_the_step()) @ X_FIVE[0],
            right=["-11/10", r"-\frac{11}{10}", "b = 1 - 2.1"],
            wrong=["1.1", "-2", "-E_1"],
        ),
    },
    "ex-smo-flat": {
        "gain": Trial(
            gain_of_twins,
            right=["(y_i - y_j) delta", r"\delta y_i - \delta y_j", "y_i*delta*(1 - y_i*y_j)"],
            wrong=["(E_j - E_i) delta", "(y_i + y_j) delta", "|y_i - y_j| delta"],
        ),
        "length": Trial(
            step_of_twins,
            right=[
                "min(C - alpha_i, C - alpha_j)",
                r"C - \max(\alpha_i, \alpha_j)",
                r"\min\{C - \alpha_j, C - \alpha_i\}",
            ],
            wrong=["C", "C - alpha_j", "min(alpha_i, alpha_j)", "max(C - alpha_i, C - alpha_j)"],
        ),
    },
    "ex-smo-own-bounds": {
        "low_unequal": Trial(
            end_of_segment([1, -1], -1),
            right=[
                "max(0, alpha2 - alpha1)",
                r"\alpha_2 - \min(\alpha_1, \alpha_2)",
                "max(α₂ − α₁, 0)",
            ],
            wrong=["0", "alpha_2 - alpha_1", "|alpha_2 - alpha_1|"],
        ),
        "high_unequal": Trial(
            end_of_segment([1, -1], 1),
            right=[
                "min(C2, C1 + alpha2 - alpha1)",
                r"\alpha_2 + \min(C_1 - \alpha_1, C_2 - \alpha_2)",
                "min(C_1 - alpha_1 + alpha_2, C_2)",
            ],
            wrong=["C_2", "C1 + alpha2 - alpha1", "min(C, C + alpha2 - alpha1)"],
        ),
        "low_equal": Trial(
            end_of_segment([1, 1], -1),
            right=[
                "max(0, alpha1 + alpha2 - C1)",
                r"\alpha_2 - \min(C_1 - \alpha_1, \alpha_2)",
                "max(alpha_2 - (C_1 - alpha_1), 0)",
            ],
            wrong=["0", "alpha1 + alpha2 - C1", "max(0, alpha1 + alpha2 - C)"],
        ),
        "high_equal": Trial(
            end_of_segment([1, 1], 1),
            right=[
                "min(C2, alpha1 + alpha2)",
                r"\alpha_2 + \min(\alpha_1, C_2 - \alpha_2)",
                "min(alpha_2 + alpha_1, C_2)",
            ],
            wrong=["C_2", "alpha1 + alpha2", "min(C1, C2, alpha1 + alpha2)"],
        ),
    },
}
