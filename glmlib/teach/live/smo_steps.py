"""SMO, a pair at a time."""

from itertools import islice
from typing import Any

import numpy as np

from glmlib.algorithms import smo as algorithm
from glmlib.maths.duality import dual_objective, weights
from glmlib.teach.live.drawings import STAMPS, Plane
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import MAX_STEPS, Data, one_positive, thin
from glmlib.teach.live.panel import pen
from glmlib.teach.live.refusal import CannotDraw
from glmlib.teach.plot import BLACK, GREY, RED

# The still shows the last move above this share of the longest; not round, so that none ties.
LONG_MOVE = 0.237


def smo(
    X: Any,
    y: Any,
    C: float = 1.0,
    *,
    tol: float = 1e-3,
    caption: str = "SMO moves two multipliers at a time, along the segment that keeps their "
    "constraint, and stops at the best point or at the edge of the box.",
) -> Figure:
    """SMO's pair in its box, beside the data and the current line, for at most 10,000 steps.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    C : float
        The finite bound on each multiplier. The kernel is linear.
    tol : float
        Stop once the KKT conditions hold to within this, which must be below 2.
    caption : str
        Plain text to stand below the figure.
    """
    data, C, tol = Data(X, y), one_positive("C", C), one_positive("tol", tol)
    steps = list(islice(algorithm.smo(data.gram(), data.signs, C, tol), MAX_STEPS))
    if not steps:
        raise CannotDraw("tol must be below 2, or α = 0 already meets it.")
    thetas, pairs, moves, segments, readouts = [], [], [], [], []
    for t in thin(len(steps)):
        i, j, alpha, b = steps[t]
        before, after = steps[t - 1].alpha[[i, j]] if t else np.zeros(2), alpha[[i, j]]
        direction, w = data.signs[[i, j]] * [1, -1], weights(data.X, data.signs, alpha)
        ahead, behind = (
            min(map(algorithm.room, s * direction, before, (C, C), strict=True)) for s in (1, -1)
        )
        segments.append([before - behind * direction, before + ahead * direction])
        thetas.append(np.append(w, b))
        pairs.append([i, j])
        moves.append(np.array([before, after]))
        clipped = ", at the edge of the box" if np.isin(after, (0, C)).any() else ""
        readouts.append(
            f"Step {t + 1} of {len(steps)}: i = {i + 1} and j = {j + 1} move from {number(before)} "
            f"to {number(after)}{clipped}. "
            f"Dual objective W = {number(dual_objective(float(w @ w), alpha))}."
        )
    caption += data.scale_note()
    if len(steps) == MAX_STEPS:
        readouts[-1] += " Stopped at the limit: standardise the features, or lower C."
        caption += f" SMO had not finished after {MAX_STEPS:,} steps."

    plane = Plane(data.X, data.names)
    plane.sides(map(plane.where, thetas))
    plane.strips(map(plane.band, thetas))
    plane.samples(data, pairs, "the pair")
    view = min(C, 3 * np.max(moves))  # in a far larger box the moves would vanish
    box = Plane(np.array([[0, 0], [view, view]]), ["α of sample i", "α of sample j"], zoom=1)
    box.add(box.lines([[(0, 0), (C, 0), (C, C), (0, C)]], "z"), pen(GREY, 2, fill="#f4f4f4"))
    box.add([box.lines([ends]) for ends in segments], pen(BLACK, 2.5, "10 8"), "constraint")
    box.add([box.lines([move]) for move in moves], pen(RED, 7))
    box.add([box.marks(move[0]) for move in moves], pen(RED, fill="white"), "before", STAMPS[0])
    box.add([box.marks(move[1]) for move in moves], pen(RED, fill=RED), "after", STAMPS[0])
    lengths = np.ptp(moves, axis=1)[:, 0]
    last_long_move = np.flatnonzero(lengths > LONG_MOVE * lengths.max())[-1]
    return Figure([plane, box], readouts, caption, int(last_long_move))
