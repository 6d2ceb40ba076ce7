"""Chapter 3: the hard-margin SVM, by guessing the support vectors."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from glmlib.teach.exercises.definition import Case, Part

CLEAR = 1e-3  # so far from 0 that no student's allowance for rounding decides the matter


def on_margin(G: ndarray, y: ndarray, support: list[int]) -> tuple[ndarray, float]:
    """alpha (an entry for each sample) and b that put the listed samples on their edges.

    G is the Gram matrix, and y holds the labels, +1 or -1. The list support counts
    from 0.
    """
    A = np.ones((len(support) + 1, len(support) + 1))
    A[:-1, :-1], A[-1, -1] = G[np.ix_(support, support)], 0
    unknowns = np.linalg.lstsq(A, np.append(y[support], 0))[0]
    alpha = np.zeros(len(y))
    alpha[support] = unknowns[:-1] * y[support]
    return alpha, unknowns[-1]


def hard_margin(G: ndarray, y: ndarray) -> tuple[ndarray, float]:
    """The optimal alpha and b, for separable samples in the plane."""
    N, rounding = len(y), 1e-8
    pairs = [[i, j] for i in range(N) for j in range(i + 1, N)]
    triples = [[i, j, k] for i, j in pairs for k in range(j + 1, N)]
    for support in pairs + triples:
        alpha, b = on_margin(G, y, support)
        c = 1 - y * (G @ (alpha * y) + b)
        solved = abs(alpha @ y) < rounding and np.abs(alpha * c).max() < rounding
        if solved and alpha.min() > -rounding and c.max() < rounding:
            return alpha, b
    raise ValueError("The classes are not separable.")


def _separable(rng: Generator, N: int) -> Case:
    """Samples in the plane with no three on a line, so that no guess gives a singular system."""
    triples = np.array([*combinations(range(N), 3)])
    while True:
        y = rng.permutation(np.resize([1, -1], N))
        X = np.column_stack([1 + y * rng.integers(1, 5, N), rng.integers(-5, 6, N)])
        twice_the_areas = np.linalg.det(np.column_stack([X, np.ones(N)])[triples])
        if np.abs(twice_the_areas).min() > CLEAR:
            return {"G": (X @ X.T).astype(float), "y": y}


def _margins(G: ndarray, y: ndarray, alpha: ndarray, b: float) -> ndarray:
    return y * (G @ (alpha * y) + b)


def _problem(rng: Generator, N: int, supports: int) -> Case:
    """A problem with this many samples on an edge, all of them support vectors."""
    while True:
        case = _separable(rng, N)
        alpha, b = hard_margin(**case)
        touching = _margins(**case, alpha=alpha, b=b) < 1 + CLEAR
        if touching.sum() == supports and alpha[touching].min() > CLEAR:
            return case


def _close_together(rng: Generator, supports: int) -> Case:
    """A problem with a multiplier above 1, and with b above 1."""
    while True:
        case = _problem(rng, 4, supports)
        b = hard_margin(**case)[1]
        if abs(b) > 1 + CLEAR:
            return {"G": case["G"] / 256, "y": case["y"] * int(np.sign(b))}


def _problems(rng: Generator, supports: int) -> Iterator[Case]:
    yield from (_problem(rng, N, supports) for N in (3, 4, 5, 6))
    yield _close_together(rng, supports)


def _three_supports(rng: Generator) -> Iterator[Case]:
    yield from _problems(rng, 3)
    # The third sample is only just inside the strip of the first two.
    X = np.array([[0, 0], [2, 0], [2 - 1 / 2048, rng.integers(1, 3)]])
    yield {"G": X @ X.T, "y": np.array([-1, 1, 1])}
    # The support vectors come last, so theirs is the last of 120 guesses.
    case = _problem(rng, 9, 3)
    order = np.argsort(hard_margin(**case)[0], kind="stable")
    yield {"G": case["G"][np.ix_(order, order)], "y": case["y"][order]}


def _right_guesses(rng: Generator) -> Iterator[Case]:
    cases = [_problem(rng, N, supports) for N, supports in [(3, 2), (4, 2), (4, 3), (6, 3)]]
    for case in *cases, _close_together(rng, 3):
        yield case | {"support": np.flatnonzero(hard_margin(**case)[0]).tolist()}


def _misleading(rng: Generator) -> Iterator[Case]:
    """The first three samples are a guess that fails only by a negative multiplier."""
    for N in 4, 4, 5:
        while True:
            case = _separable(rng, N)
            alpha, b = on_margin(**case, support=[0, 1, 2])
            if alpha.min() > -CLEAR or _margins(**case, alpha=alpha, b=b)[3:].min() < 1 + CLEAR:
                continue
            # With three support vectors, a search that tries the pairs first meets this guess too.
            alpha, b = hard_margin(**case)
            if np.sum(alpha > CLEAR) == np.sum(_margins(**case, alpha=alpha, b=b) < 1 + CLEAR) == 3:
                yield case
                break


def _wrong_guesses(rng: Generator) -> Iterator[Case]:
    for N in 3, 4, 6:
        while True:
            case = _separable(rng, N)
            case["support"] = sorted(rng.permutation(N)[:3].tolist())
            if on_margin(**case)[0].min() < -CLEAR:
                yield case
                break


_part = partial(Part, returns=("alpha", "b"), tol=1e-6, atol=1e-7)
PARTS = [
    _part(on_margin, "given the true support vectors", _right_guesses),
    _part(on_margin, "given a wrong guess, which needs a negative multiplier", _wrong_guesses),
    _part(hard_margin, "with two support vectors", partial(_problems, supports=2)),
    _part(hard_margin, "with three support vectors", _three_supports),
    _part(hard_margin, "when a guess fails only by a negative multiplier", _misleading),
]
