"""Turn a fit into what the page shows: sentences, figures, shapes, and a note on each point."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from glmlib.maths import duality
from glmlib.maths.arrays import Array
from glmlib.maths.losses import LogisticLoss, sigmoid
from glmlib.maths.margins import augment
from glmlib.maths.softmax import cross_entropy, softmax

from . import sentences
from .models import Fit, Problem
from .shapes import GRID, Field, Shape

LEVELS = 0.75, 0.9  # of probability
ROUNDING = 1e-9  # a multiplier this near to a bound is on it
FLAT = 1e-3  # scores that differ by less have no boundary that the solver can place
MOST_TAGS = 10  # more numbers than this would hide the picture


@dataclass
class View:
    """``notes`` has one entry for each point that the model uses."""

    words: list[str]
    facts: dict[str, str] = field(default_factory=dict)
    shapes: list[Shape] = field(default_factory=list)
    notes: list[dict[str, str]] = field(default_factory=list)


def nothing(problem: Problem, reason: str) -> dict[str, Any]:
    return _published(problem, View([reason]), steps=0)


def view(problem: Problem, fit: Fit, step: int | None) -> dict[str, Any]:
    steps = len(fit.iterates)
    step = min(step or steps, steps)
    drawn = VIEWS.get(problem.model, _svm)(problem, fit.iterates[step - 1])
    if problem.model == "perceptron":
        drawn.facts[sentences.UPDATES] = f"{step:,}"
    if step < steps:
        drawn.words = [sentences.STEP.format(step=step, steps=steps)]
    elif not fit.is_finished:
        drawn.words = [sentences.UNFINISHED.format(steps=steps)]
    return _published(problem, drawn, steps)


def _published(problem: Problem, drawn: View, steps: int) -> dict[str, Any]:
    notes = [{"text": sentences.LEFT_OUT, "style": "left-out"} for _ in problem.points]
    for place, row in enumerate(problem.rows):
        notes[row] = drawn.notes[place] if drawn.notes else {}
    if len(problem.rows) < len(problem.points):
        drawn.words.append(sentences.TWO_CLASSES_ONLY)
    return {
        "words": " ".join(drawn.words).replace("。 ", "。"),  # a Chinese stop has its own space
        "facts": drawn.facts,
        "shapes": drawn.shapes,
        "notes": notes,
        "steps": steps,
    }


def _number(value: float) -> str:
    return f"{value:z.3f}".replace("-", "−")


def _vector(values: Array) -> str:
    return f"({', '.join(map(_number, values))})"


def _two_sides(drawn: View, scores: Array, levels: list[float]) -> None:
    """Draw the boundary, and on each side of it a dashed line and a deeper tint at each level."""
    if np.ptp(scores) < FLAT:
        drawn.words = [sentences.FLAT]
        return
    sides = Field(scores), Field(-scores)
    for number, side in enumerate(sides):
        drawn.shapes += [side.above(level, f"tint class-{number}") for level in (0, *levels)]
    drawn.shapes += [side.line(level, "edge") for side in sides for level in levels]
    drawn.shapes.append(sides[0].line(0, "boundary"))


def _perceptron(problem: Problem, iterate: tuple[Array, float]) -> View:
    w, b = iterate
    margins = problem.y * (problem.X @ w + b)
    drawn = View([sentences.PERCEPTRON], {"w": _vector(w), "b": _number(b)})
    drawn.facts[sentences.MISTAKES] = str(np.sum(margins <= 0))
    if norm := np.linalg.norm(w):
        drawn.facts[sentences.MARGIN] = _number(margins.min() / norm)
    drawn.notes = [{"text": sentences.POINT.format(margin=_number(m))} for m in margins]
    _two_sides(drawn, GRID @ w + b, [])
    return drawn


def _svm(problem: Problem, iterate: tuple[Array, float]) -> View:
    alpha, b = iterate
    X, y = problem.X, problem.y
    is_support = alpha > ROUNDING
    is_bound = alpha > problem.C - ROUNDING

    def projections(Z: Array) -> Array:
        return problem.kernel(Z, X[is_support]) @ (alpha * y)[is_support]

    margins = y * (projections(X) + b)
    drawn = View([sentences.HARD if problem.model == "hard" else sentences.SOFT])
    if problem.model != "kernel":
        drawn.facts["w"] = _vector(duality.weights(X, y, alpha))
    drawn.facts["b"] = _number(b)
    if (squared_norm := projections(X) @ (alpha * y)) > FLAT**2:
        name = sentences.MARGIN if problem.model == "hard" else sentences.HALF_WIDTH
        drawn.facts[name] = _number(squared_norm**-0.5)
    drawn.facts[sentences.SUPPORT_VECTORS] = str(is_support.sum())
    if problem.model != "hard":
        drawn.facts[sentences.AT_BOUND] = str(is_bound.sum())
        drawn.facts[sentences.MISTAKES] = str(np.sum(margins <= 0))
    if (is_support == is_bound).all():
        drawn.words.append(sentences.NO_FREE_VECTOR)
    for i, multiplier in enumerate(map(_number, alpha)):
        note = {"text": sentences.SVM_POINT.format(alpha=multiplier, margin=_number(margins[i]))}
        if is_support[i]:
            note["style"] = "at-bound" if is_bound[i] else "free"
        if is_support[i] and not is_bound[i] and np.sum(is_support & ~is_bound) <= MOST_TAGS:
            note["tag"] = multiplier
        drawn.notes.append(note)
    _two_sides(drawn, projections(GRID) + b, [1])
    return drawn


def _logistic(problem: Problem, theta: Array) -> View:
    Xt, y = augment(problem.X), (problem.y > 0) * 1.0
    drawn = View([sentences.LOGISTIC], {"w": _vector(theta[:2]), "b": _number(theta[2])})
    drawn.facts[sentences.MEAN_LOSS] = _number(LogisticLoss(Xt, y).value(theta))
    drawn.facts[sentences.MISTAKES] = str(np.sum((Xt @ theta > 0) != y))
    if problem.lam == 0 and np.linalg.matrix_rank(Xt) < len(theta):
        drawn.words.append(sentences.ON_ONE_LINE)
    drawn.notes = [{"text": f"P(y = 1) = {_number(p)}"} for p in sigmoid(Xt @ theta)]
    _two_sides(drawn, augment(GRID) @ theta, [np.log(p / (1 - p)) for p in LEVELS])
    return drawn


def _softmax(problem: Problem, theta: Array) -> View:
    present, y = np.unique(problem.classes, return_inverse=True)
    Theta = theta.reshape(len(present), -1)
    Theta = Theta - Theta.mean(axis=0)  # adding one row to all changes no probability
    S, on_grid = augment(problem.X) @ Theta.T, augment(GRID) @ Theta.T
    drawn = View([sentences.SOFTMAX])
    for number, row in zip(present, Theta, strict=True):
        drawn.facts[sentences.WEIGHTS_OF.format(number=number + 1)] = _vector(row)
    drawn.facts[sentences.MEAN_LOSS] = _number(cross_entropy(S, y).mean())
    drawn.facts[sentences.MISTAKES] = str(np.sum(S.argmax(axis=1) != y))
    P = np.zeros((len(y), 3))
    P[:, present] = softmax(S)
    drawn.notes = [{"text": f"P = {_vector(p)}"} for p in P]
    if np.ptp(on_grid, axis=0).max() < FLAT:
        drawn.words = [sentences.FLAT]
        return drawn
    boundaries = []
    for k, probabilities in enumerate(softmax(on_grid).T):
        lead = Field(on_grid[:, k] - np.delete(on_grid, k, axis=1).max(axis=1))
        chance, style = Field(probabilities), f"tint class-{present[k]}"
        drawn.shapes += [lead.above(0, style), *(chance.above(level, style) for level in LEVELS)]
        boundaries.append(lead.line(0, "boundary"))
    drawn.shapes += boundaries
    return drawn


VIEWS: dict[str, Callable[[Problem, Any], View]] = {
    "perceptron": _perceptron,
    "logistic": _logistic,
    "softmax": _softmax,
}
