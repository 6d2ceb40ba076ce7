"""Fit each of the playground's models, with the algorithms that the chapters show."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from glmlib.algorithms.newton import newton
from glmlib.algorithms.perceptron import perceptron
from glmlib.algorithms.smo import smo
from glmlib.maths import kernels
from glmlib.maths.arrays import Array
from glmlib.maths.losses import LogisticLoss, Penalised
from glmlib.maths.margins import augment
from glmlib.maths.softmax import SoftmaxLoss

from . import own_code, sentences
from .own_code import NoAnswer
from .separation import gap_sign

SMO_TOL = 1e-5  # below the last digit that is shown
MOST_SMO_STEPS = 10_000


@dataclass(frozen=True)
class Problem:
    model: str
    points: tuple[tuple[float, ...], ...]
    price: float
    sigma: float
    lam: float
    code: str | None

    @cached_property
    def rows(self) -> list[int]:
        """The points that the model uses. Only softmax takes a third class."""
        return [k for k, point in enumerate(self.points) if point[2] < 2 or self.model == "softmax"]

    @cached_property
    def table(self) -> Array:
        return np.array(self.points, float).reshape(-1, 3)[self.rows]

    @property
    def X(self) -> Array:
        return self.table[:, :2]

    @property
    def classes(self) -> Array:
        return self.table[:, 2].astype(int)

    @property
    def y(self) -> Array:
        return np.where(self.classes == 0, 1, -1)

    @property
    def C(self) -> float:
        return np.inf if self.model == "hard" else self.price

    def gap_sign(self) -> int:
        return gap_sign(self.X, self.y > 0)

    def kernel(self, X: Array, Z: Array) -> Array:
        if self.model == "kernel":
            return kernels.gaussian(X, Z, gamma=1 / (2 * self.sigma**2))
        return kernels.linear(X, Z)


class Fit(NamedTuple):
    """Each iterate is (w, b) for the perceptron, (α, b) for an SVM, and otherwise θ."""

    iterates: Sequence[Any]
    is_finished: bool


def fit(problem: Problem) -> Fit:
    if len(set(problem.classes)) < 2:
        raise NoAnswer(sentences.ONE_CLASS)
    solve = {"perceptron": _perceptron, "logistic": _logistic, "softmax": _softmax}
    with warnings.catch_warnings(record=True, action="always") as caught:
        iterates = solve.get(problem.model, _svm)(problem)
    stopped = any(each.category.__name__ == "ConvergenceWarning" for each in caught)
    return Fit(iterates, is_finished=not stopped)


def _perceptron(problem: Problem) -> Sequence[Any]:
    if problem.gap_sign() < 1:
        raise NoAnswer(sentences.PERCEPTRON_NEVER_STOPS)
    if problem.code is not None:
        return own_code.perceptron(problem.code, problem.X, problem.y)
    return [(update.w, update.b) for update in perceptron(problem.X, problem.y)]


def _svm(problem: Problem) -> Sequence[Any]:
    if problem.model == "hard" and problem.gap_sign() < 1:
        raise NoAnswer(sentences.NO_HARD_MARGIN)
    G = problem.kernel(problem.X, problem.X)
    if problem.code is not None:
        return own_code.smo(problem.code, G, problem.y, problem.C, SMO_TOL)
    return [(step.alpha, step.b) for step in smo(G, problem.y, problem.C, SMO_TOL, MOST_SMO_STEPS)]


def _logistic(problem: Problem) -> Sequence[Any]:
    if problem.lam == 0 and problem.gap_sign() >= 0:
        raise NoAnswer(sentences.NO_ESTIMATE)
    loss = LogisticLoss(augment(problem.X), (problem.y > 0) * 1.0)
    return list(newton(Penalised(loss, problem.lam * np.array([1, 1, 0])), np.zeros(3)))


def _softmax(problem: Problem) -> Sequence[Any]:
    present, y = np.unique(problem.classes, return_inverse=True)
    lam = problem.lam * np.tile([1, 1, 0], len(present))
    return list(newton(Penalised(SoftmaxLoss(augment(problem.X), y), lam), np.zeros(len(lam))))
