import numpy as np
from scipy.optimize import nnls
from trials import Trial

from glmlib.algorithms.perceptron import perceptron
from glmlib.maths.margins import augment, geometric_margins
from glmlib.teach import data


def reordered():
    return list(perceptron(*data.three_points(), order=[1, 0, 2]))[-1]


def nearest_distance(_):
    return geometric_margins(*data.three_points(), reordered().w, reordered().b).min()


def sum_of_scores(point, label):
    X, y = data.xor()
    return np.sum(X[y == label] @ [point["w_1"], point["w_2"]] + point["b"])


def on_the_axes(point):
    return point["a"] * np.eye(point["N"]), np.resize([1, -1], point["N"])


def largest_margin(point):
    """Find the shortest θ whose products are all at least 1, by non-negative least squares."""
    X, y = on_the_axes(point)
    rows = y[:, None] * augment(X)
    system, target = np.vstack([rows.T, np.ones(len(y))]), np.eye(rows.shape[1] + 1)[-1]
    theta = rows.T @ nnls(system, target)[0]
    return min(rows @ theta) / np.linalg.norm(theta)


def bound(point):
    radius = np.linalg.norm(augment(on_the_axes(point)[0]), axis=1).max()
    return (radius / largest_margin(point)) ** 2


TRIALS = {
    "ex-perceptron-order": {
        "weights": Trial(
            lambda _: reordered().w,
            right=["1, 0", "[1, 0]", r"\begin{pmatrix} 1 \\ 0 \end{pmatrix}", "w = (1,0)"],
            wrong=["(0, 1)", "(1, 0, -2)", "(4, 3)"],
        ),
        "intercept": Trial(
            lambda _: reordered().b, right=["−2", "b = -2.0", "1 - 3"], wrong=["2", "-1", "0"]
        ),
        "distance": Trial(
            nearest_distance, right=["1.0", "|3 - 2|/1", r"\frac{1}{\sqrt{1}}"], wrong=["2", "-1"]
        ),
    },
    "ex-perceptron-xor": {
        "positive": Trial(
            lambda point: sum_of_scores(point, 1),
            right=["2*b", "b + b", "(-w1 + w2 + b) + (w1 - w2 + b)"],
            wrong=["s_2 + s_3", "2(w_1 + w_2 + b)", "w_1 - w_2 + 2b"],
        ),
        "negative": Trial(
            lambda point: sum_of_scores(point, -1),
            right=[r"2 \cdot b", "b + b", "(-w_1 - w_2 + b) + (w_1 + w_2 + b)"],
            wrong=["s_1 + s_4", "2(b - w_1 - w_2)"],
        ),
    },
    "ex-perceptron-tight": {
        "updates": Trial(
            lambda point: len(list(perceptron(*on_the_axes(point)))),
            right=["T = N", "N/2 + N/2", "1*N"],
            wrong=["8", "N + 1", "N - 1"],
        ),
        "margin": Trial(
            largest_margin,
            right=["a/sqrt(N)", r"\frac{a \sqrt{N}}{N}", "a^2/sqrt(N a^2)", "a*N**-0.5"],
            wrong=["10/sqrt(8)", "a/sqrt(N+1)", "1/sqrt(N)"],
        ),
        "bound": Trial(
            bound,
            right=["N(1 + 1/a^2)", r"N + \frac{N}{a^2}", "(sqrt(a^2+1)/(a/sqrt(N)))^2"],
            wrong=["8.08", "(R/gamma)^2", "N(a+1)^2/a^2"],
        ),
    },
}
