from functools import cache
from itertools import islice

import numpy as np
from scipy import optimize, stats
from trials import Trial

from glmlib import LogisticRegression
from glmlib.algorithms.descent import stochastic_descent
from glmlib.algorithms.newton import newton
from glmlib.maths.losses import LogisticLoss, Penalised, sigmoid
from glmlib.maths.margins import augment


def samples(N):
    y = np.arange(N) % 2
    return np.random.default_rng(0).normal(size=(N, 1)) + y[:, None], y


def by_strength(X, y, lam):
    objective = Penalised(LogisticLoss(augment(X), y), np.append(np.full(X.shape[1], lam), 0))
    *_, theta = newton(objective, np.zeros(X.shape[1] + 1), tol=1e-16)
    return theta


def by_price(X, y, C):
    return LogisticRegression(C=C, tol=1e-14).fit(X, y).coef_[0]


def matching(weight, wanted):
    """The setting at which a fit has the wanted weight."""
    return np.exp(optimize.brentq(lambda t: weight(np.exp(t)) - wanted, -7, 3, xtol=1e-8))


@cache
def strength_of_decay():
    """On a sample of zeros the loss has no gradient, so an update of SGD is the decay alone."""

    def after_one_update(lam):
        objective = Penalised(LogisticLoss(np.zeros((1, 1)), [1]), lam)
        return list(islice(stochastic_descent(objective, [1.0], 0.1), 2))[1][0]

    return matching(after_one_update, 1 - 0.0002)


def price_of_decay(_):
    X, y = samples(2000)
    return matching(lambda C: by_price(X, y, C)[0], by_strength(X, y, strength_of_decay())[0])


def deviation_of_decay(_):
    """The prior under which the posterior is level in w at the penalised fit."""
    X, y = samples(2000)
    w, b = by_strength(X, y, strength_of_decay())

    def slope(deviation):
        ws = w + np.array([-1e-4, 1e-4])
        likelihood = stats.bernoulli.logpmf(y[:, None], sigmoid(X * ws + b)).sum(axis=0)
        return np.diff(likelihood + stats.norm.logpdf(ws, scale=deviation))[0]

    return matching(slope, 0)


def for_doubled_data(fit, N, setting):
    X, y = samples(N)
    doubled = np.vstack([X, X]), np.tile(y, 2)
    return matching(lambda other: fit(*doubled, other)[0], fit(X, y, setting)[0])


def strong_fit(point, lam=1e5):
    """λw and b, for 100 samples with the point's fraction of positives and difference of means."""
    y = (np.arange(100) < round(100 * point[r"\bar{y}"])).astype(int)
    X = np.random.default_rng(0).normal(size=(100, 2))
    X[y == 1] += point.get("v", 1) + X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0)
    theta = by_strength(X, y, lam)
    return lam * theta[:-1], theta[-1]


TRIALS = {
    "ex-penalty-convert": {
        "strength": Trial(
            lambda _: strength_of_decay(),
            right=["1/500", r"2 \times 10^{-3}", "lambda = 0.0002/0.1"],
            wrong=["0.004", "500"],
        ),
        "price": Trial(
            price_of_decay,
            right=[r"\frac14", "1/(2000*0.002)", "C = 0.1/0.4"],
            wrong=["25", "0.5"],
            tol=1e-4,
        ),
        "deviation": Trial(
            deviation_of_decay,
            right=[r"\frac{1}{2}", "sqrt(0.25)", "4^(-1/2)"],
            wrong=["sqrt(C)", "2", "sqrt(500)"],
            tol=1e-4,
        ),
    },
    "ex-penalty-twice": {
        "strength": Trial(
            lambda point: for_doubled_data(by_strength, point["N"], point[r"\lambda"]),
            right=["lambda", "λ' = λ", r"\frac{2N\lambda}{2N}"],
            wrong=["lambda/N", "lambda^2", "1/N"],
            tol=1e-5,
        ),
        "price": Trial(
            lambda point: for_doubled_data(by_price, point["N"], point["C"]),
            right=[r"\frac{C}{2}", "0.5*C", "C' = N C/(2N)"],
            wrong=["C/4", "C/(2N)", "C - 3"],
            tol=1e-5,
        ),
    },
    "ex-penalty-strong": {
        "intercept": Trial(
            lambda point: strong_fit(point)[1],
            right=[
                r"\ln\frac{\bar y}{1 - \bar y}",
                "log(bar(y)) - log(1 - bar(y))",
                "-ln(1/ȳ - 1)",
            ],
            wrong=["b^*", "ln(bar(y))", "ln((1 - bar(y))/bar(y))", "4 bar(y) - 2"],
            tol=1e-3,
        ),
        "weights": Trial(
            lambda point: strong_fit(point)[0],
            right=[r"(\bar{y} - \bar{y}^2)\, v", "bar(y)*(1 - bar(y))*v", "v/4 - (ȳ - 1/2)^2 v"],
            wrong=["lambda w", "bar(y) v", "bar(y)*(1 - bar(y))"],
            tol=1e-3,
        ),
    },
}
