"""The answers of chapter 17's quiz."""

import numpy as np
import pytest
from printed_quiz import chosen, right
from scipy import optimize
from sklearn.datasets import load_breast_cancer

from glmlib.algorithms.proximal import coordinate_descent, proximal_gradient, soft_threshold
from glmlib.maths.losses import LogisticLoss, Penalised
from glmlib.maths.margins import augment

LABELS = np.array([0, 0, 0, 1, 1, 1])
COLUMN = np.array([-3.0, -2, 0.5, -0.5, 2, 3])


def lasso(loss, lam, tol=1e-9):
    """θ, with no penalty on its last entry."""
    lams = np.append(np.full(loss.X.shape[1] - 1, lam), 0)
    *_, last = coordinate_descent(loss, lams, np.zeros(len(lams)), 0.25, tol)
    return last


def test_a_weight_of_zero_can_have_any_small_slope():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 8))
    loss = LogisticLoss(augment(X), (2 * X[:, 0] + rng.logistic(size=60) > 0).astype(int))
    theta = lasso(loss, 0.1)
    slopes = loss.gradient(theta)[:-1][theta[:-1] == 0]
    assert len(slopes) >= 5 and slopes.min() < -0.01 and slopes.max() > 0.01
    assert np.all(np.abs(slopes) < 0.1)
    assert np.array_equal(lasso(loss, 0.1, tol=1e-3) == 0, theta == 0)
    assert "cancels a whole range of slopes" in right("quiz-sparse-zeros")


def test_the_old_threshold_with_half_the_rate_doubles_the_penalty():
    loss, w, eta = LogisticLoss(2 * COLUMN[:, None], LABELS), np.zeros(1), 0.2
    for _ in range(500):
        w = soft_threshold(w - eta / 2 * loss.gradient(w), eta * 0.4)

    def optimum(lam):
        return list(proximal_gradient(loss, lam, np.zeros(1), eta, tol=1e-10))[-1][0]

    assert w[0] > 0
    chosen("quiz-sparse-threshold", optimize.brentq(lambda lam: optimum(lam) - w[0], 0.05, 2))


def test_the_steepest_weight_enters_first_against_its_slope():
    noise = np.random.default_rng(0).normal(size=(3, 3))
    X = np.vstack([noise, noise]) - np.outer(4 * (LABELS - 0.5), [0.1, -0.5, 0.3])
    loss = LogisticLoss(augment(X), LABELS)
    assert loss.gradient(np.zeros(4)) == pytest.approx([0.1, -0.5, 0.3, 0])
    assert not lasso(loss, 0.501)[:-1].any()
    assert list(np.sign(lasso(loss, 0.499)[:-1])) == [0, 1, 0]
    assert "second weight becomes positive" in right("quiz-sparse-first")


def test_only_the_squares_prefer_to_share():
    loss = LogisticLoss(np.c_[COLUMN, COLUMN], LABELS)
    alone, shared = np.array([2.0, 0]), np.array([1.0, 1])
    assert loss.value(alone) == pytest.approx(loss.value(shared))
    assert np.abs(alone).sum() == np.abs(shared).sum()
    assert (alone @ alone, shared @ shared) == (4, 2)
    for start in np.zeros(2), alone:
        *_, w = proximal_gradient(Penalised(loss, 0.1), 0.1, start, 0.4, tol=1e-9)
        assert w[0] > 0.1 and w[0] == pytest.approx(w[1])
    assert "sum of squares" in right("quiz-sparse-sharing")


def test_other_features_take_the_place_of_the_survivors():
    """The chapter guards the tuned fits. Here one penalty serves for both."""
    X, y = load_breast_cancer(return_X_y=True)
    X = augment((X - X[::2].mean(axis=0)) / X[::2].std(axis=0))

    def fit(X):
        theta = lasso(LogisticLoss(X[::2], y[::2]), 0.02, tol=3e-3)
        return theta[:-1], np.mean((X[1::2] @ theta > 0) == y[1::2])

    w, before = fit(X)
    w_rest, after = fit(X[:, np.append(w == 0, True)])
    assert 4 < np.count_nonzero(w) < 15 and w_rest.any()
    assert min(before, after) > 0.9 and abs(before - after) < 0.04
    assert "almost as well, since the other features" in right("quiz-sparse-survivors")
