"""The SVM, fitted again without each sample in turn."""

from typing import Any

import numpy as np

from glmlib import SVM
from glmlib.maths.arrays import Array
from glmlib.maths.margins import augment
from glmlib.teach.live.drawings import TIE, Plane, curves
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import Data, thin
from glmlib.teach.live.panel import pen
from glmlib.teach.live.refusal import CannotDraw, as_refusal
from glmlib.teach.plot import BLACK

TOL = 1e-10  # so tight that the fits of all processors round to the same pixels
NEGLIGIBLE_SCORE = 1e-8  # a weight that adds less to every score is only the solver's error
DECIMALS = 6  # margins that agree to so many are equal, as those of the free support vectors are


def leave_one_out(
    X: Any,
    y: Any,
    C: float = 1.0,
    *,
    caption: str = "The linear SVM is fitted again without the ringed sample, and then tested on "
    "it. The samples are taken in order of their functional margin in the fit to all.",
) -> Figure:
    """The linear SVM without each sample in turn, beside each sample's functional margin.

    Every sample is left out and counted, though at most 40 are shown.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels, each on at least two samples.
    C : float
        The weight of the hinge loss. ``np.inf`` is the hard margin, for separable classes.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y)
    if np.bincount(data.y).min() < 2:
        raise CannotDraw("Each class needs at least two samples, so that one can be left out.")
    N, rows = len(data.y), augment(data.X)
    whole = _fit(data, np.arange(N), C)
    seen = np.round(data.signs * (rows @ whole), DECIMALS)
    order = np.argsort(seen, kind="stable")
    thetas = np.array([_fit(data, np.delete(np.arange(N), i), C) for i in order])
    scores = np.sum(rows[order] * thetas, axis=1)
    wrong = (scores > -TIE) != (data.signs[order] > 0)  # sign(0) is +1
    unseen, errors = np.round(data.signs[order] * scores, DECIMALS), np.cumsum(wrong)

    shown, plane = thin(N), Plane(data.X, data.names)
    plane.sides(plane.where(theta + [0, 0, TIE]) for theta in thetas[shown])
    plane.add(plane.where(whole + [0, 0, TIE]), pen(BLACK, 3, "3 7"), "fit to all")
    plane.samples(data, order[shown, None], "left out")
    series = {"fit to all": seen[order], "when left out": unseen}
    labels = ["samples, in order of margin", "functional margin"]
    side = curves(np.arange(1, N + 1), series, shown, labels)
    readouts = [
        f"Without sample {order[k] + 1}: its functional margin goes from {number(seen[order[k]])} "
        f"to {number(unseen[k])}, {'an error' if wrong[k] else 'correct'}. "
        f"Errors so far: {errors[k]} of {k + 1}."
        for k in shown
    ]
    still = int(np.argmin(unseen[shown]))
    return Figure([plane, side], readouts, caption + data.scale_note(), still)


def _fit(data: Data, kept: Array, C: float) -> Array:
    """(w, b) for these rows, with what is only rounding error set to 0."""
    with as_refusal():
        model = SVM(C=C, tol=TOL).fit(data.X[kept], data.y[kept])
    theta = np.append(model.coef_, model.intercept_)
    largest_scores = np.abs(theta * augment(np.abs(data.X)).max(axis=0))
    return np.where(largest_scores < NEGLIGIBLE_SCORE, 0, theta)
