"""The answers of chapter 13's quiz."""

import numpy as np
from printed_quiz import chosen, right
from pytest import approx
from scipy import stats

from glmlib.maths.losses import HingeLoss, LogisticLoss, PoissonLoss, SquaredLoss
from glmlib.maths.margins import augment
from glmlib.teach.check import central_difference


def counts(N):
    rng = np.random.default_rng(0)
    X = augment(rng.normal(size=(N, 1)))
    return X, rng.poisson(np.exp(X @ [0.5, 1]))


def poisson_fit(X, y):
    """The estimate, the model's errors and the sandwich errors."""
    loss, theta = PoissonLoss(X, y), np.linalg.lstsq(X, np.log(y + 1))[0]
    for _ in range(5):
        theta -= np.linalg.solve(loss.hessian(theta), loss.gradient(theta))
    inverse = np.linalg.inv(len(y) * loss.hessian(theta))
    terms = (y - np.exp(X @ theta))[:, None] * X @ inverse
    return theta, np.sqrt(inverse.diagonal()), np.linalg.norm(terms, axis=0)


def test_variance():
    y, s, phi = np.arange(-40, 60, 0.1), 3, 5
    chances = 0.1 * stats.norm.pdf(y, 0, np.sqrt(10)) * np.exp((y * s - s**2) / phi)
    assert chances.sum() == approx(1)  # so this factor ψ makes the question's family
    assert chances @ y == approx(6)
    chosen("quiz-glm-variance", chances @ (y - chances @ y) ** 2)


def test_step():
    X, y = counts(30)
    start = np.array([0.9, 0.2])
    for Loss, is_exact in (SquaredLoss, True), (PoissonLoss, False):
        loss = Loss(X, y)
        after = start - np.linalg.solve(loss.hessian(start), loss.gradient(start))
        assert np.allclose(loss.gradient(after), 0) == is_exact
        assert np.allclose(loss.hessian(after), loss.hessian(start)) == is_exact
        # Both families are convex, and have the same form of gradient.
        assert np.linalg.eigvalsh(loss.hessian(start)).min() > 0
        slope = central_difference(loss.value, start)
        assert slope == approx((loss.mean(X @ start) - y) @ X / len(y))
    assert "Hessian is the same" in right("quiz-glm-step")


def test_copies():
    X, y = counts(30)
    theta, model, sandwich = poisson_fit(X, y)
    copied = poisson_fit(np.tile(X, (4, 1)), np.tile(y, 4))
    assert np.allclose(copied, [theta, model / 2, sandwich / 2])
    assert "errors and the sandwich errors are halved" in right("quiz-glm-copies")


def test_overdispersion():
    rng, truth = np.random.default_rng(0), np.array([0.5, 0, 1])
    X = augment(rng.normal(size=(1000, 2)))
    mu = np.exp(X @ truth)
    draws = rng.negative_binomial(mu / 5, 1 / 6, (200, 1000))
    assert np.mean((draws - mu) ** 2 / mu) == approx(6, rel=0.05)
    thetas, errors, _ = np.swapaxes([poisson_fit(X, y) for y in draws], 0, 1)
    assert thetas.mean(axis=0) == approx(truth, abs=0.02)
    assert np.exp(thetas @ X.T).mean(axis=0) == approx(mu, rel=0.03)
    assert thetas.std(axis=0) / errors.mean(axis=0) == approx(np.full(3, np.sqrt(6)), rel=0.15)
    assert np.mean(abs(thetas - truth) > 1.96 * errors) > 0.3
    assert np.mean(2 * stats.norm.sf(abs(thetas / errors)[:, 1])) < 0.35  # and should be 0.5
    assert "miss the true weights too often" in right("quiz-glm-overdispersion")


def test_likelihood():
    s = np.linspace(-30, 30, 6001)
    hinge = np.exp([-HingeLoss.loss(s, label) for label in (1, -1)])
    logistic = np.exp([-LogisticLoss.loss(s, label) for label in (1, 0)])
    assert np.ptp(logistic.sum(axis=0)) < 1e-12 and np.ptp(hinge.sum(axis=0)) > 0.3
    assert max(hinge[0, 0], logistic[0, 0]) < 1e-12 and hinge[0, 3000] < 0.5
    slopes = np.diff(hinge[0] / hinge.sum(axis=0)) / 0.01
    assert s[3100] == approx(1) and slopes[3099] > 1.9 * slopes[3100]
    assert "varying sum" in right("quiz-glm-likelihood")
