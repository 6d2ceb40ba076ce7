import numpy as np
from scipy.optimize import brentq, minimize_scalar
from trials import Trial

from glmlib.teach import check


def bowl(theta, a=2):
    return theta[0] ** 2 + a * theta[1] ** 2


def least(function, low, high):
    return minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-10}).x


def shrinkage(eta, a=2):
    """What a step multiplies the slower parameter by, in size."""
    start = np.ones(2)
    return abs(start - eta * check.central_difference(lambda at: bowl(at, a), start)).max()


def fastest_rate(point):
    return least(lambda eta: shrinkage(eta, **point), 0, 1)


def leading_term(point):
    """Measure the error at a tiny step, on a cubic with these derivatives, and scale it up to h."""
    first, second, third = (point["J" + "'" * order + r"(\theta)"] for order in (1, 2, 3))
    J = np.polynomial.Polynomial([third]).integ(3, [second, first, 0])
    tiny = 1e-7
    return ((J(tiny) - J(0)) / tiny - first) * point["h"] / tiny


def best_step(point):
    J = np.polynomial.Polynomial([1]).integ(2, [0.3, 0.8])  # J'' = 1

    def total(h):
        return (J(h) - J(0)) / h - J.deriv()(0) + point["r"] / h

    return least(total, 1e-4, 1)


def lowest_point(point):
    def on_line(first):
        return np.array([first, 3 + point["u"] - first])

    return on_line(least(lambda first: bowl(on_line(first)), -20, 20))


TRIALS = {
    "ex-tools-rate": {
        "limit": Trial(
            lambda _: brentq(lambda eta: shrinkage(eta) - 1, 0.01, 2),
            right=["0.5", r"\frac12", "2/4", "eta_1 = .5"],
            wrong=["0.53", "0.4", "2"],
        ),
        "fastest": Trial(
            fastest_rate, right=["0.333", r"\frac{1}{3}", "2/(2+4)"], wrong=["0.4", "0.3"]
        ),
        "general": Trial(
            fastest_rate,
            right=["2/(2+2a)", r"\frac{1}{a+1}", "(1+a)**-1"],
            wrong=["1/3", "1/(2a-1)", "1/1+a"],
        ),
    },
    "ex-tools-forward": {
        "error": Trial(
            leading_term,
            right=[r"\frac{h}{2} J''(\theta)", "0.5*h*J''(theta)", "J''(θ) h/2"],
            wrong=["h/2", "h J''(theta)", "(J(theta+h) - J(theta))/h - J'(theta)"],
            tol=1e-5,
        ),
        "step": Trial(
            best_step,
            right=["sqrt(2 r)", "(2r)^(1/2)", r"\sqrt{2}\sqrt{r}", "2 sqrt(r/2)"],
            wrong=["10^(-8)", "(3 r)^(1/3)", "sqrt(r/2)"],
        ),
    },
    "ex-tools-price": {
        "multiplier": Trial(
            lambda point: check.central_difference(bowl, lowest_point(point))[0],  # ∇c = (1, 1)
            right=["4 + 4u/3", r"\frac{12 + 4u}{3}", "4*(u+3)/3", "(4/3)(3+u)"],
            wrong=["4", "4 + u", "-4(3+u)/3"],
        ),
        "loss": Trial(
            lambda point: bowl(lowest_point(point)),
            right=["2(3+u)^2/3", r"6 + 4u + \frac{2u^2}{3}", "2/3*(u+3)**2"],
            wrong=["6", "3/8 alpha^2", "3(3+u)^2/4"],
        ),
    },
}
