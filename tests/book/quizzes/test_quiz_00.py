"""The answers to chapter 0's quiz."""

from fractions import Fraction
from math import factorial

import numpy as np
import pytest
from printed_quiz import chosen, question, right
from scipy.optimize import minimize_scalar

from glmlib.teach import check


def test_a_tiny_step_is_spoilt_by_rounding():
    def error(exp, h):
        return abs((exp(1 + h) - exp(1 - h)) / (2 * h) - exp(1))

    def exact_exp(theta):
        return sum(Fraction(theta) ** k / factorial(k) for k in range(40))

    assert error(np.exp, 1e-13) > 1e4 * error(np.exp, 1e-5)
    coarse, fine = (error(exact_exp, Fraction(1, 10**digits)) for digits in (5, 13))
    assert float(fine / coarse) == pytest.approx(1e-16, rel=1e-6, abs=0)
    assert error(np.exp, 1e-7) > 100 * error(exact_exp, Fraction(1, 10**7))
    assert 1e-16 < np.spacing(np.e) / 2 < 1e-15
    assert "rises, because the rounding" in right("quiz-tools-step")


def test_the_predicted_fall():
    def J(theta):
        return 3 * theta[0] + 4 * theta[1]

    step = -0.01 * check.central_difference(J, np.zeros(2))
    chosen("quiz-tools-fall", -J(step))
    assert [np.linalg.norm(step), abs(step).sum()] == pytest.approx([0.05, 0.07])
    assert -J(step) / np.linalg.norm(step) == pytest.approx(5)


def test_only_a_penalty_moves_the_minimum():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(8, 2)), rng.normal(size=8)

    def descend(theta=(0, 0), eta=0.1, factor=1, penalty=0):
        for _ in range(1000):
            theta = theta - eta * (factor * X.T @ (X @ theta - y) / 8 + penalty * np.array(theta))
        return theta

    for change in {"theta": (90, -70)}, {"eta": 0.2}, {"factor": 8}:
        assert np.allclose(descend(**change), descend())
    assert not np.allclose(descend(penalty=1), descend(), atol=0.01)
    assert "penalty" in right("quiz-tools-strategy")


def test_the_gradient_at_the_lowest_point_of_a_line():
    def distance_to_lowest(gradient):
        """From a point of the line at which a bowl has this gradient."""
        along = np.array([2, -1])
        return abs(minimize_scalar(lambda t: t * along @ gradient + t**2).x)

    for option in question("quiz-tools-constraint").options:
        gradient = np.array(option.text.strip("$()").split(","), float)
        assert (distance_to_lowest(gradient) < 1e-6) == option.is_right
    chosen("quiz-tools-constraint", -3 * np.array([1, 2]))


def test_only_choosing_on_the_training_set_stops_the_leak():
    def accuracy(seed, fair=False, standardise=False, shuffle=False, splits=1):
        rng = np.random.default_rng(seed)
        X, y, found = rng.normal(size=(60, 2000)), np.tile([1, -1], 30), []
        for _ in range(splits):
            train, test = np.split(rng.permutation(60) if shuffle else np.arange(60), [36])
            seen = train if fair else slice(None)
            kept = X[:, np.argsort(abs(y[seen] @ X[seen]))[-20:]]
            if standardise:
                kept = (kept - kept.mean(axis=0)) / kept.std(axis=0)
            nearest = np.linalg.norm(kept[test, None] - kept[train], axis=2).argmin(axis=1)
            found.append(np.mean(y[train][nearest] == y[test]))
        return np.mean(found)

    def mean(**change):
        return np.mean([accuracy(seed, **change) for seed in range(15)])

    assert abs(mean(fair=True) - 0.5) < 0.07
    for change in {}, {"standardise": True}, {"shuffle": True}, {"shuffle": True, "splits": 5}:
        assert mean(**change) > 0.7
    assert "Choose" in right("quiz-tools-leakage")
