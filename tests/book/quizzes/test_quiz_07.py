"""The answers of chapter 7's quiz, found by computation."""

from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from printed_quiz import chosen, question, right
from scipy.special import logit

from glmlib import LogisticRegression
from glmlib.algorithms.descent import gradient_descent
from glmlib.maths.losses import LogisticLoss
from glmlib.maths.margins import augment


def test_a_unit_of_x_multiplies_the_odds():
    fit = LogisticRegression(C=np.inf).fit([[0]] * 2 + [[1]] * 4, [1, 0, 1, 0, 0, 0])
    p = fit.predict_proba([[0], [1], [2]])[:, 1]
    assert p[:2] == pytest.approx([1 / 2, 1 / 4])
    assert p / (1 - p) == pytest.approx([1, 1 / 3, 1 / 9], rel=1e-5)
    chosen("quiz-logistic-odds", p[2])


def test_sure_mistakes_cost_without_limit():
    x = np.linspace(-2, 2, 100)
    y = (x > 0) ^ (np.arange(100) % 20 == 0)
    assert np.sum(y != (x > 0)) == 5
    J = LogisticLoss(x[:, None], y.astype(int)).value
    assert J(np.array([1e6])) == pytest.approx(1000 * J(np.array([1e3])))
    assert J(np.array([1e3])) > 10
    assert "above every bound" in right("quiz-logistic-confidence")


def test_the_largest_residual_gives_the_longest_term():
    lengths = {}
    for y, p in (1, 0.95), (0, 0.5), (0, 0.8), (1, 0.3):
        term = LogisticLoss(np.ones((1, 1)), [y]).gradient(logit([p]))
        lengths[f"The one with $y = {y}$ and $p = {p}$."] = np.linalg.norm(term)
    assert list(lengths) == [each.text for each in question("quiz-logistic-residual").options]
    assert list(lengths.values()) == pytest.approx([0.05, 0.5, 0.8, 0.7])
    assert right("quiz-logistic-residual") == max(lengths, key=lengths.get)


def test_the_mean_only_rescales_the_step():
    rng = np.random.default_rng(0)
    mean = LogisticLoss(augment(rng.normal(size=(100, 2))), rng.integers(2, size=100))
    summed = SimpleNamespace(gradient=lambda theta: 100 * mean.gradient(theta))

    def path(loss, eta):
        return np.array(list(islice(gradient_descent(loss, np.zeros(3), eta, tol=0), 100)))

    slopes = np.linalg.norm([summed.gradient(theta) for theta in path(summed, 1)], axis=1)
    assert slopes[-1] > 1 and slopes.max() <= np.linalg.norm(mean.X, axis=1).sum()
    assert np.linalg.norm(mean.gradient(path(mean, 1)[-1])) < 1e-6
    np.testing.assert_allclose(path(mean, 1), path(summed, 1 / 100))
    assert "lowering the learning rate" in right("quiz-logistic-mean")


@pytest.mark.parametrize(("x", "y"), [(6, 0), (0, 0), (2, 1), (3, 1)])
def test_only_overlap_gives_an_estimate(x, y):
    start = f"A {'positive' if y else 'negative'} at $x = {x}$"
    [option] = [o for o in question("quiz-logistic-overlap").options if o.text.startswith(start)]
    samples = [[1], [2], [4], [5], [x]], [0, 0, 1, 1, y]
    if option.is_right:
        assert np.isfinite(LogisticRegression(C=np.inf).fit(*samples).coef_).all()
    else:
        with pytest.raises(ValueError, match="separa"):
            LogisticRegression(C=np.inf).fit(*samples)
