import numpy as np
from scipy import optimize, stats
from trials import Trial

from glmlib.algorithms.newton import newton
from glmlib.maths.losses import LogisticLoss, sigmoid
from glmlib.maths.margins import augment


def probability(x):
    return stats.logistic.cdf(np.log(2) * x - np.log(8))


def loss_at_margin(point):
    """Minus the log-probability of the true label, which must be the same for both labels."""
    margin = point[r"\hat{\gamma}"]
    negative, positive = -stats.bernoulli.logpmf([0, 1], sigmoid([-margin, margin]))
    assert np.isclose(negative, positive)
    return positive


def fitted(X, y):
    *_, theta = newton(LogisticLoss(augment(X), y), np.zeros(X.shape[1] + 1), tol=1e-15)
    return sigmoid(augment(X) @ theta)


def total(point):
    """Any feature will do on which the classes overlap."""
    return fitted(np.cos(2.0 * np.arange(point["N"]))[:, None], point["y_i"]).sum()


TRIALS = {
    "ex-logistic-reading": {
        "probability": Trial(
            lambda point: probability(point["x"]),
            right=[r"\frac{1}{1 + 2^{3-x}}", "1/(1 + exp(ln(8) - x*ln(2)))", "1 - 8/(8 + 2**x)"],
            wrong=["2/3", "1/(1 + exp(-x))", "(x - 1)/(x + 1)"],
        ),
        "place": Trial(
            lambda _: optimize.brentq(lambda x: probability(x) - 0.8, -20, 20),
            right=["x = 5.0", "ln(32)/ln(2)", r"3 + \log_2 4"],
            wrong=["4", "ln(4)"],
        ),
    },
    "ex-logistic-margin": {
        "loss": Trial(
            loss_at_margin,
            right=[
                "log(1 + exp(-hat(gamma)))",
                r"\ln(1 + e^{\hat\gamma}) - \hat\gamma",
                "-ln(1/(1 + e^(-γ̂)))",
            ],
            wrong=["ln(1 + e^s) - y s", "max(0, -hat(gamma))", "exp(-hat(gamma))"],
        ),
    },
    "ex-logistic-counts": {
        "total": Trial(
            total,
            right=[r"\sum_{i=1}^N y_i", "sum_i y_i^2", "N - sum_i (1 - y_i)"],
            wrong=["N/2", "N", "2"],
        ),
        "weighted": Trial(
            lambda point: fitted(point["x_i"], point["y_i"]) @ point["x_i"],
            right=[r"\sum_{i=1}^N x_i y_i", "sum_i y_i*x_i", r"\sum_{y_i = 1} x_i"],
            wrong=["sum_i x_i", "sum_i x_i / 2", "sum_i y_i"],
        ),
    },
}
