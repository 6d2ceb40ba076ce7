"""Fitted models, as one setting varies."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import logit

from glmlib import SVM, LogisticRegression, path
from glmlib.maths.arrays import Array
from glmlib.maths.margins import augment
from glmlib.teach.live.drawings import Plane, curves
from glmlib.teach.live.figure import Figure, number
from glmlib.teach.live.inputs import Data, one_positive, positive
from glmlib.teach.live.panel import pen
from glmlib.teach.plot import BLACK

TOL = 1e-10  # so tight that the fits of all processors round to the same pixels
NEGLIGIBLE_SCORE = 1e-8  # a weight that adds less to every score is only the solver's error
MARGIN_SLACK = 1e-6  # a point on an edge or the boundary counts, whichever way its score rounds

# Settings are exact and _thetas clears the weights' noise, so a tiny value here is a real one.
_number = partial(number, denoised=True)


def margin_against_C(
    X: Any,
    y: Any,
    Cs: Any = None,
    *,
    caption: str = "A larger C makes slack cost more, so the strip narrows and fewer points "
    "lie inside it or on its edges.",
) -> Figure:
    """The linear SVM's boundary, strip and support vectors as C varies.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    Cs : sequence of float, optional
        At most 40 finite values; by default 21 from 0.01 to 100, or over the range that has the
        same effect if the features' variances are far from 1.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y)
    least, greatest = data.variance_decades()  # features k times as large act as k² times the C
    Cs = positive("Cs", np.logspace(-2 - greatest, 2 - least, 21) if Cs is None else Cs)
    models = path(SVM(tol=TOL), data.X, data.y, Cs)
    thetas, plane = _thetas(data, models), Plane(data.X, data.names)
    plane.sides(map(plane.where, thetas))
    plane.strips(map(plane.band, thetas))
    _, _, counts = _support(plane, data, models)
    norms = np.linalg.norm(thetas[:, :2], axis=1)
    side = curves(Cs, {"": norms}, range(len(Cs)), ["C", "‖w‖ = 1 / margin"], log="x")
    readouts = [
        f"C = {_number(C)}: margin 1/‖w‖ = {_number(1 / norm) if norm else '∞'}; {text}."
        for C, norm, text in zip(Cs, norms, counts, strict=True)
    ]
    return Figure([plane, side], readouts, caption + data.scale_note(), len(Cs) // 2)


def kernel_width(
    X: Any,
    y: Any,
    sigmas: Any = None,
    C: float = 1.0,
    *,
    caption: str = "A narrow Gaussian kernel draws islands round single points; a wide one draws "
    "one smooth curve.",
) -> Figure:
    """The Gaussian SVM's boundary as the kernel's width σ varies.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    sigmas : sequence of float, optional
        At most 40 widths; by default 13, from 0.1 to 5 times the features' standard deviation.
    C : float
        The finite weight of the hinge loss.
    caption : str
        Plain text to stand below the figure.
    """
    data, C = Data(X, y), one_positive("C", C)
    spread = np.sqrt(data.X.var(axis=0).mean()) or 1
    sigmas = positive("sigmas", spread * np.geomspace(0.1, 5, 13) if sigmas is None else sigmas)
    models = [SVM(C, "rbf", gamma=1 / (2 * s**2), tol=TOL).fit(data.X, data.y) for s in sigmas]
    plane = Plane(data.X, data.names)
    grid = plane.grid(70).reshape(-1, 2)
    plane.sides(plane.between(m.decision_function(grid).reshape(70, 70), 0) for m in models)
    support, wrong, counts = _support(plane, data, models)
    series = {"support vectors": support, "misclassified": wrong}
    side = curves(sigmas, series, range(len(sigmas)), ["kernel width σ", "samples"], log="x")
    readouts = [f"σ = {_number(s)}: {text}." for s, text in zip(sigmas, counts, strict=True)]
    return Figure([plane, side], readouts, caption + data.scale_note(), len(sigmas) // 2)


def penalty_path(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    caption: str = "A larger penalty λ shrinks the weights, so the probability changes more "
    "slowly across the boundary.",
) -> Figure:
    """Logistic regression's boundary and probability contours, beside its weights against λ.

    Parameters
    ----------
    X : array or DataFrame of shape (N, 2)
        At most 500 samples.
    y : array of shape (N,)
        Two distinct labels.
    lams : sequence of float, optional
        At most 40 values of λ in the mean loss plus (λ/2)‖w‖²; by default 26 from 0.0001 to 10,
        or over the range that has the same effect if the features' variances are far from 1.
    caption : str
        Plain text to stand below the figure.
    """
    data = Data(X, y)
    least, greatest = data.variance_decades()  # features k times as large act as λ / k²
    lams = positive("lams", np.logspace(least - 4, greatest + 1, 26) if lams is None else lams)
    Cs = 1 / (lams * len(data.y))
    thetas = _thetas(data, path(LogisticRegression(tol=TOL), data.X, data.y, Cs))
    plane = Plane(data.X, data.names)
    plane.sides(map(plane.where, thetas))
    plane.strips((plane.band(theta, logit(0.75)) for theta in thetas), "p = 0.25, 0.75")
    outer = [plane.band(theta, logit(0.9)) for theta in thetas]
    plane.add(outer, pen(BLACK, 2, "3 6"), "p = 0.1, 0.9")
    plane.samples(data)
    series = {f"w{'₁₂'[d]}, of {data.names[d]}": thetas[:, d] for d in (0, 1)}
    side = curves(lams, series, range(len(lams)), ["penalty λ", "weight"], log="x")
    readouts = [
        f"λ = {_number(lam)} (C = {_number(C)}): w = {_number(theta[:2])}, b = {_number(theta[2])}."
        for lam, C, theta in zip(lams, Cs, thetas, strict=True)
    ]
    return Figure([plane, side], readouts, caption + data.scale_note(), len(lams) // 2)


def _thetas(data: Data, models: list[Any]) -> Array:
    """Each model's (w, b), with what is only rounding error set to 0."""
    thetas = np.array([np.append(model.coef_, model.intercept_) for model in models])
    largest_scores = np.abs(thetas * augment(np.abs(data.X)).max(axis=0))
    return np.where(largest_scores < NEGLIGIBLE_SCORE, 0, thetas)


def _support(plane: Plane, data: Data, models: list[Any]) -> tuple[Array, Array, list[str]]:
    """Draw the samples and ring the support vectors; count them, and the mistakes."""
    margins = np.array([data.signs * model.decision_function(data.X) for model in models])
    # Not support_: where α is not unique, that depends on the solver's path.
    support, wrong = margins < 1 + MARGIN_SLACK, (margins < MARGIN_SLACK).sum(axis=1)
    plane.samples(data, support, "support vector")
    counts = support.sum(axis=1)
    texts = [f"{n} support vectors, {m} misclassified" for n, m in zip(counts, wrong, strict=True)]
    return counts, wrong, texts
