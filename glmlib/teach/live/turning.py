"""The empty strip between two classes, as the direction of w turns."""

from typing import Any

import numpy as np

from glmlib.maths.arrays import Array
from glmlib.teach.live.drawings import Plane, curves
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import FLOOR_NUDGE, Data
from glmlib.teach.live.panel import pen
from glmlib.teach.plot import GREY, RED

STEPS = 30  # across the directions that separate, or round the circle if none does
STEPS_BEYOND = 2  # past each end of the directions that separate, to show the gap closing
FULL_CIRCLE = 2 * np.pi / STEPS * np.arange(-STEPS // 2, STEPS // 2 + 1)
ROUNDING = 1.37e-10  # lengths closer than this share of the largest coordinate count as equal


def widest_margin(
    X: Any,
    y: Any,
    *,
    caption: str = "For each direction of w, we widen a strip until each edge touches a class. "
    "The margin is half its width, and the hard-margin SVM takes the direction that makes it "
    "largest.",
) -> Figure:
    """The strip between the classes, as w turns through the hard-margin SVM's direction.

    Beside it is the geometric margin of the line midway between the classes, which is negative if
    no line with that direction separates them. The still picture shows the widest strip.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y)
    size, is_positive = np.abs(data.X).max() or 1, data.y == 1
    tie = ROUNDING * size
    negatives, positives = _hull(data.X[~is_positive]), _hull(data.X[is_positive])
    differences = _hull((positives[:, None] - negatives).reshape(-1, 2))
    best = _best_angle(differences, tie)
    separable = _along(differences, [best]).min() > tie
    turns = _turns(differences, best) if separable else FULL_CIRCLE
    angles = best + turns

    heights = _along(data.X, angles)
    low, high = heights[:, ~is_positive].max(axis=1), heights[:, is_positive].min(axis=1)
    gaps = np.where(abs(high - low) > tie, high - low, 0)
    touching = abs(heights - np.where(is_positive, high[:, None], low[:, None])) <= tie
    # In units of the data's size, so that the plane's allowance for ties is a relative one.
    thetas = np.column_stack([np.cos(angles), np.sin(angles), -(low + high) / 2]) / size

    plane = Plane(data.X, data.names)
    plane.sides(map(plane.where, thetas))
    bands = list(map(plane.band, thetas, abs(gaps) / 2 / size, strict=True))
    plane.strips(np.where(gaps > 0, bands, "").tolist())
    plane.add(np.where(gaps < 0, bands, "").tolist(), pen(RED, 3, "3 6"), "overlap")
    plane.samples(data, touching, "touched")

    degrees = np.degrees(angles)
    side = curves(degrees, {"": gaps / 2}, range(len(gaps)), ["angle of w (degrees)", "margin"])
    side.add(side.lines([[[degrees[0], 0], [degrees[-1], 0]]]), pen(GREY, 2, "10 8"))
    readouts = [_readout(angle, gap) for angle, gap in zip(degrees, gaps, strict=True)]
    still = int(np.flatnonzero(turns == 0)[0])
    if separable:
        readouts[still] += " This is the widest."
    else:
        caption += " These classes are not separable, so no direction has a positive margin."
    return Figure([plane, side], readouts, caption + data.scale_note(), still)


def _readout(degrees: float, gap: float) -> str:
    width, margin = number(gap, denoised=True), number(gap / 2, denoised=True)
    verdict = f"in a strip {width} wide" if gap > 0 else "so no such line separates the classes"
    return f"w at {number(degrees)}°: margin {margin}, {verdict}."


def _along(points: Array, angles: Any) -> Array:
    """Each point's component in each direction. No matrix product, whose last bits would vary."""
    return np.outer(np.cos(angles), points[:, 0]) + np.outer(np.sin(angles), points[:, 1])


def _hull(points: Array) -> Array:
    """The convex hull's corners, anticlockwise. Unlike Qhull, it takes a segment or one point."""
    ordered = np.unique(points, axis=0).tolist()
    corners = []
    for sweep in ordered, ordered[::-1]:
        chain: list[list[float]] = []
        for point in sweep:
            while len(chain) > 1 and not _turns_left(chain[-2], chain[-1], point):
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return np.array(corners or ordered)


def _turns_left(a: list[float], b: list[float], c: list[float]) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])


def _best_angle(differences: Array, tie: float) -> float:
    """The direction of the greatest gap, from the hull of all positive minus negative samples.

    The gap is the least component of a corner. So it peaks towards a corner, or square to an edge.
    """
    edges = np.roll(differences, -1, axis=0) - differences
    candidates = np.vstack([differences, edges[:, ::-1] * [-1, 1]])
    angles = np.arctan2(candidates[:, 1], candidates[:, 0])
    # Cut the circle off the axis, where rounding would choose between 180° and −180°.
    angles = np.sort(np.where(angles < ROUNDING - np.pi, angles + 2 * np.pi, angles))
    gaps = _along(differences, angles).min(axis=1)
    return float(angles[np.argmax(gaps >= gaps.max() - tie)])


def _turns(differences: Array, best: float) -> Array:
    """Equal steps from the best angle, 0 among them, that cover every direction that separates."""
    forward, sideways = _along(differences, [best, best + np.pi / 2])
    bearings = np.arctan2(sideways, forward)
    # A direction separates if it is within a right angle of every difference.
    first, last = bearings.max() - np.pi / 2, bearings.min() + np.pi / 2
    step = (last - first) / STEPS
    before = int(np.floor(-first / step + FLOOR_NUDGE))
    return step * np.arange(-before - STEPS_BEYOND, STEPS - before + STEPS_BEYOND + 1)
