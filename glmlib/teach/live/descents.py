"""Gradient descent on the logistic and the softmax loss."""

from itertools import islice, pairwise
from typing import Any

import numpy as np
from scipy.special import logit

from glmlib.algorithms.descent import gradient_descent
from glmlib.algorithms.newton import newton
from glmlib.maths.arrays import Array
from glmlib.maths.losses import LogisticLoss, Penalised
from glmlib.maths.margins import augment, functional_margins
from glmlib.maths.softmax import SoftmaxLoss
from glmlib.teach.live.drawings import CURVES, DASHES, RING, STAMPS, Plane, curves, solid, tint
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import Data, check_run, one_positive, shape_of, thin
from glmlib.teach.live.panel import pen
from glmlib.teach.live.refusal import CannotDraw
from glmlib.teach.plot import COLOURS

LEAST_EXCESS = 1e-9  # the logarithmic axis stops here, before rounding error shows
SCORE_DECIMALS = 9  # scores that agree to so many are tied, and the first class wins
DIVERGED = 1e50  # far beyond any useful weight, and far short of overflow
ROUNDING_ERROR = 1e-14  # symmetric data leaves only this much in a weight that should be 0

SEPARABLE = (
    "On separable classes the loss has no minimum. The boundary settles, but the weights keep "
    "growing and the region of doubt gets narrower."
)
TOUCHING = (
    "A line separates these classes, except for samples that lie on it. So the loss has no "
    "minimum, and the weights keep growing."
)
OVERLAPPING = (
    "These classes overlap, so the loss has a minimum, at finite weights. On separable classes "
    "the weights would grow for ever."
)
STANDARDISED = (
    " The descent ran on standardised features, because it is very slow on these as given. The "
    "weights belong to the standardised features, and the axes keep the original units."
)
SLOW = " Gradient descent is very slow on features with these means and scales: standardise them."


def descent_against_newton(
    X: Any,
    y: Any,
    *,
    start: Any = (0, 0),
    learning_rate: float | None = None,
    steps: int = 39,
    lam: float = 0.0,
    caption: str = "Gradient descent crosses each contour of the loss at a right angle. Newton's "
    "method allows for the curvature, and arrives in a few steps. A curve that lies flat at 10⁻⁹ "
    "has only reached the end of the scale.",
) -> Figure:
    """Both methods' paths on the contours of a logistic loss with two parameters.

    Beside them is the loss above its minimum, down to 10⁻⁹.

    Parameters
    ----------
    X : array or DataFrame of shape (N,), (N, 1) or (N, 2)
        At most 500 samples. One feature gives θ = (w, b); two give θ = (w₁, w₂), with no intercept.
    y : array of shape (N,)
        Two distinct labels.
    start : pair of float
        The first θ.
    learning_rate : float, optional
        The step size η of gradient descent; by default one at which the loss cannot rise.
    steps : int
        The number of steps of gradient descent, at most 10,000.
    lam : float
        The λ of a penalty (λ/2)‖w‖². Separable classes need one.
    caption : str
        Plain text to stand below the figure.
    """
    if len(shape_of("X", X)) == 1:
        X = np.reshape(np.asarray(X), (-1, 1))
    data = Data(X, y, widths=(1, 2))
    check_run(steps, lam)
    if np.shape(start) != (2,) or not np.isfinite(start).all():
        raise CannotDraw("start must be two finite numbers.")
    one = data.X.shape[1] == 1
    A = augment(data.X) if one else data.X
    loss = Penalised(LogisticLoss(A, data.y), lam * np.array([1, not one]))
    *_, best = islice(newton(loss, np.zeros(2)), 50)
    if lam == 0 and np.all(functional_margins(A, data.signs, best, 0) > 0):
        raise CannotDraw("The classes are separable, so the loss has no minimum: give lam > 0.")
    slow = _descend(loss, start, learning_rate, steps, _curvature(A) / 4 + lam)
    fast = np.array(list(islice(newton(loss, start), min(steps + 1, 50))))
    paths = {"gradient descent": slow, "Newton": fast[np.minimum(range(steps + 1), len(fast) - 1)]}
    J = {name: np.array([loss.value(theta) for theta in path]) for name, path in paths.items()}
    least, at = loss.value(best), thin(steps + 1)

    view = np.vstack([slow, fast, best])
    reach = max(np.ptp(view, axis=0).max(), 0.1) / 4
    names = ["w", "b"] if one else ["w₁", "w₂"]
    # Only equal scales show the right angles.
    plane = Plane(np.vstack([view, best - reach, best + reach]), names, equal=True)
    heights = np.apply_along_axis(loss.value, -1, plane.grid(50)) - least
    for k, level in enumerate(heights.max() * 0.7 * 0.5 ** np.arange(10)):
        shade = tint(COLOURS[0], 0.03 * (k + 1))
        plane.add(plane.between(heights, -1, level), pen("#9db4c4", 1.2, fill=shade))
    plane.add(plane.marks(best), pen(width=2), "minimum", RING)
    for k, (name, path) in enumerate(paths.items()):
        legs = [plane.lines([path[a : b + 1]]) for a, b in pairwise([0, *at])]
        plane.add(legs, pen(CURVES[k], 3, DASHES[k]), name, trail=True)
        dots = [plane.marks(path[t]) for t in at]
        plane.add(dots, solid(CURVES[k]), stamp=STAMPS[k], trail=True)
    excess = {name: np.maximum(values - least, LEAST_EXCESS) for name, values in J.items()}
    labels = ["step t", "J − J* (scale ends at 10⁻⁹)"]
    side = curves(np.arange(steps + 1), excess, at, labels, log="y")
    readouts = [
        f"Step {t}. "
        + " ".join(f"By {n}, θ = {number(paths[n][t])}, J = {number(J[n][t])}." for n in J)
        for t in at
    ]
    note = SLOW * (data.badly_scaled() if one else bool(data.scale_note()))
    return Figure([plane, side], readouts, caption + note)


