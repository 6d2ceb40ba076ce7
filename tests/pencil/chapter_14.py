import numpy as np
from scipy.optimize import brentq, minimize_scalar
from sklearn import metrics
from trials import Trial

from glmlib.maths.losses import LogisticLoss, SquaredLoss

HAS_IT = np.arange(10_000) < 100
FLAGGED = np.r_[np.arange(100) % 10 > 0, np.arange(9900) % 20 == 0]


def best_score(Loss, labels, weights):
    def expected(s):
        return np.dot(weights, Loss.loss(np.full(2, s), np.array(labels)))

    return minimize_scalar(expected, bounds=(-10, 10), options={"xatol": 1e-9}).x


def weighted_score(p, c):
    return best_score(LogisticLoss, [1, 0], [c * p, 1 - p])


TRIALS = {
    "ex-practice-rare": {
        "accuracy": Trial(
            lambda _: metrics.accuracy_score(HAS_IT, FLAGGED),
            right=["9495/10000", "1 - 505/10000", r"\frac{90 + 9405}{10000}"],
            wrong=["0.99", "0.9", "94.95"],
        ),
        "precision": Trial(
            lambda _: metrics.precision_score(HAS_IT, FLAGGED),
            right=["90/585", r"\frac{90}{90 + 495}", "0.154"],
            wrong=["TP/(TP + FP)", "90/590", "0.95"],
        ),
        "recall": Trial(
            lambda _: metrics.recall_score(HAS_IT, FLAGGED),
            right=["90/100", r"\frac{9}{10}", "90/(90 + 10)"],
            wrong=["TP/(TP + FN)", "0.1", "90/10000"],
        ),
    },
    "ex-practice-squared": {
        "score": Trial(
            lambda point: best_score(SquaredLoss, [1, -1], [point["p"], 1 - point["p"]]),
            right=["2*p-1", "p - (1 - p)", r"2\left(p - \frac12\right)", "s^* = -1 + 2p"],
            wrong=["sign(2p - 1)", "1 - 2p", "abs(2p - 1)", "p - 1/2"],
            tol=1e-5,
        ),
    },
    "ex-practice-weights": {
        "score": Trial(
            lambda point: weighted_score(**point),
            right=["ln(c p/(1-p))", r"\ln\frac{cp}{1-p}", "log(c) + log(p) - log(1 - p)"],
            wrong=["c ln(p/(1-p))", "c p/(c p + 1 - p)", "ln(3p/(1-p))"],
            tol=1e-5,
        ),
        "threshold": Trial(
            lambda point: brentq(weighted_score, 0.01, 0.99, (point["c"],), xtol=1e-7),
            right=[r"\frac{1}{c+1}", "1 - c/(1+c)", "(1 + c)^(-1)"],
            wrong=["1/2", "1/(2c)", "1/4"],
            tol=1e-5,
        ),
    },
}
