"""The answers of chapter 11's quiz."""

from itertools import islice, pairwise

import numpy as np
import pytest
from printed_quiz import chosen, right

from glmlib.algorithms.iis import iis
from glmlib.algorithms.newton import newton
from glmlib.algorithms.quasi_newton import bfgs
from glmlib.maths.maxent import MaxEntLoss
from glmlib.teach.check import central_difference

# The model of “light”: a row for each sample and class.
F = np.array([[0.0, 1], [1, 1], [0, 0]] * 10 + [[0, 0], [1, 0], [0, 0]] * 4)
LABELS = np.repeat([0, 1, 2, 1, 2], [2, 7, 1, 1, 3])
LIGHT = MaxEntLoss(F, LABELS)
ZERO = np.zeros(2)


def gain(loss, delta):
    return loss.value(ZERO) - loss.value(delta)


def first_bound(loss, delta):
    joint = loss.joint(loss.probabilities(ZERO))
    return delta @ loss.empirical_expectation() - joint @ np.expm1(loss.F @ delta)


def second_bound(loss, delta):
    f, joint = loss.F.toarray(), loss.joint(loss.probabilities(ZERO))
    count = f.sum(axis=1, keepdims=True)
    terms = f / np.where(count == 0, 1, count) * np.expm1(delta * count)
    return delta @ loss.empirical_expectation() - np.sum(joint @ terms)


def hessian(function, delta):
    def slope(at):
        return central_difference(lambda step: function(LIGHT, step), at, h=1e-4)

    return central_difference(slope, delta, h=1e-4)


def test_jensens_inequality_parts_the_weights():
    assert first_bound(LIGHT, ZERO) == second_bound(LIGHT, ZERO) == 0
    for delta in np.random.default_rng(0).normal(size=(3, 2)):
        assert second_bound(LIGHT, delta) < first_bound(LIGHT, delta) < gain(LIGHT, delta)
        first, second = hessian(first_bound, delta), hessian(second_bound, delta)
        assert np.linalg.eigvalsh(first).max() < 0
        assert abs(second[0, 1]) < 1e-6 < 0.01 < abs(first[0, 1])
    assert "one part per weight" in right("quiz-iis-jensen")


def test_copies_share_each_step():
    copied = MaxEntLoss(np.tile(F, 5), LABELS)
    for w, shared in islice(zip(iis(LIGHT), iis(copied), strict=True), 20):
        assert copied.value(shared) == pytest.approx(LIGHT.value(w))
        assert shared == pytest.approx(np.tile(w, 5) / 5)
    assert "losses are the same" in right("quiz-iis-copies")


def test_the_count_divides_the_logarithm():
    is_first = np.arange(10) == 0
    f = np.column_stack([is_first, ~is_first, np.ones(10)])
    loss = MaxEntLoss(np.tile(f, (10, 1)), [0] * 9 + [1])
    start, w = islice(iis(loss), 2)
    assert set(f.sum(axis=1)) == {2} and loss.empirical_expectation()[0] == pytest.approx(0.9)
    assert loss.expectation(loss.probabilities(start))[0] == pytest.approx(0.1)
    chosen("quiz-iis-factor", np.exp(w[0]))


def test_the_steps_are_short_because_the_bound_curves_more():
    assert np.linalg.eigvalsh(hessian(gain, ZERO) - hessian(second_bound, ZERO)).min() > 0
    path = list(iis(LIGHT, tol=1e-4))
    assert len(path) > 5 * len(list(newton(LIGHT, ZERO)))
    slope = central_difference(lambda delta: second_bound(LIGHT, delta), path[1])
    assert slope == pytest.approx(ZERO, abs=1e-8)  # so more rounds would change nothing
    for before, after in pairwise(path):
        assert np.all(after != before) and LIGHT.gradient(after) @ (after - before) < 0
    assert "curves more than the gain" in right("quiz-iis-slow")


def test_a_negative_feature_spoils_only_the_bound():
    signed = MaxEntLoss(F * [1, -0.5] + [0, 0.01], LABELS)
    assert signed.F[:, [1]].min() < 0 < signed.F[:, [1]].max()
    delta = np.array([0, 4.0])
    assert second_bound(signed, delta) > 0 > gain(signed, delta)
    with pytest.raises(ValueError, match="non-negative"):
        next(iis(signed))
    path = list(bfgs(signed, ZERO))
    assert np.all(np.diff([signed.value(w) for w in path]) <= 0)
    assert all(np.linalg.eigvalsh(signed.hessian(w)).min() > 0 for w in path)
    assert "BFGS alone" in right("quiz-iis-signs")
