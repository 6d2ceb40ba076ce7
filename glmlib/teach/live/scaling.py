"""Improved iterative scaling."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from glmlib.algorithms.iis import iis
from glmlib.maths.maxent import Features, MaxEntLoss, feature_matrix
from glmlib.teach.live.drawings import curves
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import MAX_ROWS, check_run, encode, thin
from glmlib.teach.live.panel import Panel, pen
from glmlib.teach.live.refusal import CannotDraw, as_refusal
from glmlib.teach.plot import SKY

MAX_FEATURES, MAX_NAMES = 60, 18


def iterative_scaling(
    X: Any,
    y: Any,
    features: Features,
    *,
    steps: int = 39,
    lam: float = 0.0,
    caption: str = "Iterative scaling draws the model's expectation of each feature towards the "
    "empirical one, and the log-likelihood rises.",
) -> Figure:
    """The model's expectations during IIS, beside the mean log-likelihood.

    Parameters
    ----------
    X : sequence or DataFrame of N samples
        At most 500, of any type that the features accept.
    y : array of shape (N,)
        Two or more distinct labels.
    features : list of functions, or function
        As for MaxEnt: functions f(x, y), or one that returns a dict. At most 60, none negative.
    steps : int
        The most iterations to run, up to 10,000.
    lam : float
        The λ of a penalty (λ/2)‖w‖², with which the expectations stop short of each other.
    caption : str
        Plain text to stand below the figure.
    """
    classes, labels = encode(y, MAX_ROWS)
    check_run(steps, lam)
    samples = X.to_dict("records") if isinstance(X, pd.DataFrame) else list(X)
    if len(samples) != len(labels):
        raise CannotDraw(f"X has {len(samples)} samples, but y has {len(labels)} labels.")
    F, names = feature_matrix(features, samples, classes)
    if not 1 <= (M := len(names)) <= MAX_FEATURES:
        raise CannotDraw(f"This figure takes 1 to {MAX_FEATURES} features, not {M}.")
    if not np.isfinite(F.data).all():
        raise CannotDraw("A feature returned NaN or infinity.")
    loss = MaxEntLoss(F, labels)
    with as_refusal():
        path = list(islice(iis(loss, lam, max_iter=steps), steps + 1))
    t, target = thin(len(path)), loss.empirical_expectation()
    model = np.array([loss.expectation(loss.probabilities(path[step])) for step in t])
    L = [-loss.value(path[step]) for step in t]

    names = [str(name) if callable(features) else f"f{name + 1}" for name in names]
    names = [name if m % -(-M // MAX_NAMES) == 0 else "" for m, name in enumerate(names)]
    top, half = max(model.max(), target.max()), min(0.3, M / 22)
    bars = Panel([0, top], [0.5 - M, 0.5], ["expectation of the feature", ""], names=names)
    shapes = (
        [[(0, half - m), (e, half - m), (e, -half - m), (0, -half - m)] for m, e in enumerate(row)]
        for row in model
    )
    bars.add([bars.lines(shape, "z") for shape in shapes], pen("none", fill=SKY))
    bars.add("", pen(SKY, 16), "model")
    marks = [[(e, 1.4 * half - m), (e, -1.4 * half - m)] for m, e in enumerate(target)]
    bars.add(bars.lines(marks), pen(), "empirical", "m0-14v28")
    side = curves(t, {"": L}, range(len(t)), ["step t", "mean log-likelihood"])
    readouts = [
        f"Step {step}: mean log-likelihood {number(value)}; the expectations differ by at most "
        f"{number(np.abs(row - target).max())}."
        for step, value, row in zip(t, L, model, strict=True)
    ]
    return Figure([bars, side], readouts, caption)
