from itertools import islice

import numpy as np
from scipy import optimize
from trials import Trial

from glmlib.algorithms.proximal import coordinate_descent, proximal_gradient
from glmlib.maths.losses import LogisticLoss, SquaredLoss
from glmlib.maths.margins import augment

PAIR = LogisticLoss(np.array([[1.0], [-1.0]]), np.array([1, 0]))


def one_step(lam):
    """glmlib's step, on a squared loss that has the exercise's slopes."""
    w, g = np.array([1, 0, 0, -0.1]), np.array([-0.2, 0.1, -0.6, -0.4])
    _, after = islice(proximal_gradient(SquaredLoss(np.eye(4), w - 4 * g), lam, w, 0.25), 2)
    return after


def lasso(loss, lam):
    *_, last = coordinate_descent(loss, lam, np.zeros(loss.X.shape[1]), 0.25, tol=1e-10)
    return last


def last_zero(lam_of):
    """The value of a parameter at which the weight of the two samples leaves 0."""
    return optimize.bisect(lambda t: 1 if lasso(PAIR, lam_of(t))[0] else -1, 0.3, 2, xtol=1e-8)


def slope_of_smaller_copy(point):
    x, y = np.array([-2.0, -1, 0.5, -0.5, 1, 3]), np.array([0, 0, 0, 1, 1, 1])
    loss = LogisticLoss(augment(np.c_[x, point["a"] * x]), y)
    theta = lasso(loss, point[r"\lambda"] * np.array([1, 1, 0]))
    assert theta[0] == 0 < theta[1]
    return loss.gradient(theta)[0]


TRIALS = {
    "ex-sparse-hand": {
        "gradient_step": Trial(
            lambda _: one_step(0),
            right=[
                "[1.05, -0.025, 0.15, 0]",
                "21/20, -1/40, 3/20, 0",
                "(1, 0, 0, -0.1) - 0.25*(-0.2, 0.1, -0.6, -0.4)",
            ],
            wrong=["(1, 0, 0, -0.1)", "(1.05, 0.025, 0.15, 0)", "(1.05, -0.025, 0.15)"],
        ),
        "new_weights": Trial(
            lambda _: one_step(0.2),
            right=["[1, 0, 0.1, 0]", r"(1, 0, \frac{1}{10}, 0)", "w_+ = (10, 0, 1, 0)/10"],
            wrong=["soft(v, 0.05)", "(1, 0, 0, 0)", "(1, -0.025, 0.15, 0.05)"],
        ),
    },
    "ex-sparse-two": {
        "penalty": Trial(
            lambda _: last_zero(lambda lam: lam),
            right=["1/2", "0.5", "1/(1 + e^0)"],
            wrong=["-1/2", "1/4"],
        ),
        "price": Trial(
            lambda _: last_zero(lambda C: 1 / (len(PAIR) * C)),
            right=["1.0", "1/(2*0.5)", "C_0 = 1"],
            wrong=["1/2", "0.8"],
        ),
        "weight": Trial(
            lambda point: lasso(PAIR, point[r"\lambda"])[0],
            right=["ln(1/lambda - 1)", r"\ln(1 - \lambda) - \ln \lambda", "-log(λ/(1-λ))"],
            wrong=["ln(lambda/(1 - lambda))", "ln(3)", "ln(1/lambda) - 1"],
        ),
    },
    "ex-sparse-units": {
        "slope": Trial(
            slope_of_smaller_copy,
            right=[r"-\frac{\lambda}{a}", "-lambda*a**-1", "(-1/a) λ"],
            wrong=["g_2/a", "-lambda/10", "-lambda/a^2", "0"],
        ),
    },
}
