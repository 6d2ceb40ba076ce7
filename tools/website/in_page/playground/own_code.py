"""Run a student's perceptron or SMO, once it has passed its exercise, and record its steps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np

from glmlib.maths.arrays import Array
from glmlib.maths.duality import intercept
from glmlib.teach.exercises import page
from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.judge import describe, judge

from . import sentences

HUGE_C = 1e9  # for a hard margin, since the exercise never asks for C = ∞


class NoAnswer(Exception):
    """There is nothing to draw. The message tells the reader why."""


@lru_cache(maxsize=2)
def _passed(label: str, code: str) -> dict[str, Any] | None:
    try:
        names = page.defined_by(code)
    except page.Unrunnable:
        return None
    return names if all(judge(part, names).right for part in load(label).parts) else None


@contextmanager
def _watched(label: str, code: str, helper: str, note: Callable[..., None]) -> Iterator[Any]:
    """The student's names, with ``note`` told of each result and the arguments of the helper."""
    if (names := _passed(label, code)) is None:
        raise NoAnswer(sentences.NOT_PASSED)
    original = names[helper]

    def noted(*arguments: Any, **keywords: Any) -> Any:
        result = original(*arguments, **keywords)
        note(result, *arguments, *keywords.values())
        return result

    names[helper] = noted
    try:
        yield names
    except (Exception, SystemExit) as error:
        raise NoAnswer(sentences.RAISED.format(error=describe(error, page.FILE))) from None
    finally:
        names[helper] = original


def _copied(vector: Any, b: Any, size: int) -> tuple[Array, float]:
    values = np.append(np.array(vector, float).reshape(size), float(b))
    if not np.isfinite(values).all():
        raise ValueError(sentences.NOT_FINITE)
    return values[:-1], values[-1]


def perceptron(code: str, X: Array, y: Array) -> list[tuple[Array, float]]:
    """The hyperplanes that `train` gave to `misclassified` after its start, and its result."""
    steps = []

    def note(_: Any, X: Array, y: Array, w: Array, b: float) -> None:
        steps.append(_copied(w, b, 2))

    with _watched("ex-perceptron-implement", code, "misclassified", note) as names:
        w, b = names["train"](X.copy(), y.copy(), 1.0)
        return [*steps[1:-1], _copied(w, b, 2)]


def smo(code: str, G: Array, y: Array, C: float, tol: float) -> list[tuple[Array, float]]:
    """The multipliers that `best_move` gave to `solve_dual`, and its result."""
    steps = []
    C = min(C, HUGE_C)

    def note(alpha: Array, *_: Any) -> None:
        steps.append(_copied(alpha, intercept(G @ (alpha * y) - y, y, alpha, C), len(y)))

    with _watched("ex-smo-implement", code, "best_move", note) as names:
        alpha, b = names["solve_dual"](G.copy(), y.copy(), C, tol)
        return [*steps[:-1], _copied(alpha, b, len(y))]
