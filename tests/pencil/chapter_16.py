from itertools import combinations, count, product

import numpy as np
from scipy import optimize, stats
from trials import Trial


def failure(N, M, u):
    """The union bound on the probability that one of M classifiers has a gap of u."""
    return M * np.exp(-2 * N * u**2)


def samples_needed(point):
    return optimize.brentq(lambda N: failure(N, point["M"], point["u"]) - point["p"], 0, 1e6)


def fewest_samples(M, u):
    return lambda _: np.argmax(failure(np.arange(20_000), M, u) <= 0.05)


def vc_dimension(predictions):
    """By brute force, from a row for each classifier and a column for each point."""
    predictions = np.unique(predictions, axis=0)
    for size in count(1):
        sets = combinations(range(predictions.shape[1]), size)
        if all(len(np.unique(predictions[:, each], axis=0)) < 2**size for each in sets):
            return size - 1


def of_intervals(_):
    x, ends = np.arange(-2, 3), np.arange(-3, 3.5, 0.5)
    return vc_dimension([(low <= x) & (x <= high) for low, high in product(ends, ends)])


def of_hyperplanes(_):
    thetas = np.random.default_rng(0).normal(size=(2000, 3))
    return vc_dimension(thetas @ np.vander(np.arange(-2, 3), 3).T >= 0)


def log_mean(point):
    a, c = point["a"], point["c"]
    return np.log(stats.bernoulli.expect(lambda z: np.exp(a * (c - z)), (c,)))


def best_a(point):
    N, u = point["N"], point["u"]
    return optimize.minimize_scalar(lambda a: N * a**2 / 8 - a * N * u).x


TRIALS = {
    "ex-gen-test-size": {
        "formula": Trial(
            samples_needed,
            right=[
                r"\frac{\ln M + \ln(1/p)}{2u^2}",
                "(ln(M) - ln(p))/(2*u**2)",
                "-0.5 log(p/M) / u^2",
            ],
            wrong=["ln(M/p)/u^2", "M ln(1/p)/(2u^2)", "ln(20M)/(2u^2)"],
        ),
        "one": Trial(
            fewest_samples(1, 0.02),
            right=["3745.0", "N_1 = 3745", r"\lceil \ln(20) / 0.0008 \rceil"],
            wrong=["75", "7490", "3744.67"],
        ),
        "hundred": Trial(
            fewest_samples(100, 0.02),
            right=["9502.0", "N_2 = 9502", r"\lceil 1250 \ln 2000 \rceil"],
            wrong=["3745", "9500", "9501.13"],
        ),
        "precise": Trial(
            fewest_samples(1, 0.01),
            right=["14979.0", "N_3 = 14979", r"\lceil 5000 \ln 20 \rceil"],
            wrong=["15000", "38005"],
        ),
    },
    "ex-gen-intervals": {
        "intervals": Trial(of_intervals, right=["2.0", "1 + 1", "d_1 = 2"], wrong=["0", "4"]),
        "parabola": Trial(of_hyperplanes, right=["3.0", "2 + 1", "d_2 = 3"], wrong=["1", "8"]),
    },
    "ex-gen-hoeffding": {
        "phi": Trial(
            log_mean,
            right=[
                r"\ln\left((1 - c) e^{ac} + c e^{a(c - 1)}\right)",
                "log(c*exp(a*(c-1)) + (1-c)*exp(a*c))",
                "a(c - 1) + ln(c + (1 - c) e^a)",
            ],
            wrong=[r"\ln E[e^{a(c - z_i)}]", "a^2/8", "ac + ln((1 + e^(-a))/2)"],
        ),
        "best": Trial(
            best_a,
            right=["4*u", r"\frac{8Nu}{2N}", "u/(1/4)", "a^* = 4u"],
            wrong=["2u", "u/4", "0.4"],
        ),
    },
}
