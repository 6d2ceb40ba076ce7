"""The answers of chapter 9's quiz, found by computation."""

import re
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from printed_quiz import chosen, question, right

from glmlib.algorithms.descent import gradient_descent, stochastic_descent
from glmlib.algorithms.newton import newton
from glmlib.algorithms.quasi_newton import bfgs_update, dfp_update
from glmlib.maths.losses import LogisticLoss, Penalised
from glmlib.maths.margins import augment

X_SEVEN, Y_SEVEN = np.repeat([[0.0], [1]], [4, 3], axis=0), [1, 0, 0, 0, 1, 1, 0]


def test_a_copied_feature_gives_a_line_of_minimisers():
    *_, (w, b) = newton(LogisticLoss(augment(X_SEVEN), Y_SEVEN), np.zeros(2), tol=1e-16)
    copied = LogisticLoss(augment(np.c_[X_SEVEN, X_SEVEN]), Y_SEVEN)
    for share in -3, 0, 0.2, 0.5, 1:
        theta = np.array([share * w, (1 - share) * w, b])
        assert copied.gradient(theta) == pytest.approx(0, abs=1e-7)
        assert np.linalg.matrix_rank(copied.hessian(theta)) == 2
    assert "straight line" in right("quiz-newton-copy")


def test_the_ratio_of_the_curvatures_sets_the_number_of_steps():
    def steps(curvatures):
        quadratic = SimpleNamespace(gradient=lambda theta: curvatures * theta)
        run = gradient_descent(quadratic, [0.6, 0.8], 2 / curvatures.sum(), tol=0)
        return next(t for t, theta in enumerate(run) if np.linalg.norm(theta) <= 1e-6)

    pairs = {
        option.text: np.array(re.findall(r"\d+(?:\.\d+)?", option.text.replace(",", "")), float)
        for option in question("quiz-newton-condition").options
    }
    assert [high / low for low, high in pairs.values()] == pytest.approx([2, 40, 100, 10 / 9])
    assert right("quiz-newton-condition") == max(pairs, key=lambda text: steps(pairs[text]))


def test_batches_keep_the_parameters_moving():
    J = Penalised(LogisticLoss(augment(X_SEVEN), Y_SEVEN), np.array([0.1, 0]))
    *_, best = newton(J, np.zeros(2), tol=1e-16)
    gradients = np.array([J.batch([i]).gradient(best) for i in range(7)])
    assert np.linalg.norm(gradients, axis=1).min() > 0.1
    assert gradients.mean(axis=0) == pytest.approx(0, abs=1e-7)

    excess = []
    for eta in 0.5, 0.1:
        run = stochastic_descent(J, np.zeros(2), eta, tol=0, rng=np.random.default_rng(0))
        late = np.array(list(islice(run, 60, 100)))
        assert np.median(np.linalg.norm(np.diff(late, axis=0), axis=1)) > eta / 100
        excess.append(np.median([J.value(theta) for theta in late]) - J.value(best))
    assert excess[0] > excess[1] > 0
    assert "not zero at the optimum" in right("quiz-newton-noise")


def test_a_full_step_fails_only_where_the_curvature_grows():
    """With one parameter, the condition number is 1."""
    J, failures = LogisticLoss(np.ones((3, 1)), [0, 1, 1]), 0
    for start in np.linspace(-4, 4, 17)[:, None]:
        step = -J.gradient(start) / J.hessian(start)[0]
        curvatures = [J.hessian(start + eta * step).item() for eta in np.linspace(0, 1, 21)]
        assert min(curvatures) > 0 and J.value(start + step / 100) < J.value(start)
        if J.value(start + step) > J.value(start):
            failures += 1
            assert max(curvatures) > curvatures[0]
    assert failures
    assert "becomes greater" in right("quiz-newton-overshoot")


@pytest.mark.parametrize("update", [bfgs_update, dfp_update])
def test_the_next_step_follows_the_secant(update):
    V = update(np.eye(1), np.array([3.0 - 1]), np.array([-2.0 + 6])).item()
    assert V == pytest.approx(2 / 4)
    chosen("quiz-newton-secant", 3 - V * -2)
