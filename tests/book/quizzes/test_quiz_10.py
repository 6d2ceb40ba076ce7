"""The answers of chapter 10's quiz."""

import numpy as np
import pytest
from printed_quiz import chosen, question, right
from scipy.optimize import brentq

from glmlib.algorithms.newton import newton
from glmlib.maths.losses import Penalised
from glmlib.maths.maxent import MaxEntLoss, entropy


def best_weights(objective, size):
    *_, w = newton(objective, np.zeros(size), tol=1e-15)
    return w


def test_only_a_more_even_spread_raises_the_entropy():
    tables = [0.5, 0.3, 0.2], [0.5, 0.5], [0.5, 0.3, 0.2, 0], [0.2, 0.3, 0.5], [0.4, 0.4, 0.2]
    before, merged, added, exchanged, moved = (entropy(np.array(P)) for P in tables)
    assert merged < before < moved and [added, exchanged] == pytest.approx([before, before])
    assert "0.1 from A to B" in right("quiz-maxent-spread")
    reasons = [option.reason for option in question("quiz-maxent-spread").options]
    assert f"{merged:.2f}$. The original has {before:.2f}" in reasons[0]
    assert f"from {before:.2f} to {moved:.2f}" in reasons[3]


def test_a_fact_fixes_the_sum_of_the_probabilities():
    has_word = np.arange(100) < 40
    is_spam = np.repeat([1, 0, 1, 0], [30, 10, 10, 50])
    f = np.zeros((100, 2, 3))
    f[:, 1] = np.column_stack([has_word, np.ones(100), np.random.default_rng(0).normal(size=100)])
    loss = MaxEntLoss(f.reshape(-1, 3), is_spam)
    w = best_weights(loss, 3)
    p = loss.probabilities(w)[has_word, 1]
    assert p.sum() == pytest.approx(30)
    assert np.ptp(p) > 0.01 and np.sum(p > 0.5) != 30 and np.exp(w[0]) > 10
    assert "add up to 30" in right("quiz-maxent-fact")


def test_factors_multiply():
    loss = MaxEntLoss(np.array([[1.0, 1], [0, 0], [0, 0]]), [0])
    chosen("quiz-maxent-factors", loss.probabilities(np.log([2, 3]))[0, 0])


def test_the_entropy_of_a_feasible_table_is_below_every_loss():
    """One input, and one feature for the first of three classes, which has half of the samples."""
    loss = MaxEntLoss(np.tile([[1.0], [0], [0]], (2, 1)), [0, 1])

    def table(share):
        return np.array([0.5, share, 0.5 - share])

    yours = table(brentq(lambda share: entropy(table(share)) - 0.8, 0, 0.25))
    assert loss.expectation(np.array([yours, yours])) == pytest.approx(loss.empirical_expectation())
    least = loss.value(best_weights(loss, 1))
    assert least == pytest.approx(entropy(table(0.25))) and least > 0.9
    assert loss.value(np.array([100.0])) > 40
    assert "at least 0.8, whatever" in right("quiz-maxent-gap")


def test_a_penalty_relaxes_a_fact():
    def problem(gap):
        """The feature has the observed mean 0.4, and differs by `gap` between the two classes."""
        return MaxEntLoss(np.tile(0.4 + gap * np.array([[0.1], [-0.9]]), (10, 1)), [0] * 9 + [1])

    def weight(gap):
        return best_weights(Penalised(problem(gap), 0.2), 1)

    gap = brentq(lambda gap: weight(gap)[0] - 0.5, 0.1, 0.4, xtol=1e-8)
    loss = problem(gap)
    assert loss.empirical_expectation() == pytest.approx([0.4])
    chosen("quiz-maxent-relaxed", loss.expectation(loss.probabilities(weight(gap)))[0])
