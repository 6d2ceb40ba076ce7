"""The weights of logistic regression, as an L1 penalty sets them to 0 one by one."""

from numbers import Real
from typing import Any

import numpy as np

from glmlib import LogisticRegression, path
from glmlib.maths.arrays import Array
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import UNLIKE, Data, positive, shape_of
from glmlib.teach.live.panel import HEIGHT, Panel, pen
from glmlib.teach.live.refusal import CannotDraw
from glmlib.teach.live.sweeps import NEGLIGIBLE_SCORE, TOL
from glmlib.teach.plot import BLACK, COLOURS, GREY

MAX_FEATURES, MAX_BARS = 60, 14
DEFAULT_RANGE = np.geomspace(1.13, 0.0113, 25)  # times the λ above which every weight is 0
NO_SLOPE = 1e-9  # of the largest standard deviation: a smaller gradient is rounding error
HALF_BAR = 0.31  # of the distance between two bars


def l1_path(
    X: Any,
    y: Any,
    lams: Any = None,
    l1_ratio: float = 1.0,
    *,
    caption: str = "With a large penalty λ, every weight is 0. As λ falls, features enter the "
    "model.",
) -> Figure:
    """Logistic regression's weights against the λ of an L1 penalty, and as bars at each λ.

    The bars show the first 14 features to enter, in that order. Where columns repeat, an L1 penalty
    alone has several optima, and the figure shows one of them.

    Parameters
    ----------
    X : array or DataFrame of shape (N, D)
        At most 500 samples and 60 features.
    y : array of shape (N,)
        Two distinct labels.
    lams : sequence of float, optional
        At most 40 values of λ in the mean loss plus λ‖w‖₁, which are shown from the largest down;
        by default 25, falling 100-fold from just above the λ at which the first feature enters.
    l1_ratio : float
        The share of the penalty that is L1, above 0 and at most 1. The rest is ½‖w‖².
    caption : str
        Plain text to stand below the figure.
    """
    shape = shape_of("X", X)
    if len(shape) != 2 or not 1 <= shape[1] <= MAX_FEATURES:
        need = f"a row for each sample and 1 to {MAX_FEATURES} features"
        raise CannotDraw(f"X must have {need}, but its shape is {shape}.")
    if not (isinstance(l1_ratio, Real) and 0 < l1_ratio <= 1):
        raise CannotDraw(f"l1_ratio must be above 0 and at most 1, not {l1_ratio}.")
    data = Data(X, y, widths=shape[1:])
    default = DEFAULT_RANGE * _largest_slope(data) / l1_ratio
    lams = np.sort(positive("lams", default if lams is None else lams))[::-1]
    Cs = 1 / (lams * len(data.y))
    models = path(LogisticRegression(l1_ratio=l1_ratio, tol=TOL), data.X, data.y, Cs)
    W = np.array([model.coef_[0] for model in models])
    W[np.abs(W) * np.abs(data.X).max(axis=0) < NEGLIGIBLE_SCORE] = 0

    first_frames = np.where(W.any(axis=0), (W != 0).argmax(axis=0), len(lams))
    entered = np.argsort(first_frames, kind="stable")[: max(1, W.any(axis=0).sum())]
    names = _names(X, shape[1])
    readouts = [
        f"λ = {number(lam, denoised=True)} (C = {number(C, denoised=True)}): "
        f"the model uses {np.count_nonzero(w)} of {len(w)} features."
        for lam, C, w in zip(lams, Cs, W, strict=True)
    ]
    if len(entered) > MAX_BARS:
        caption += f" The bars show the first {MAX_BARS} features to enter."
    spreads = data.std[data.varies]
    if spreads.size and spreads.max() > UNLIKE * spreads.min():
        caption += " The penalty favours the features with a large spread: standardise them."
    shown = entered[:MAX_BARS]
    panels = [_curves(lams, W[:, entered]), _bars(W[:, shown], [names[d] for d in shown])]
    return Figure(panels, readouts, caption, len(lams) // 2)


def _largest_slope(data: Data) -> float:
    """The largest |∂J/∂w_d| at w = 0; or 1, if no feature ever enters."""
    slope = np.abs((data.y - data.y.mean()) @ (data.X - data.mean)).max() / len(data.y)
    return float(slope) if slope > NO_SLOPE * data.std[data.varies].max(initial=0) else 1.0


def _names(X: Any, D: int) -> list[str]:
    columns = list(getattr(X, "columns", range(D)))
    return [f"feature {d + 1}" for d in columns] if columns == [*range(D)] else [*map(str, columns)]


def _colour(rank: int) -> str:
    return COLOURS[rank % len(COLOURS)] if rank < MAX_BARS else GREY


def _curves(lams: Array, W: Array) -> Panel:
    """One curve for each column of W, and a cursor at each frame's λ."""
    panel = Panel(lams, np.append(W, 0), ["penalty λ, falling", "weight"], log="x")
    panel.reverse()
    for rank, weights in enumerate(W.T):
        dash = "none" if rank < len(COLOURS) else "10 6"  # the colours come round again
        panel.add(panel.lines([np.column_stack([lams, weights])]), pen(_colour(rank), 3.5, dash))
    panel.cursor(lams, pen(BLACK, 1.5))
    return panel


def _bars(W: Array, names: list[str]) -> Panel:
    """One named bar for each column of W, in the colour of its curve."""
    panel = Panel(np.append(W, 0), [0.5 - len(names), 0.5], ["weight", ""], names=names)
    for rank, weights in enumerate(W.T):
        top, bottom, colour = HALF_BAR - rank, -HALF_BAR - rank, _colour(rank)
        shapes = ([(0, top), (w, top), (w, bottom), (0, bottom)] if w else [] for w in weights)
        style = pen(colour, 2, fill=colour) if rank < len(COLOURS) else pen(colour, 3.5, "10 6")
        panel.add([panel.lines([shape], "z") for shape in shapes], style)
    panel.add(panel.marks([0, 0]).split()[0] + f" 0v{HEIGHT}", pen(BLACK, 1.5))
    return panel
