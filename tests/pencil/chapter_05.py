from itertools import product

import numpy as np
from trials import Trial

from glmlib.algorithms.smo import smo
from glmlib.teach import convex, data


def xor_solution():
    X, y = data.xor()
    *_, last = smo((X @ X.T + 1) ** 2, y, np.inf, tol=1e-12)
    return last


def xor_score(point):
    (X, y), last = data.xor(), xor_solution()
    return (last.alpha * y) @ (X @ [point["u"], point["v"]] + 1) ** 2 + last.b


def xor_margin(_):
    """From the primal, whose features are all the products of two entries of (x, 1)."""
    X, y = data.xor()
    features = np.array([np.outer([*x, 1], [*x, 1]).ravel() for x in X])
    return 1 / np.linalg.norm(convex.svm_primal(features, y)[0])


def different_products(point):
    return len({tuple(sorted(each)) for each in product(range(point["D"]), repeat=point["p"])})


def narrow_solution(point):
    """The positives come first."""
    y = np.repeat([1, -1], [point["m"], point["n"]])
    *_, last = smo(np.eye(point["N"]), y, 2, tol=1e-10)
    return last


TRIALS = {
    "ex-kernel-xor": {
        "multiplier": Trial(
            lambda _: xor_solution().alpha[0],
            right=["0.125", r"\frac{1}{8}", "2^-3"],
            wrong=["1", "1/4", "1/2"],
        ),
        "score": Trial(
            xor_score,
            right=["-u*v", "((u - v)^2 - (u + v)^2)/4", r"-v \cdot u", "s(x) = -u v"],
            wrong=["-sqrt(2) u v", "-sign(uv)", "-uv/2"],
        ),
        "margin": Trial(
            xor_margin,
            right=["sqrt(2)", "1.414", r"\frac{1}{\sqrt{1/2}}"],
            wrong=["1/sqrt(2)", "1/2", "1/||w||"],
        ),
    },
    "ex-kernel-power": {
        "count": Trial(
            different_products,
            right=[
                "(D + p - 1)!/(p! (D - 1)!)",
                r"\binom{p + D - 1}{D - 1}",
                r"\frac{D}{D + p} \cdot \frac{(D + p)!}{D! \, p!}",
            ],
            wrong=["D(D + 1)/2", "D^p/p!", "2080"],
        ),
    },
    "ex-kernel-narrow": {
        "multiplier": Trial(
            lambda point: narrow_solution(point).alpha[0],
            right=["2n/(m + n)", r"1 - \frac{m - n}{N}", "2*(1 - m/N)"],
            wrong=["n/N", "1 - b", "n/m"],
        ),
        "intercept": Trial(
            lambda point: narrow_solution(point).b,
            right=[r"\frac{m - n}{m + n}", "2m/N - 1", "1 - 2*n/(m + n)"],
            wrong=["(n - m)/N", "m - n", "sign(m - n)"],
        ),
    },
}
