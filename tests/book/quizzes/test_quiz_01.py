"""The answers to chapter 1's quiz."""

import numpy as np
import pytest
from printed_quiz import chosen, right

from glmlib.algorithms.perceptron import perceptron
from glmlib.maths.losses import PerceptronLoss
from glmlib.maths.margins import augment, geometric_margins
from glmlib.teach import data

X, y = data.three_points()


def loss(w, b):
    return len(y) * PerceptronLoss(augment(X), y).value(np.append(w, b))


@pytest.mark.parametrize("i", range(3))
def test_the_slope_jumps_at_a_crossing_and_the_value_does_not(i):
    w, h = np.ones(2), 1e-6
    before, at, after = (loss(w, -w @ X[i] + shift) for shift in (-h, 0, h))
    assert abs(after - before) < 10 * h
    assert (after - at) / h - (at - before) / h == pytest.approx(1, abs=1e-6)
    assert "continuous, and its slope jumps" in right("quiz-perceptron-kink")


def test_a_strict_test_finds_no_mistake_at_zero():
    products = y * (augment(X) @ np.zeros(3))
    assert not any(products < 0) and all(products <= 0)
    assert "without making an update" in right("quiz-perceptron-strict")


def test_the_rate_changes_only_the_scale():
    """glmlib builds this fact in, so the run is made here, in whole numbers of tenths."""

    def run(tenths):
        theta, mistakes = np.zeros(3, int), []
        for i in [0, 1, 2] * 100:
            sample = np.append(X[i] + 20, 1).astype(int)
            if y[i] * theta @ sample <= 0:
                theta = theta + tenths * int(y[i]) * sample
                mistakes.append(i)
        assert min(y * (augment(X + 20) @ theta)) <= 0 and theta[:-1].any()
        return theta, mistakes

    (large, mistakes), (small, same_mistakes) = run(10), run(1)
    assert mistakes == same_mistakes and np.array_equal(large, 10 * small)
    assert "same mistakes, and smaller" in right("quiz-perceptron-rate")


def test_the_bound_with_half_the_margin():
    def bound(margin, pairs):
        """Mirrored samples of radius 10, for which θ* = (1, 0, 0) is best by symmetry."""
        heights = np.linspace(-1, 1, pairs) * np.sqrt(99 - margin**2)
        labels = np.repeat([1, -1], pairs)
        samples = augment(np.column_stack([margin * labels, np.tile(heights, 2)]))
        radius = np.linalg.norm(samples, axis=1).max()
        assert radius == pytest.approx(10)
        return (radius / min(labels * samples[:, 0])) ** 2

    assert bound(1, 2) == pytest.approx(100)
    chosen("quiz-perceptron-bound", bound(0.5, 6))


def test_two_orders_share_only_their_loss():
    runs = [list(perceptron(X, y, order=order)) for order in ([0, 1, 2], [1, 0, 2])]
    lines = [(run[-1].w, run[-1].b) for run in runs]
    assert len(runs[0]) != len(runs[1])
    assert np.linalg.matrix_rank([w for w, _ in lines]) == 2
    assert np.ptp([geometric_margins(X, y, *line).min() for line in lines]) > 0.1
    assert [loss(*line) for line in lines] == [0, 0]
    assert "loss" in right("quiz-perceptron-orders")
