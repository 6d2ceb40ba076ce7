"""The answers of chapter 18's quiz."""

import numpy as np
import pytest
from printed_quiz import chosen, right
from scipy import optimize, special
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB

from glmlib.maths.losses import LogisticLoss
from glmlib.maths.margins import augment
from glmlib.maths.softmax import cross_entropy
from glmlib.teach.check import central_difference


def overlapping():
    y = np.arange(100) % 2
    return np.random.default_rng(0).normal(size=(100, 1)) + 2 * y[:, None], y


def logistic(X, y):
    loss = LogisticLoss(augment(X), y)
    return optimize.minimize(loss.value, np.zeros(X.shape[1] + 1), jac=loss.gradient, tol=1e-9).x


def test_distant_samples_move_only_lda():
    def boundaries(X, y):
        lda, (w, b) = LinearDiscriminantAnalysis().fit(X, y), logistic(X, y)
        return np.array([-lda.intercept_.item() / lda.coef_.item(), -b / w])

    X, y = overlapping()
    before = boundaries(X, y)
    after = boundaries(np.vstack([X, np.full((5, 1), 30)]), np.append(y, [1] * 5))
    assert np.ptp(before) < 0.1
    assert abs(after - before)[0] > 0.5 and abs(after - before)[1] < 1e-4
    assert "LDA shifts, and that of logistic regression hardly" in right("quiz-near-distant")


def test_naive_bayes_levels_off_because_its_pixels_are_dependent():
    rng, y = np.random.default_rng(0), np.arange(4000) % 2
    strokes = (rng.random((4000, 2)) < np.where(y[:, None], [0.9, 0.7], [0.1, 0.3])) * 1.0
    pixels = strokes[:, [0, 1, 1, 1, 1]]  # the second stroke covers four pixels

    def error(X, smoothing):
        return 1 - BernoulliNB(alpha=smoothing).fit(X, y).score(X, y)

    by_labels = np.mean((augment(pixels) @ logistic(pixels, y) > 0) != y)
    assert error(strokes, 1) == pytest.approx(by_labels)
    # These are errors on the training set, which overfitting would not raise.
    assert error(pixels, 1) == error(pixels, 1e-9) > by_labels + 0.1
    log_odds = np.diff(BernoulliNB().fit(pixels, y).predict_log_proba(pixels))
    plane = np.linalg.lstsq(augment(pixels), log_odds)[0]
    np.testing.assert_allclose(augment(pixels) @ plane, log_odds)
    assert "ignores the other pixels" in right("quiz-near-levels")


def test_four_copies_divide_the_covariance_by_four():
    def covariance(X, y):
        gradient = LogisticLoss(augment(X), y).gradient
        return np.linalg.inv(len(y) * central_difference(gradient, logistic(X, y)))

    X, y = overlapping()
    repeated = covariance(np.repeat(X, 4, axis=0), np.repeat(y, 4))
    chosen("quiz-near-repeated", repeated, {"V": covariance(X, y)})


def test_doubt_remains_only_where_the_weights_disagree():
    draws = np.random.default_rng(0).normal([3, 0, 0.5], 1, (10_000, 3))
    p = special.expit(augment(100 * np.eye(2)) @ draws.T).mean(axis=1)
    assert p == pytest.approx([1, 0.5], abs=0.02)
    assert right("quiz-near-far") == r"About 1 at the first, and about $\frac12$ at the second."


def test_the_hidden_layer_waits_for_the_second_step():
    X, y = overlapping()
    U, Theta = np.random.default_rng(0).normal(size=(3, 2)), np.zeros((2, 4))

    def loss(U, Theta):
        return cross_entropy(augment(np.tanh(augment(X) @ U.T)) @ Theta.T, y).mean()

    in_Theta = central_difference(lambda Theta: loss(U, Theta), Theta)
    assert np.abs(in_Theta).max() > 0.01
    assert not central_difference(lambda U: loss(U, Theta), U).any()
    assert np.abs(central_difference(lambda U: loss(U, Theta - in_Theta), U)).max() > 0.001
    assert right("quiz-near-start") == "The last layer changes, and the hidden one stays."
