"""The regions of any classifier, from scores that the caller computes."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from glmlib.maths.arrays import Array
from glmlib.teach.live.drawings import STAMPS, Plane, tint
from glmlib.teach.live.figure import Figure
from glmlib.teach.live.inputs import MAX_FRAMES, Data
from glmlib.teach.live.panel import pen
from glmlib.teach.live.refusal import CannotDraw
from glmlib.teach.plot import COLOURS

GRID = 60  # points along each axis at which the scores are taken


def decision_regions(
    X: Any,
    y: Any,
    scorers: Iterable[Callable[[Array], Any]],
    readouts: Iterable[str],
    *,
    caption: str = "Each class owns the region where its score is the highest.",
) -> Figure:
    """The classes' regions under each of your own models in turn. Nothing is fitted here.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        From two to six distinct labels.
    scorers : sequence of functions
        One for each frame, and at most 40. Each takes an (n, 2) array of points in the units of X,
        and returns a column of scores for each class, in the order of the sorted labels. For two
        classes it may return n scores, positive for the label that sorts last.
    readouts : sequence of str
        Plain text for each frame.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y, max_classes=len(STAMPS))
    if not isinstance(scorers, Iterable) or not all(map(callable, functions := list(scorers))):
        raise CannotDraw("scorers must be a sequence of functions, one for each frame.")
    if not 1 <= len(functions) <= MAX_FRAMES:
        raise CannotDraw(f"scorers must hold 1 to {MAX_FRAMES} functions, not {len(functions)}.")
    texts = [readouts] if isinstance(readouts, str) else [str(text) for text in readouts]
    if len(texts) != len(functions):
        raise CannotDraw(f"There are {len(functions)} scorers, but {len(texts)} readouts.")
    plane, n_classes = Plane(data.X, data.names), len(data.classes)
    frames = [_scores(scorer, plane, n_classes) for scorer in functions]
    for k in range(n_classes):
        leads = (S[..., k] - np.delete(S, k, axis=-1).max(axis=-1) for S in frames)
        regions = [plane.between(lead, 0) for lead in leads]
        plane.add(regions, pen(width=2.5, fill=tint(COLOURS[k])))
    plane.samples(data)
    return Figure([plane], texts, caption)


def _scores(scorer: Callable[[Array], Any], plane: Plane, n_classes: int) -> Array:
    """Each class's score over the plane, as a (GRID, GRID, classes) array."""
    points = plane.grid(GRID).reshape(-1, 2)
    S, n = np.asarray(scorer(points), float), len(points)
    if S.shape == (n,) and n_classes == 2:
        S = np.column_stack([np.zeros(n), S])
    if S.shape != (n, n_classes):
        raise CannotDraw(
            f"For {n} points and {n_classes} classes, a scorer must return the shape "
            f"{(n, n_classes)}, not {S.shape}."
        )
    if not np.isfinite(S).all():
        raise CannotDraw("A scorer returned a score that is NaN or infinite.")
    return S.reshape(GRID, GRID, n_classes)
