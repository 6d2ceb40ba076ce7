"""The answers of chapter 8's quiz, found by computation."""

from itertools import islice

import numpy as np
import pytest
from printed_quiz import chosen, right

from glmlib.algorithms.descent import stochastic_descent
from glmlib.algorithms.newton import newton
from glmlib.maths.losses import LogisticLoss, Penalised, sigmoid
from glmlib.maths.margins import augment


def samples(N, D, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, D))
    return X, (rng.random(N) < sigmoid(2 * X[:, 0] - X[:, 1])).astype(int)


def fit(X, y, lam, lam_of_b=0):
    strengths = np.append(np.full(X.shape[1], lam), lam_of_b)
    objective = Penalised(LogisticLoss(augment(X), y), strengths)
    *_, theta = newton(objective, np.zeros(X.shape[1] + 1), tol=1e-15)
    return theta


def probabilities(X, y, *strengths):
    return sigmoid(augment(X) @ fit(X, y, *strengths))


def test_close_samples_need_long_weights_and_nothing_else():
    pair = augment(np.array([[0.009, 0], [-0.001, 0]]))
    thetas = np.random.default_rng(0).normal(size=(20_000, 3)) * [2000, 100, 5]
    p = sigmoid(thetas @ pair.T)
    sure = thetas[(p[:, 0] > 0.9) & (p[:, 1] < 0.1)]
    assert np.linalg.norm(sure[:, :2], axis=1).min() > 4 * 0.8 / 0.01
    # No intercept, one weight alone, and a boundary nine times nearer to one of the samples.
    positive, negative = sigmoid(pair @ [3000, 0, 0])
    assert positive > 0.9 and negative < 0.1
    assert "is long" in right("quiz-penalty-smooth")


def test_the_decay_grows_with_the_rate():
    def decay(eta):
        """A sample of zeros gives the loss no gradient, which leaves the decay alone."""
        objective = Penalised(LogisticLoss(np.zeros((1, 1)), [1]), 0.05)
        before, after = islice(stochastic_descent(objective, [1.0], eta), 2)
        return (before - after)[0]

    assert decay(0.02) == pytest.approx(0.001)
    chosen("quiz-penalty-decay", decay(0.1))


def test_only_a_change_of_scale_alters_the_fit():
    X, y = samples(40, 2, seed=1)
    before, with_constant = probabilities(X, y, 0.1), np.c_[X, np.full(40, 5)]
    for same in X + [100, 0], X * [-1, 1], with_constant:
        np.testing.assert_allclose(probabilities(same, y, 0.1), before, atol=1e-6)
    assert fit(with_constant, y, 0.1)[2] == pytest.approx(0, abs=1e-6)
    assert np.abs(probabilities(X * [1, 3], y, 0.1) - before).max() > 0.05
    assert "Multiplying" in right("quiz-penalty-scale")


def test_a_penalised_intercept_forgets_how_rare_a_class_is():
    X, _ = samples(100, 2)
    y = (X[:, 0] > np.quantile(X[:, 0], 0.9)).astype(int)
    assert probabilities(X, y, 1e4) == pytest.approx(0.1, abs=1e-3)
    assert probabilities(X, y, 1e4, 1e4) == pytest.approx(0.5, abs=1e-3)
    assert probabilities(X, y, 1e4, 0.25) == pytest.approx(0.3, abs=0.01)
    assert "0.5" in right("quiz-penalty-intercept")


def test_a_narrower_prior_works_against_overfitting():
    (X, y), (X_new, y_new) = samples(40, 20), samples(2000, 20, seed=1)
    training, held_out = LogisticLoss(augment(X), y), LogisticLoss(augment(X_new), y_new)
    narrower, first, wider = (fit(X, y, 1 / (40 * variance)) for variance in (1, 1e3, 1e4))
    assert training.value(first) < 0.01 and held_out.value(first) > np.log(2)
    assert held_out.value(narrower) < held_out.value(first) < held_out.value(wider)
    assert "less variance" in right("quiz-penalty-gap")
