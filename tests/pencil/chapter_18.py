import numpy as np
from scipy import optimize, special, stats
from sklearn.naive_bayes import BernoulliNB
from trials import Trial

from glmlib.maths.losses import LogisticLoss
from glmlib.maths.margins import augment


def by_bayes(x, q, mean=2, deviation=1):
    """The probability of class 1, when class 0 is standard normal."""
    joint = q * stats.norm.pdf(x, mean, deviation)
    return joint / (joint + (1 - q) * stats.norm.pdf(x))


def boundary(*classes):
    return optimize.brentq(lambda x: by_bayes(x, *classes) - 0.5, 0, 5)


def copies(n):
    """Eight samples with exactly the exercise's shares."""
    return np.outer([0, 0, 0, 1, 0, 1, 1, 1], np.ones(n)), np.repeat([0, 1], 4)


def by_naive_bayes(point):
    X, y = copies(point["n"])
    return BernoulliNB(alpha=1e-10).fit(X, y).predict_proba(X)[-1, 1]


def by_logistic_regression(point):
    X, y = copies(point["n"])
    loss = LogisticLoss(augment(X), y)
    theta = optimize.minimize(loss.value, np.zeros(point["n"] + 1), jac=loss.gradient, tol=1e-9).x
    return special.expit(theta.sum())


TRIALS = {
    "ex-near-rare": {
        "intercept": Trial(
            lambda point: special.logit(by_bayes(0, point["q"])),
            right=["ln(q/(1-q)) - 2", r"\ln q - \ln(1 - q) - 2", "-2 - log(1/q - 1)"],
            wrong=["-2", "-2 - ln(9)", "-2 + q/(1 - q)"],
        ),
        "boundary": Trial(
            lambda _: boundary(0.1),
            right=["(2 + ln(9))/2", r"1 + \frac12 \ln 9", "2.099", "ln(3e)"],
            wrong=["1 + ln(10)/2", "1 + ln 9", "2"],
        ),
        "probability": Trial(
            lambda _: by_bayes(2, 0.1),
            right=["1/(1 + 9exp(-2))", r"\frac{1}{1 + e^{\ln 9 - 2}}", "0.451"],
            wrong=["0.1", "1/2", "e^2/(e^2 + 10)"],
        ),
    },
    "ex-near-quadratic": {
        "log_odds": Trial(
            lambda point: special.logit(by_bayes(point["x"], 0.5, 0, 2)),
            right=[
                "3x^2/8 - ln(2)",
                r"\frac{x^2}{2} - \frac{x^2}{8} + \ln \frac12",
                "0.375*x**2 - log(4)/2",
            ],
            wrong=["ln 2 - 3x^2/8", "3x^2/8 - ln(4)", "3x/4 - ln(2)"],
        ),
        "boundary": Trial(
            lambda _: boundary(0.5, 0, 2),
            right=["sqrt(8 ln(2)/3)", r"2\sqrt{\frac{\ln 4}{3}}", "1.36"],
            wrong=["0", "1.5", "sqrt(3 ln(2)/8)"],
        ),
    },
    "ex-near-copies": {
        "naive": Trial(
            by_naive_bayes,
            right=["1/(1 + 3^(-n))", r"\frac{(3/4)^n}{(3/4)^n + (1/4)^n}", "1 - 1/(3**n + 1)"],
            wrong=["27/28", "3/4", "1 - (1/4)^n"],
        ),
        "logistic": Trial(
            by_logistic_regression,
            right=["3/4", "0.75", "1/(1 + exp(-ln(3)))"],
            wrong=["1/2", "27/28", "n/(n + 1)"],
        ),
    },
}
