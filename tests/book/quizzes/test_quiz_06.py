from itertools import combinations

import numpy as np
import pytest
from printed_quiz import right

from glmlib.algorithms.smo import choose_pair, move_pair, smo
from glmlib.maths import duality
from glmlib.teach import data


def W(G, y, alpha):
    return duality.dual_objective((alpha * y) @ G @ (alpha * y), alpha)


def test_one_multiplier_has_a_best_value_in_the_box_but_breaks_the_equality():
    X, y = data.three_points()
    moves = np.outer(np.linspace(0, 1, 181), [1, 0, 0])
    best = max(moves, key=lambda alpha: W(X @ X.T, y, alpha))
    assert 0 < best[0] < 1 and best @ y != 0
    assert all(step.alpha @ y == pytest.approx(0) for step in smo(X @ X.T, y, 1))
    assert "balance between the classes" in right("quiz-smo-two")


def test_a_partner_twice_as_far_gives_a_quarter_of_the_gain():
    X, y = np.array([[1, 1], [1, 2.5], [4, 1]]), np.array([1.0, -1, -1])
    G, gains = X @ X.T, []
    for j in 1, 2:
        alpha = np.zeros(3)
        move_pair(G, y, np.full(3, np.inf), alpha, -y, 0, j)
        gains.append(W(G, y, alpha))
    assert gains[1] / gains[0] == pytest.approx(1 / 4)
    assert "a quarter" in right("quiz-smo-partner")


def test_ranges_of_errors_that_meet_at_2_are_optimal_with_the_intercept_minus_2():
    X, y = np.array([[3.0], [7], [1], [-2]]), np.array([1, 1, -1, -1])
    G, alpha = X @ X.T, np.array([0.5, 0, 0.5, 0])
    E = G @ (alpha * y) - y
    assert list(E) == [2, 6, 2, -1]  # the second can only rise, and the last can only fall
    assert choose_pair(G, G.diagonal(), y, np.ones(4), alpha, E)[2] == 0
    *_, last = smo(G, y, 1)
    assert last.alpha == pytest.approx(alpha)
    assert right("quiz-smo-stop") == f"Stop, and return the intercept ${last.b:g}$."


def test_only_the_dual_objective_improves_at_every_step():
    X, classes = data.overlapping(30, seed=2)
    G, y, C = X @ X.T, 2.0 * classes - 1, np.full(30, 2.0)
    steps = list(smo(G, y, 2, tol=1e-3))
    path = [step.alpha for step in steps]
    mistakes = [np.sum(y * (G @ (step.alpha * y) + step.b) <= 0) for step in steps]
    dual = np.array([W(G, y, alpha) for alpha in path])
    gaps = np.array([duality.duality_gap(G, y, alpha, C) for alpha in path])
    violations = [choose_pair(G, G.diagonal(), y, C, a, G @ (a * y) - y)[2] for a in path]
    assert np.diff(dual).min() > 0
    assert all(np.diff(each).max() > 0.01 for each in (mistakes, dual + gaps, gaps, violations))
    assert right("quiz-smo-progress") == "The dual objective."


def test_one_against_the_rest_has_more_gram_entries():
    label = np.repeat(range(10), 7)
    pairs = np.array([np.isin(label, pair) for pair in combinations(range(10), 2)])
    shares = pairs.sum(axis=1) ** 2 / len(label) ** 2
    assert len(pairs) == 45 and set(pairs.sum(axis=0)) == {9}
    assert shares == pytest.approx(1 / 25) and shares.sum() == pytest.approx(1.8)
    assert "against the rest, because each of its SVMs takes every" in right("quiz-smo-classes")
