import numpy as np
from scipy import stats
from scipy.optimize import brentq
from trials import Trial

from glmlib.maths.losses import PoissonLoss
from glmlib.maths.margins import augment
from glmlib.teach.check import central_difference

SIX = np.array([1.0, 2, 3, 4, 6, 8])


def errors(counts, first_group, variances):
    """Each count's variance reaches the estimate through the estimate's slope in that count."""
    X = augment(1.0 * (np.arange(len(counts)) >= first_group)[:, None])

    def fit(y):
        loss, theta = PoissonLoss(X, y), np.array([0, np.log(y.mean())])
        for _ in range(10):
            theta -= np.linalg.solve(loss.hessian(theta), loss.gradient(theta))
        return theta

    slopes = [(fit(counts + h) - fit(counts - h)) / 2e-3 for h in 1e-3 * np.eye(len(counts))]
    return np.sqrt(variances(counts, np.exp(X @ fit(counts))) @ np.square(slopes))


def model_errors(counts, first_group):
    return errors(counts, first_group, lambda y, mu: mu)


def sandwich_errors():
    return errors(SIX, 3, lambda y, mu: (y - mu) ** 2)


def error_for_totals(point):
    counts = np.r_[point["u"] * np.array([0.3, 0.7]), point["v"] * np.array([0.2, 0.3, 0.5])]
    return model_errors(counts, 2)[0]


def natural_parameter(mu):
    """The logarithm of the density is ys − A(s), so s is its slope in y."""
    return central_difference(lambda y: stats.expon.logpdf(y, scale=mu), 1.3)


def log_partition(point):
    mu = brentq(lambda mu: natural_parameter(mu) - point["s"], 0.1, 10)
    return 0.7 * point["s"] - stats.expon.logpdf(0.7, scale=mu)


TRIALS = {
    "ex-glm-hand": {
        "errors": Trial(
            lambda _: model_errors(SIX, 3),
            right=[
                "sqrt(2)/3, 1/sqrt(6)",
                "(0.471, 0.408)",
                r"\left(\sqrt{\frac{24}{108}}, \sqrt{\frac{18}{108}}\right)",
            ],
            wrong=["sqrt(2/9)", "(sqrt(18), sqrt(24))", "(sqrt(4/3), 1)"],
            tol=1e-5,
        ),
        "general": Trial(
            error_for_totals,
            right=["sqrt((u+v)/(u v))", r"\sqrt{\frac1u + \frac1v}", "(1/v + 1/u)^0.5"],
            wrong=["1/sqrt(u) + 1/sqrt(v)", "1/sqrt(u+v)", "sqrt(4/(3u))", "sqrt(2)/3"],
            tol=1e-5,
        ),
    },
    "ex-glm-waiting": {
        "parameter": Trial(
            lambda point: natural_parameter(point[r"\mu"]),
            right=["-1/mu", r"-\frac{1}{\mu}", "s = -μ^(-1)"],
            wrong=["mu", "-mu", "-y/mu", "-1/4"],
        ),
        "partition": Trial(
            log_partition,
            right=["ln(-1/s)", "-log(-s)", r"\ln\left(-\frac{1}{s}\right)", "A(s) = -ln(abs(s))"],
            wrong=["ln(mu)", "-ln(s)", "-1/s", "exp(s)"],
        ),
        "variance": Trial(
            lambda point: stats.expon.var(scale=point[r"\mu"]),
            right=["mu^2", "mu*mu", r"\frac{1}{(-1/\mu)^2}", "μ²"],
            wrong=["A''(s)", "1/s^2", "2 mu^2", "4 mu"],
        ),
    },
    "ex-glm-sandwich": {
        "weight": Trial(
            lambda _: sandwich_errors()[0],
            right=["sqrt(26)/18", r"\sqrt{\frac{2}{36} + \frac{8}{324}}", "0.283"],
            wrong=["sqrt(8)", "sqrt(8)/18", "0.28"],
            tol=1e-5,
        ),
        "intercept": Trial(
            lambda _: sandwich_errors()[1],
            right=["sqrt(2)/6", r"\frac{1}{3\sqrt{2}}", "sqrt(9/162)", "0.2357"],
            wrong=["sqrt(10)", "sqrt(13/162)"],
            tol=1e-5,
        ),
    },
}
