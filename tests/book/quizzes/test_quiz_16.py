"""The answers of chapter 16's quiz."""

from itertools import product

import numpy as np
import pytest
from printed_quiz import chosen, right
from scipy import optimize, special, stats

from glmlib.maths.losses import LogisticLoss, Penalised
from glmlib.maths.margins import augment
from glmlib.teach import convex


def clouds(rng, N, D):
    X, y = rng.normal(size=(N, D)), rng.choice([-1, 1], N)
    X[:, 0] += y
    return X, y


def true_error(w, b):
    return stats.norm.cdf(-(w[0] + np.array([b, -b])) / np.linalg.norm(w)).mean()


def is_separable(X, y):
    signed = np.array(y)[:, None] * augment(X)
    cost = np.zeros(signed.shape[1])
    return optimize.linprog(cost, -signed, -np.ones(len(y)), bounds=(None, None)).success


def test_classifiers_that_are_alike_share_their_luck():
    rng = np.random.default_rng(0)
    independent = rng.random((10, 1000, 100)) < 0.5
    alike = independent[:, :1] ^ (rng.random(independent.shape) < 0.01)
    gap_a, gap_b = ((0.5 - wrong.mean(axis=2)).max(axis=1) for wrong in (independent, alike))
    assert gap_a.mean() > 2 * gap_b.mean()
    assert gap_a.mean() < np.sqrt(np.log(1000 / 0.05) / 200)  # the bound of both classes
    assert "bounds are equal, and A has the larger gap" in right("quiz-gen-alike")


def test_noise_raises_only_the_estimation_error():
    X, y = clouds(np.random.default_rng(0), 40, 301)
    few, many = (true_error(*convex.svm_primal(X[:, :D], y, C=1)[:2]) for D in (1, 301))
    assert many > few + 0.1
    best, centre = np.eye(301)[0], np.eye(301)[0]
    assert true_error(best, 0) == true_error(best[:1], 0)
    log_odds = np.sum(stats.norm.logpdf(X, centre) - stats.norm.logpdf(X, -centre), axis=1)
    np.testing.assert_allclose(log_odds, 2 * X[:, 0])
    assert "further from the best possible one" in right("quiz-gen-useless")


def test_flat_curves_are_bias_which_a_larger_c_reduces():
    rng, x = np.random.default_rng(0), np.linspace(-2, 2, 9)[:, None]
    sets = [clouds(rng, 40, 1) for _ in range(30)]

    def squared_bias_and_variance(C):
        curves = []
        for X, y in sets:
            loss = Penalised(LogisticLoss(augment(X), (y + 1) / 2), np.array([1 / (40 * C), 0]))
            theta = np.zeros(2)
            for _ in range(8):
                theta -= np.linalg.solve(loss.hessian(theta), loss.gradient(theta))
            curves.append(special.expit(augment(x) @ theta))
        bias = np.mean(curves, axis=0) - special.expit(2 * x[:, 0])
        return np.mean(bias**2), np.var(curves, axis=0).mean()

    smaller, given, larger = map(squared_bias_and_variance, (0.003, 0.03, 0.3))
    assert given[0] > 5 * given[1]
    assert smaller[0] > given[0] > larger[0]
    assert right("quiz-gen-flat") == "Bias, which a larger $C$ reduces."


def test_what_the_vc_dimension_says():
    rng = np.random.default_rng(0)
    for X in rng.normal(size=(5, 7, 5)):
        dependence = np.linalg.svd(augment(X).T)[2][-1]
        assert not is_separable(X, np.sign(dependence))
        assert is_separable(X, np.sign(X[:, 0]))
    assert not is_separable(np.outer(range(6), np.ones(5)), [1, -1] * 3)
    six, labellings = augment(X[:6]), np.array(list(product([-1, 1], repeat=6))).T
    np.testing.assert_allclose(six @ np.linalg.solve(six, labellings), labellings)
    assert "some labelling is given by no hyperplane" in right("quiz-gen-dimension")


def test_ten_errors_fit_in_a_ball_of_three_margins():
    corners, labels = np.sqrt(10) * (np.eye(10) - 0.1), np.resize([1, -1], 10)
    # The other samples lie just outside the strip, and leave every fit as it is.
    normal = labels / np.sqrt(10)
    X = np.vstack([corners, np.outer(np.resize([2, -2], 990), normal)])
    y = np.resize([1, -1], 1000)
    R_0 = np.linalg.norm(X, axis=1).max()
    gamma = 1 / np.linalg.norm(convex.svm_primal(X, y)[0])
    assert (R_0, gamma) == pytest.approx((3, 1))
    errors = 0
    for i in range(10):
        w, b, _ = convex.svm_primal(np.delete(X[:12], i, axis=0), np.delete(y[:12], i))
        errors += y[i] * (X[i] @ w + b) < -1e-6
    assert errors == 10
    chosen("quiz-gen-radius", (2 * R_0 / gamma) ** 2, tol=1e-4)
