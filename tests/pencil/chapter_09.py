from itertools import islice
from types import SimpleNamespace

import numpy as np
from scipy import optimize
from trials import Trial

from glmlib.algorithms.descent import gradient_descent
from glmlib.algorithms.newton import newton
from glmlib.maths.losses import SquaredLoss
from glmlib.teach.check import central_difference


def descent(curvatures, start, eta):
    quadratic = SimpleNamespace(gradient=lambda theta: np.multiply(curvatures, theta))
    return gradient_descent(quadratic, start, eta, tol=0)


def best_rate(a):
    """The rate that leaves the least error in the worse direction, and that error."""

    def error(eta):
        _, after = islice(descent([1, a], [1, 1], eta), 2)
        return np.abs(after).max()

    found = optimize.minimize_scalar(error, bounds=(0, 1), options={"xatol": 1e-11})
    return found.x, found.fun


def steps(_):
    errors = map(np.linalg.norm, descent([1, 100], [0.6, 0.8], best_rate(100)[0]))
    return next(t for t, error in enumerate(errors) if error <= 1e-6)


def least_fall(point):
    """The least fall, divided by ‖g‖², on parabolas with the curvatures that are allowed."""
    falls = []
    for curvature in np.linspace(0.1, point[r"\nu_0"] + point[r"\lambda"], 20):
        [before], [after] = islice(descent(curvature, [1.3], point[r"\eta"]), 2)
        falls.append(curvature * (before**2 - after**2) / 2 / (curvature * before) ** 2)
    return min(falls)


def in_new_units(point):
    """A loss of two samples' scores, with the gradient g and the Hessian B before Q is applied."""
    samples = np.linalg.cholesky(point["B"]).T
    slopes = np.linalg.solve(samples.T, point["g"])

    def loss(theta):
        scores = np.array([theta @ (point["Q"] @ x) for x in samples])
        return slopes @ scores + scores @ scores / 2

    return loss


def gradient(point, at=(0.0, 0.0)):
    return central_difference(in_new_units(point), np.array(at))


def hessian(point):
    """The loss is a quadratic, so a wide difference is exact."""
    return [(gradient(point, unit) - gradient(point, -unit)) / 2 for unit in np.eye(2)]


def old_step(point):
    """Newton's step on the old samples, for a least-squares loss whose new step is δ′."""
    samples = np.random.default_rng(0).normal(size=(5, 2))
    targets = [point[r"\delta'"] @ (point["Q"] @ x) for x in samples]
    _, after = islice(newton(SquaredLoss(samples, targets), np.zeros(2)), 2)
    return after


TRIALS = {
    "ex-newton-rate": {
        "rate": Trial(
            lambda point: best_rate(point["a"])[0],
            right=[r"\frac{2}{1+a}", "1/((1 + a)/2)", "eta = 2*(a + 1)**-1"],
            wrong=["2/101", "1/(a + 1)", "2/(a - 1)"],
        ),
        "factor": Trial(
            lambda point: best_rate(point["a"])[1],
            right=[r"1 - \frac{2}{a+1}", "2a/(1 + a) - 1", "abs(1 - 2*a/(a + 1))"],
            wrong=["abs(1 - eta a)", "99/101", "(1 - a)/(1 + a)"],
        ),
        "steps": Trial(
            steps,
            right=["t = 691", "691.0", r"\lceil \ln(10^6) / \ln(101/99) \rceil"],
            wrong=["1", "600", "ln(10^6)/ln(101/99)"],
        ),
    },
    "ex-newton-safe": {
        "fall": Trial(
            least_fall,
            right=[
                r"\eta \left(1 - \frac{\eta (\nu_0 + \lambda)}{2}\right)",
                "eta - 0.5*(nu0 + lambda)*eta**2",
                "(2η - ν_0 η² - λη²)/2",
            ],
            wrong=["eta - nu_0 eta^2/2", "1/(2(nu_0 + lambda))", "eta + (nu_0 + lambda) eta^2/2"],
        ),
    },
    "ex-newton-units": {
        "gradient": Trial(
            gradient,
            right=["Q*g", "Q @ g", r"(g^\top Q^\top)^\top"],
            wrong=["Q^-1 g", "g Q", "-Q g"],
        ),
        "hessian": Trial(
            hessian,
            right=["QBQ^T", "Q @ B @ Q.T", r"Q (Q B)^\top"],
            wrong=["B", "Q^2 B", "Q B Q^-1"],
        ),
        "step": Trial(
            old_step,
            right=["Q^T delta'", "Q.T @ δ'", r"Q^\top Q Q^{-1} \delta'"],
            wrong=["Q^(-1) delta'", "-Q^T delta'", "Q Q^T delta'"],
        ),
    },
}