def separation(
    X: Any,
    y: Any,
    *,
    learning_rate: float | None = None,
    steps: int = 5000,
    caption: str | None = None,
) -> Figure:
    """Logistic regression with no penalty: the weights run off if the classes are separable.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    learning_rate : float, optional
        The step size η of gradient descent; by default one at which the loss cannot rise.
        If you give none, features that are far from mean 0 and spread 1 are standardised.
    steps : int
        The number of steps of gradient descent, at most 10,000.
    caption : str, optional
        Plain text to stand below the figure; by default it says whether the classes are separable.
    """
    data = Data(X, y)
    check_run(steps)
    if caption is None:
        caption = SEPARABLE if data.separable() else OVERLAPPING if data.overlapping() else TOUCHING
    A, to_given_units, note = _design(data, learning_rate)
    loss, t = LogisticLoss(A, data.y), thin(steps) + 1
    thetas = _descend(loss, np.zeros(3), learning_rate, steps, _curvature(loss.X) / 4)[t]
    norms, plane = np.linalg.norm(thetas[:, :2], axis=1), Plane(data.X, data.names)
    drawn = thetas @ to_given_units
    plane.sides(map(plane.where, drawn))
    plane.strips((plane.band(theta, logit(0.9)) for theta in drawn), "p = 0.1, 0.9")
    plane.samples(data)
    side = curves(t, {"": norms}, range(len(t)), ["step t", "‖w‖"], log="x")
    readouts = [
        f"Step {step}: ‖w‖ = {number(norm)}, loss J = {number(loss.value(theta))}."
        for step, norm, theta in zip(t, norms, thetas, strict=True)
    ]
    return Figure([plane, side], readouts, caption + note)


def softmax_training(
    X: Any,
    y: Any,
    *,
    learning_rate: float | None = None,
    steps: int = 300,
    caption: str = "Softmax regression under gradient descent. Each class owns the region where "
    "its score is the highest.",
) -> Figure:
    """The classes' regions during gradient descent from zero, beside the cross-entropy.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        From two to six distinct labels.
    learning_rate : float, optional
        The step size η of gradient descent; by default one at which the loss cannot rise.
        If you give none, features that are far from mean 0 and spread 1 are standardised.
    steps : int
        The number of steps of gradient descent, at most 10,000.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y, max_classes=len(STAMPS))
    check_run(steps)
    A, to_given_units, note = _design(data, learning_rate)
    loss, t, K = SoftmaxLoss(A, data.y), thin(steps) + 1, len(data.classes)
    thetas = _descend(loss, np.zeros(3 * K), learning_rate, steps, _curvature(loss.X) / 2)[t]
    plane, J = Plane(data.X, data.names), [loss.value(theta) for theta in thetas]
    drawn = thetas.reshape(-1, K, 3) @ to_given_units
    for k in range(K):
        leads = (rows[k] - np.delete(rows, k, axis=0) for rows in drawn)
        plane.add([plane.where(*lead) for lead in leads], pen(width=2.5, fill=tint(COLOURS[k])))
    plane.samples(data)
    side = curves(t, {"": J}, range(len(t)), ["step t", "cross-entropy J"], log="x")
    scores = (loss.scores(theta).round(SCORE_DECIMALS) for theta in thetas)
    wrong = [np.sum(S.argmax(axis=1) != data.y) for S in scores]
    readouts = [
        f"Step {step}: cross-entropy J = {number(value)}; {count} misclassified."
        for step, value, count in zip(t, J, wrong, strict=True)
    ]
    return Figure([plane, side], readouts, caption + note)


def _design(data: Data, learning_rate: float | None) -> tuple[Array, Array, str]:
    """The augmented samples to descend on, the matrix that takes θ to X's units, and a note.

    With no penalty, standardising changes the path but not the best boundary. A learning rate
    that the caller chose is meant for the features as given.
    """
    badly_scaled = data.badly_scaled()
    if not badly_scaled or learning_rate is not None:
        return augment(data.X), np.eye(3), SLOW * badly_scaled
    to_given_units = np.diag(np.append(1 / data.std, 1))
    to_given_units[:2, 2] = -data.mean / data.std
    return augment(data.standardised()), to_given_units, STANDARDISED


def _curvature(A: Array) -> float:
    """The top eigenvalue of AᵀA/N. A quarter of it bounds the logistic Hessian; half, softmax's."""
    return float(np.linalg.norm(A, 2) ** 2 / len(A)) or 1.0


def _descend(loss: Any, start: Any, learning_rate: float | None, steps: int, bound: float) -> Array:
    """The start and exactly so many steps. bound is on the Hessian's eigenvalues."""
    eta = one_positive("learning_rate", 1 / bound if learning_rate is None else learning_rate)
    with np.errstate(all="ignore"):
        path = np.array(list(islice(gradient_descent(loss, start, eta, 0, steps), steps + 1)))
    if not np.all(np.abs(path) < DIVERGED):
        raise CannotDraw("Gradient descent diverged: lower the learning_rate.")
    return np.where(np.abs(path) < ROUNDING_ERROR, 0, path)
