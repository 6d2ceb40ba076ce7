"""The answers of chapter 12's quiz."""

import numpy as np
import pytest
from printed_quiz import chosen, right

from glmlib.algorithms.descent import gradient_descent
from glmlib.algorithms.newton import newton
from glmlib.maths.losses import LogisticLoss, Penalised
from glmlib.maths.margins import augment
from glmlib.maths.softmax import SoftmaxLoss, softmax


def test_scores_are_not_probabilities():
    p = softmax(np.array([0.7, 0.3, 0]))
    chosen("quiz-softmax-scores", p.round(2))
    assert round(p[0] / p[2], 1) == 2
    assert round(0.85 / 0.05) == 17 and 2.8 < np.log(17) < 3


def test_a_shift_must_bring_the_largest_score_near_zero():
    def is_right(scores):
        with np.errstate(all="ignore"):
            return np.allclose(np.exp(scores) / np.exp(scores).sum(), softmax(s))

    s = np.array([2000.0, 1998, -2000])
    changes = [s / s.max(), s - s.mean(), s / np.linalg.norm(s), s - s[1]]
    assert [is_right(scores) for scores in changes] == [False, False, False, True]
    assert changes[1].max() == 1334 and changes[3].tolist() == [2, 0, -3998]
    assert "Shift them so that the second is 0" in right("quiz-softmax-overflow")


def test_each_rival_falls_in_proportion_to_its_probability():
    loss = SoftmaxLoss(augment(np.array([[2.0]])), [0], n_classes=3)
    start = np.column_stack([np.zeros(3), np.log([0.5, 0.4, 0.1])]).ravel()
    steps = gradient_descent(loss, start, 0.1)
    [fall] = loss.scores(next(steps)) - loss.scores(next(steps))
    assert fall[2] > 0 and fall[1] == pytest.approx(4 * fall[2])
    assert "fall, by different amounts" in right("quiz-softmax-step")


def test_two_classes_halve_the_penalty():
    def fit(loss, lam, start):
        *_, theta = newton(Penalised(loss, np.array(lam)), start, tol=1e-15)
        return theta

    rng = np.random.default_rng(0)
    y = np.arange(20) % 2
    X = augment(rng.normal(size=(20, 1)) + y[:, None])
    two, one = SoftmaxLoss(X, y), LogisticLoss(X, y)
    theta, other = (fit(two, [0.3, 0, 0.3, 0], start) for start in rng.normal(size=(2, 4)))
    difference = theta[2:] - theta[:2]
    assert two.value(theta) == pytest.approx(one.value(difference))
    assert softmax(two.scores(theta)) == pytest.approx(softmax(two.scores(other)))
    assert theta[0] ** 2 + theta[2] ** 2 == pytest.approx(difference[0] ** 2 / 2)
    assert difference == pytest.approx(fit(one, [0.15, 0], np.zeros(2)))
    assert difference != pytest.approx(fit(one, [0.3, 0], np.zeros(2)), rel=0.1)
    assert "smaller penalty" in right("quiz-softmax-two")


def test_a_positive_weight_can_lower_a_probability():
    rng = np.random.default_rng(0)
    scores, ink = 3 * rng.normal(size=(200, 3)), rng.uniform(0.05, 1, (200, 1))
    before, after = softmax(scores), softmax(scores + ink * [1, 1, 4])
    assert np.all(after[:, :2] < before[:, :2])
    assert after[:, 0] / after[:, 1] == pytest.approx(before[:, 0] / before[:, 1])
    assert "It falls" in right("quiz-softmax-pixel")
