"""The perceptron (Rosenblatt, 1958) and its dual form, as in chapter 2 of Li (2019).

Visit the samples in turn. Whenever y_i (w·x_i + b) ≤ 0, add η y_i x_i to w and η y_i to b. Stop
after an epoch with no such mistake. The dual form counts the mistakes on each sample instead, and
needs only the Gram matrix G_ij = x_i·x_j.

X is (N, D), G is (N, N), and the N labels y are ±1. Both forms run with η = 1 and multiply by η
afterwards, so that rounding cannot make the mistakes depend on η.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glmlib.algorithms.limits import warn_at_limit
from glmlib.maths.arrays import Array, Matrix, dense


class Update(NamedTuple):
    """The hyperplane just after a mistake on sample i."""

    i: int
    w: Array
    b: float


class DualUpdate(NamedTuple):
    """The multipliers and the intercept just after a mistake on sample i."""

    i: int
    alpha: Array
    b: float


def sweep(X: Array, y: Array, theta: Array, order: Array) -> Array:
    """Visit the samples in order, update θ = (w, b) at each mistake, and list the mistakes."""
    mistakes = []
    for i in order:
        score = sum(theta[:-1] * X[i]) + theta[-1]  # w·x_i + b
        if y[i] * score <= 0:
            theta[:-1] += y[i] * X[i]  # w ← w + y_i x_i
            theta[-1] += y[i]  # b ← b + y_i
            mistakes.append(i)
    return np.array(mistakes, dtype=int)


def dual_sweep(G: Array, y: Array, counts: Array, scores: Array, order: Array) -> Array:
    """Visit the samples as `sweep` does, keeping scores_j = Σ_i n_i y_i (G_ij + 1)."""
    mistakes = []
    for i in order:
        if y[i] * scores[i] <= 0:
            counts[i] += 1  # n_i ← n_i + 1
            scores += y[i] * (G[i] + 1)  # the 1 is b ← b + y_i
            mistakes.append(i)
    return np.array(mistakes, dtype=int)


def epochs(
    visit: Callable[[Array], Array], order: Array, max_epochs: int, rng: Any = None
) -> Iterator[Array]:
    """Yield each epoch's mistakes until an epoch has none. With ``rng``, shuffle each epoch.

    ``visit(order)`` runs one epoch and returns its mistakes, as the two sweeps do.
    """
    for _ in range(max_epochs):
        mistakes = visit(order if rng is None else rng.permutation(order))
        yield mistakes
        if len(mistakes) == 0:
            return
    advice = (
        "The classes may not be separable. If they are, the epochs needed depend on the order of "
        "the samples and the scale of the features: standardise them, or raise max_epochs."
    )
    warn_at_limit("The perceptron", max_epochs, "epochs", advice)


def perceptron(
    X: Matrix,
    y: Array,
    learning_rate: float = 1.0,
    start: Array | None = None,
    order: Sequence[int] | None = None,
    max_epochs: int = 1000,
    rng: Any = None,
) -> Iterator[Update]:
    """Yield every update, from θ = ``start`` or zero.

    Each epoch visits the samples in ``order`` (by default 0, 1, …), shuffled if there is a ``rng``.
    A sparse X is made dense. For large data use ``glmlib.Perceptron``, which makes the same
    updates.
    """
    X = np.asarray(dense(X), float)
    y = np.asarray(y, float)
    N, D = X.shape
    theta = np.zeros(D + 1) if start is None else np.divide(start, learning_rate)
    rows = np.arange(N)
    if order is not None:
        rows = rows[list(order)]

    # An epoch reports only its mistakes. So it runs on a copy of θ, and we then repeat its
    # mistakes one at a time, to see θ after each.
    visit = partial(sweep, X, y, theta.copy())
    for mistakes in epochs(visit, rows, max_epochs, rng):
        for i in mistakes:
            sweep(X, y, theta, np.array([i]))
            w = learning_rate * theta[:-1]
            b = learning_rate * float(theta[-1])
            yield Update(int(i), w, b)


def dual_perceptron(
    G: Array, y: Array, learning_rate: float = 1.0, max_epochs: int = 1000, rng: Any = None
) -> Iterator[DualUpdate]:
    """Yield every update of the dual form, from α = 0, given the Gram matrix G."""
    G = np.asarray(G, float)
    y = np.asarray(y, float)
    N = len(y)
    counts = np.zeros(N)
    scores = np.zeros(N)

    # As in the primal form, the epochs run on a copy, and we repeat their mistakes.
    visit = partial(dual_sweep, G, y, counts.copy(), scores)
    for mistakes in epochs(visit, np.arange(N), max_epochs, rng):
        for i in mistakes:
            counts[i] += 1
            alpha = learning_rate * counts
            b = learning_rate * float(counts @ y)
            yield DualUpdate(int(i), alpha, b)
