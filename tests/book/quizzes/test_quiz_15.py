"""The answers of chapter 15's quiz."""

import cvxpy as cp
import numpy as np
from numpy.linalg import cond, inv, norm, solve
from printed_quiz import chosen, right
from pytest import approx
from scipy.optimize import linprog
from scipy.sparse.linalg import cg

from glmlib.algorithms.newton import newton
from glmlib.algorithms.smo import choose_pair, move_pair
from glmlib.maths.kernels import gaussian
from glmlib.maths.losses import HingeLoss, LogisticLoss, Penalised, sigmoid
from glmlib.maths.margins import augment


def samples(N, D):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, D))
    return augment(X), rng.binomial(1, sigmoid(X[:, 0] - X[:, 1]))


def test_units():
    X, y = samples(50, 2)
    units, theta = np.array([1e-3, 1, 1]), np.array([-0.6, -0.3, 0.1])
    found = []
    for loss, point in (LogisticLoss(X, y), theta), (LogisticLoss(X * units, y), theta / units):
        g, hessian = loss.gradient(point), loss.hessian(point)
        found.append((g, hessian, solve(hessian, -g)))
    (g, hessian, step), (new_g, new_hessian, new_step) = found
    assert new_g @ new_step == approx(g @ step)
    assert new_g == approx(g * units) and norm(new_g) != approx(norm(g), rel=0.05)
    assert new_step == approx(step / units) and norm(new_step) > 10 * norm(step)
    assert new_hessian.diagonal() == approx(hessian.diagonal() * [1e-6, 1, 1])
    assert cond(new_hessian) > 10 * cond(hessian)
    assert "promised" in right("quiz-fast-units")


def test_bounds():
    """The least value is below each objective, and above each dual objective."""
    lowest = linprog([1], [[1], [1], [-1], [-1]], [0.50, 0.49, -0.44, -0.40]).fun
    chosen("quiz-fast-bounds", 0.49 - lowest)


def test_preconditioner():
    X, y = samples(2000, 10)
    lams = np.r_[np.full(10, 0.01), 0]
    loss = Penalised(LogisticLoss(X, y), lams)
    optimum, rounds = list(newton(loss, np.zeros(11)))[-1], {}
    for n in 12, 1000:
        rng, theta, rounds[n] = np.random.default_rng(0), np.zeros(11), []
        for _ in range(20):
            rows = rng.choice(2000, n)
            V = inv(Penalised(LogisticLoss(X[rows], y[rows]), lams).hessian(theta))
            options = dict(rtol=0.1, atol=1e-10, M=V, callback=rounds[n].append)
            theta = theta + cg(loss.hessian(theta), -loss.gradient(theta), **options)[0]
        assert theta == approx(optimum, abs=1e-6)
    assert len(rounds[12]) > 2 * len(rounds[1000])
    assert "full objective" in right("quiz-fast-preconditioner")


def test_working():
    X = np.random.default_rng(0).normal(size=(300, 2))
    y, G = np.sign(X[:, 0] * X[:, 1]), gaussian(X, X, gamma=0.3)
    block, alpha, E = G[:40, :40], np.zeros(40), -y[:40]
    state, steps = (y[:40], np.full(40, 30.0), alpha, E), 0
    stepwise = -y
    while (pair := choose_pair(block, block.diagonal(), *state))[2] > 1e-3:
        old = alpha.copy()
        move_pair(block, *state, *pair[:2])
        stepwise = stepwise + G[:, :40] @ (y[:40] * (alpha - old))
        steps += 1
    moved = np.flatnonzero(alpha)
    assert G[:, moved] @ (y[:40] * alpha)[moved] - y == approx(stepwise)
    assert block.size + G[:, moved].size < 2 * len(y) * steps / 3
    assert "One correction of the errors" in right("quiz-fast-working")


def test_merged():
    def fit(x, y, counts):
        w, b = cp.Variable(), cp.Variable()
        F = w**2 / 2 + 0.1 * np.array(counts) @ cp.pos(1 - cp.multiply(y, w * x + b))
        least = cp.Problem(cp.Minimize(F)).solve(cp.CLARABEL)
        return w.value, b.value, least

    def merge(outside):
        """The true objective at the merged solution, the merged minimum, and the margins."""
        rest = np.setdiff1d(np.arange(len(x)), outside)
        rows, labels = np.r_[x[rest], x[outside].mean()], np.r_[y[rest], 1]
        w, b, least = fit(rows, labels, [*np.ones(len(rest)), len(outside)])
        return w**2 / 2 + 0.1 * HingeLoss.loss(w * x + b, y).sum(), least, y * (w * x + b)

    x, y = np.array([-4, -1, 1, 1.5, 7, 9]), np.array([-1, -1, 1, 1, 1, 1])
    optimum = fit(x, y, np.ones(6))[2]
    F, least, margins = merge([4, 5])
    assert margins[4:].min() > 1 and (F, least) == approx((optimum, optimum))

    # The rough fit w = 1, b = 0 puts the last three rows outside, and classifies all correctly.
    F, least, margins = merge([3, 4, 5])
    assert margins[3:].mean() > 1 > margins[3] and margins.min() > 0
    assert least + 1e-3 < optimum < F - 1e-3
    assert "original row in a group is on the guessed side" in right("quiz-fast-merged")
