import cvxpy as cp
import numpy as np
from trials import Trial


def soft_margin(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    slack = cp.pos(1 - cp.multiply(y, X @ w + b))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack))).solve(cp.CLARABEL)
    return w.value


def price_in_new_units(point):
    """Both samples have slack, so w is proportional to the price, and one fit finds it."""
    X, y, trial_price = np.array([[0.01], [-0.01]]), np.array([1, -1]), 1.0
    wanted = soft_margin(X, y, point["C"]) / point["a"]
    return (trial_price * wanted / soft_margin(point["a"] * X, y, trial_price))[0]


TRIALS = {
    "ex-soft-units": {
        "price": Trial(
            price_in_new_units,
            right=[r"\frac{C}{a^2}", "C*a**-2", "C/(a a)", "C' = (1/a)^2 C"],
            wrong=["C/(2a)", "C/sqrt(a)", "C'"],
            tol=1e-4,
        ),
    },
}
