"""The answers to chapter 2's quiz."""

import numpy as np
import pytest
from printed_quiz import chosen, question, right

from glmlib.algorithms.perceptron import dual_perceptron, dual_sweep, perceptron
from glmlib.maths.duality import weights
from glmlib.maths.kernels import linear
from glmlib.maths.margins import geometric_margins
from glmlib.teach import data
from glmlib.teach.exercises.pencil.definition import Blank
from glmlib.teach.exercises.pencil.evaluation import value


def test_a_perpendicular_point_scores_the_intercept():
    X, y = data.three_points()
    X, x = np.column_stack([X, X.sum(axis=1)]), np.array([1, 1, -1])
    assert not (X @ x).any()
    *_, (_, w, b) = perceptron(X, y)
    point = {"w": w, "b": b}
    for option in question("quiz-dual-perpendicular").options:
        latex = option.text.strip("$")
        printed = value(Blank("option", "", "", latex), latex, point)
        assert np.isclose(printed, w @ x + b) == option.is_right
    assert geometric_margins(x[None], np.ones(1), w, b) == pytest.approx(b / np.linalg.norm(w))


def test_a_score_after_an_update_on_another_sample():
    X, y, start = np.array([[1.0, 1], [1, 2]]), np.array([-1, 1]), np.array([0.0, 1, 0])
    G, scores = linear(X, X), X @ start[:-1]
    assert G[0, 1] == 3 and scores[1] == 2
    i, w, b = next(perceptron(X, y, start=start))
    assert i == 0 and [(w - start[:-1]) @ X[1], b] == [-3, -1]
    chosen("quiz-dual-kept-score", w @ X[1] + b)
    dual_sweep(G, y, np.zeros(2), scores, np.array([0]))
    chosen("quiz-dual-kept-score", scores[1])


def test_a_multiplier_is_sure_to_count_mistakes_and_nothing_else():
    def run(X, y):
        *_, (_, alpha, b) = dual_perceptron(linear(X, X), y, 0.5)
        mistakes = np.bincount([update.i for update in perceptron(X, y)], minlength=len(y))
        assert np.array_equal(alpha, 0.5 * mistakes)
        return alpha, geometric_margins(X, y, weights(X, y, alpha), b)

    X, y = data.three_points()
    alpha, _ = run(X, y)
    lengths = alpha * np.linalg.norm(X, axis=1)
    assert alpha[2] > 2 * alpha[0] > 0 and alpha.argmax() == 2 and lengths[2] < lengths[0]

    # The first of two positive samples takes the updates, although the second is nearer the line.
    alpha, distance = run(np.array([[3.0, 3], [3, 2.5], [1, 1]]), y)
    assert alpha[0] > alpha[1] and distance[0] > distance[1]
    assert "mistake at more visits" in right("quiz-dual-multiplier")


def test_the_memory_of_the_gram_matrix():
    small, large = np.ones((5, 4)), np.ones((15, 8))
    chosen("quiz-dual-memory", linear(large, large).nbytes / linear(small, small).nbytes)
    assert large.size == 6 * small.size and (large.T @ large).size == 4 * (small.T @ small).size


@pytest.mark.parametrize(
    ("X", "y", "is_cheaper"),
    [(*data.three_points(), True), (np.eye(10), np.resize([1, -1], 10), False)],
)
def test_the_two_forms_differ_only_in_their_cost(X, y, is_cheaper):
    N, D = X.shape
    G, counts, scores, epochs = linear(X, X), np.zeros(N), np.zeros(N), 1
    while len(dual_sweep(G, y, counts, scores, np.arange(N))):
        epochs += 1
    primal = list(perceptron(X, y))
    assert [update.i for update in primal] == [update.i for update in dual_perceptron(G, y)]
    assert np.allclose(primal[-1].w, weights(X, y, counts)) and primal[-1].b == counts @ y
    T = len(primal)
    assert (N * (N + 1) // 2 * D + T * N < epochs * N * D + T * D) == is_cheaper
    assert "multiplications" in right("quiz-dual-gain")
