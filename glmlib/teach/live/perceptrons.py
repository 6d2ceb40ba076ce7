"""The perceptron's updates, in the primal and the dual form.

A figure may need thousands of epochs, so the compiled sweeps find the mistakes. The line after any
update follows from the mistakes up to it.
"""

from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from glmlib.algorithms.perceptron import epochs
from glmlib.fast.linalg.rows import as_rows
from glmlib.fast.perceptron import Visit, dual_sweep, sweep
from glmlib.maths.arrays import Array
from glmlib.maths.duality import weights
from glmlib.maths.margins import augment, functional_margins
from glmlib.teach.live.drawings import FEW, RING, Plane
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import MAX_STEPS, Data, one_positive, thin
from glmlib.teach.live.panel import WIDTH, Panel, pen
from glmlib.teach.live.refusal import CannotDraw
from glmlib.teach.plot import COLOURS

HEADROOM = 1.06  # for the ring on the tallest bar
BAR_SHARE = 0.6  # of the width that each sample has
MIN_BAR_WIDTH = 2  # so that the bars of 500 samples can be seen
ZOOM_FOR_FEW = 2.1  # the line strays far from a few samples, so they need more room round them


class Frame(NamedTuple):
    """The line after t updates. ``updated`` lists the last one's sample, or nothing at t = 0."""

    t: int
    updated: list[int]
    w: Array
    b: float


def perceptron(
    X: Any,
    y: Any,
    *,
    learning_rate: float = 1.0,
    order: Any = None,
    caption: str = "The perceptron, update by update. The ringed point was misclassified, and "
    "the line is the result of the update on it.",
) -> Figure:
    """The perceptron's line after each update from zero, for at most 10,000 updates.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    learning_rate : float
        The step size η.
    order : sequence of int, optional
        The rows that each epoch visits; by default 0, 1, ….
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y)
    eta = one_positive("learning_rate", learning_rate)
    rows = np.arange(len(data.y))
    if order is not None:
        if not np.isin(order, rows).all():
            raise CannotDraw(f"order must list rows from 0 to {len(data.y) - 1}.")
        rows = rows[list(order)]
    signs = data.signs.astype(float)
    mistakes = _mistakes(partial(sweep, as_rows(data.X), signs, np.zeros(3)), rows)

    steps = signs[mistakes, None] * augment(data.X)[mistakes]
    thetas = eta * np.cumsum(np.vstack([np.zeros(3), steps]), axis=0)
    frames = [
        Frame(t, mistakes[:t][-1:].tolist(), thetas[t, :-1], thetas[t, -1])
        for t in thin(len(mistakes) + 1)
    ]
    return Figure([_plane(data, frames)], _readouts(data, frames), caption + _note(data, mistakes))


def dual_perceptron(
    X: Any,
    y: Any,
    *,
    learning_rate: float = 1.0,
    caption: str = "The dual perceptron. Each mistake raises one multiplier α, and the "
    "multipliers determine the line.",
) -> Figure:
    """The multipliers α beside the line that they give, for at most 10,000 updates.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    learning_rate : float
        The step size η.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y)
    eta = one_positive("learning_rate", learning_rate)
    N = len(data.y)
    signs = data.signs.astype(float)
    visit = partial(dual_sweep, as_rows(data.gram()), signs, np.zeros(N), np.zeros(N))
    mistakes = _mistakes(visit, np.arange(N))

    frames = []
    alphas = []
    for t in thin(len(mistakes) + 1):
        counts = np.bincount(mistakes[:t], minlength=N).astype(float)
        alpha = eta * counts
        w = weights(data.X, signs, alpha)
        b = eta * float(counts @ signs)
        frames.append(Frame(t, mistakes[:t][-1:].tolist(), w, b))
        alphas.append(alpha)

    readouts = _readouts(data, frames)
    if N <= FEW:
        readouts = [f"{text} α = {number(a)}." for text, a in zip(readouts, alphas, strict=True)]
    panels = [_plane(data, frames), _bars(data, frames, alphas)]
    return Figure(panels, readouts, caption + _note(data, mistakes))


def _mistakes(visit: Visit, order: Array) -> Array:
    """The sample of each update, for at most ``MAX_STEPS`` updates."""
    # Every epoch but the last has a mistake, so the limit on epochs is never reached.
    run = chain.from_iterable(epochs(visit, order, MAX_STEPS + 1))
    return np.fromiter(islice(run, MAX_STEPS), dtype=int)


def _plane(data: Data, frames: list[Frame]) -> Plane:
    """The samples and the line, with a ring on the sample of the last update."""
    plane = Plane(data.X, data.names, zoom=ZOOM_FOR_FEW if len(data.y) <= FEW else 1)
    plane.sides(plane.where(np.append(frame.w, frame.b)) for frame in frames)
    plane.samples(data, (frame.updated for frame in frames), "updated on")
    return plane


def _bars(data: Data, frames: list[Frame], alphas: list[Array]) -> Panel:
    """A bar for each multiplier, with a ring on the one that was just raised."""
    N = len(data.y)
    bars = Panel([0, N + 1], [0, HEADROOM * alphas[-1].max()], ["sample i", "multiplier α"])
    bars.ticks[0] = {i: text for i, text in bars.ticks[0].items() if 1 <= i <= N}
    bars.add(bars.lines([[(0, 0), (N + 1, 0)]]), pen(width=1.5))
    width = max(MIN_BAR_WIDTH, BAR_SHARE * WIDTH / (N + 2))
    for k in (0, 1):
        rows = np.flatnonzero(data.y == k)
        lines = [bars.lines([(i + 1, 0), (i + 1, a[i])] for i in rows if a[i]) for a in alphas]
        bars.add(lines, pen(COLOURS[k], width))
    rings = [""]  # the first frame is the start
    for frame, alpha in zip(frames[1:], alphas[1:], strict=True):
        (i,) = frame.updated
        rings.append(bars.marks((i + 1, alpha[i])))
    bars.add(rings, pen(width=3), "just raised", RING)
    return bars


def _readouts(data: Data, frames: list[Frame]) -> list[str]:
    """A line of text for each frame."""
    readouts = []
    for t, updated, w, b in frames:
        wrong = np.sum(functional_margins(data.X, data.signs, w, b) <= 0)
        event = f"Update {t}, on sample {updated[0] + 1}" if updated else "Start"
        text = f"{event}: w = {number(w)}, b = {number(b)}; {wrong} misclassified."
        if wrong and t == MAX_STEPS:
            reason = "separable, but need more updates" if data.separable() else "not separable"
            text += f" Stopped: the classes are {reason}."
        readouts.append(text)
    return readouts


def _note(data: Data, mistakes: Array) -> str:
    """Advice for the caption, if the run was cut short on features that are badly scaled."""
    if len(mistakes) < MAX_STEPS or not data.badly_scaled():
        return ""
    return (
        " On features with these means and scales, the perceptron is very slow and its line "
        "often leaves the picture: standardise them."
    )
