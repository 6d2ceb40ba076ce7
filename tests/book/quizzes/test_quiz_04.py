from itertools import pairwise

import numpy as np
import pytest
from printed_quiz import right
from sklearn.svm import SVC

from glmlib.algorithms.smo import smo
from glmlib.maths import duality
from glmlib.teach import data
from tools.chapters import CHAPTERS, read


def soft_margin(X, y, C):
    """α, w and the functional margins."""
    *_, last = smo(X @ X.T, y, C, tol=1e-8)
    w = duality.weights(X, y, last.alpha)
    return last.alpha, w, y * (X @ w + last.b)


def test_a_distant_outlier_does_harm_with_a_multiplier_inside_the_box():
    y = np.repeat([-1, 1], 10)
    X = np.random.default_rng(4).uniform(-1, 1, (20, 2)) * [0.8, 2] + np.outer(y, [2, 0])
    X, y, C = np.vstack([X, [-60, 2.4]]), np.append(y, 1), 0.2
    assert (soft_margin(X[:-1], y[:-1], C)[2] > 0).all()
    fit = SVC(C=C, kernel="linear").fit(X, y)
    assert fit.score(X[:-1], y[:-1]) <= 0.7 and np.abs(fit.dual_coef_).max() <= C
    terms = np.linalg.norm(fit.dual_coef_.T * fit.support_vectors_, axis=1)
    assert fit.support_[terms.argmax()] == 20
    assert "Serious harm, because its term in $w$" in right("quiz-soft-outlier")


def test_a_multiplier_inside_the_box_puts_its_sample_on_its_edge():
    X, classes = data.overlapping(30, seed=2)
    alpha, _, margins = soft_margin(X, 2 * classes - 1, C=2)
    free = (0 < alpha) & (alpha < 2)
    assert free.any() and margins[free] == pytest.approx(1)
    assert set(alpha[margins > 1.001]) == {0}
    assert set(alpha[(0 < margins) & (margins < 0.999)]) == set(alpha[margins < 0]) == {2}
    assert right("quiz-soft-free").startswith("On its edge")


def printed_pegasos():
    """The function that the chapter shows."""
    [chapter] = (read(path) for path in CHAPTERS if path.stem.startswith("04-"))
    [source] = (cell.source for cell in chapter.cells if cell.source.startswith("def pegasos"))
    names = {"np": np}
    exec(source.partition("\n\n\n")[0], names)
    return names["pegasos"]


def test_a_sample_behind_its_edge_shrinks_the_weights_and_leaves_the_intercept():
    X, y = np.array([[0.0], [1], [2], [4]]), np.array([-1, -1, 1, 1])
    order = np.random.default_rng(0).integers(4, size=300)
    run = np.array(list(printed_pegasos()(X, y, 1, order)))
    before, after, drawn = run[200:-1], run[201:], order[201:]
    behind = y[drawn] * (before[:, 0] * X[drawn, 0] + before[:, 1]) > 1
    w_ratios, b_ratios = (after / before)[behind].T
    assert behind.any() and ((0.99 < w_ratios) & (w_ratios < 1) & (b_ratios == 1)).all()
    assert "shrinks $w$ a little, and leaves $b$" in right("quiz-soft-pegasos")


def test_a_higher_price_narrows_the_strip_and_lowers_the_slack():
    X, classes = data.overlapping(30, seed=2)
    fits = [soft_margin(X, 2 * classes - 1, C)[1:] for C in (0.02, 0.1, 0.5, 2)]
    for (w, margins), (w_new, margins_new) in pairwise(fits):
        assert w_new @ w_new > w @ w
        assert np.maximum(0, 1 - margins_new).sum() < np.maximum(0, 1 - margins).sum()
    assert "narrower, and there is less slack" in right("quiz-soft-price")


def test_luck_makes_the_winner_look_better_than_it_is():
    """The features are noise, so every model has the error ½ on new data."""
    rng, y, Cs = np.random.default_rng(0), np.tile([1, -1], 12), [0.01, 0.1, 1, 10]
    folds = np.arange(24) // 8

    def held_out(X, C, fold):
        fit = SVC(C=C, kernel="linear").fit(X[folds != fold], y[folds != fold])
        return np.mean(fit.predict(X[folds == fold]) != y[folds == fold])

    errors = np.array(
        [
            [np.mean([held_out(X, C, fold) for fold in range(3)]) for C in Cs]
            for X in rng.normal(size=(20, 24, 6))
        ]
    )
    assert errors.mean() == pytest.approx(0.5, abs=0.03)
    assert errors.min(axis=1).mean() < min(errors.mean(axis=0).min(), 0.5) - 0.03
    assert np.mean(errors.argmin(axis=1) == len(Cs) - 1) < 0.5
    assert "random noise" in right("quiz-soft-validation")
