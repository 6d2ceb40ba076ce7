"""Whether a line parts two classes in the plane. It is exact for the playground's points."""

import numpy as np

from glmlib.maths.arrays import Array


def _projections(X: Array) -> Array:
    """If any line parts the classes, one of these does: along or across a pair of points."""
    i, j = np.triu_indices(len(X), 1)
    along = X[i] - X[j]
    across = along[:, ::-1] * [1, -1]
    projections = X @ np.vstack([along, across]).T
    return projections[:, np.ptp(projections, axis=0) > 0]


def gap_sign(X: Array, is_positive: Array) -> int:
    """1 if a line has the classes strictly on its two sides; 0 if only a line that passes through
    some of the points, but not all, has; and −1 if the classes overlap."""
    projections = _projections(X)
    positives, negatives = projections[is_positive], projections[~is_positive]
    above = positives.min(axis=0) - negatives.max(axis=0)
    below = negatives.min(axis=0) - positives.max(axis=0)
    return int(np.sign(np.maximum(above, below).max(initial=-1)))
