"""The maximum-entropy classifier (Berger, Della Pietra and Della Pietra, 1996)."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils import assert_all_finite, column_or_1d

from glmlib.estimators.base import Refit, all_or_nothing
from glmlib.estimators.inputs import (
    check_parameters,
    require_present,
    require_unmasked,
    weighted_classes,
)
from glmlib.estimators.likelihood import DEFAULT_TOL
from glmlib.estimators.logistic import ProbabilisticClassifier
from glmlib.estimators.refusals import separation_message
from glmlib.fast.linalg.progress import Progress
from glmlib.fast.smooth.families import Multinomial
from glmlib.fast.smooth.fit import Settings
from glmlib.fast.smooth.maxent import MaxEntSolver
from glmlib.fast.smooth.maxent_textbook import fit_by_textbook
from glmlib.fast.smooth.separation import SeparationError
from glmlib.maths.arrays import Array, Matrix
from glmlib.maths.maxent import Features, feature_rows


class MaxEnt(ProbabilisticClassifier):
    r"""The maximum-entropy classifier, built from your own feature functions.

    The model is :math:`P(y | x) \propto \exp \sum_m w_m f_m(x, y)`. The fit minimises
    :math:`\frac{1}{2} \|w\|^2 - C \sum_i \ln P(y_i | x_i)`.

    X is a sequence of anything that the features understand: strings, dicts, rows of an array. A
    DataFrame's rows are passed as dicts. ``objective_``, ``gap_`` and ``n_iter_`` are as in
    ``LogisticRegression``.

    Parameters
    ----------
    features
        A list of functions f(x, y) that return numbers; or one function f(x, y) that returns a
        dict from names to numbers, in which zeros may be left out. Names that ``fit`` did not see
        are ignored in prediction.
    C
        The weight of the loss. ``np.inf`` removes the penalty, and raises a ValueError if no
        finite estimate exists.
    solver
        "fast" is the Newton solver of ``LogisticRegression``. "iis" and "bfgs" run the book's
        algorithms; IIS needs non-negative features, and above 500 features BFGS becomes L-BFGS.
        They are certified like any other fit, and Newton's method takes over if BFGS breaks down.
    fit_intercept
        Whether to add the unpenalised feature 1{y = k} for each class k.
    tol
        The largest relative distance from the optimal objective to accept.
    max_iter
        The most iterations. Reaching it gives a ConvergenceWarning.
    verbose
        Whether to print each step.

    Attributes
    ----------
    coef_
        w, with shape (M,).
    feature_names_
        The name of each weight: its key in the dict, or its position in the list.
    intercept_
        One number for each class; zeros without ``fit_intercept``.

    Examples
    --------
    Each pair of a word and a label is one feature.

    >>> from glmlib import MaxEnt
    >>> def features(text, label):
    ...     words = text.split()
    ...     return {(w, label): 1 for w in words}
    >>> X = ["win cash", "lunch today"]
    >>> y = ["spam", "ham"]
    >>> model = MaxEnt(features).fit(X, y)
    >>> model.predict(["cash prize"]).tolist()
    ['spam']
    """

    def __init__(
        self,
        features: Features,
        C: float = 1.0,
        solver: str = "fast",
        fit_intercept: bool = False,
        tol: float = 1e-6,
        max_iter: int = 10_000,
        verbose: bool = False,
    ) -> None:
        self.features = features
        self.C = C
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the inputs X and their labels y. A weight multiplies a sample's loss."""
        refit = self._prepare(X, y, sample_weight)
        refit()
        return self

    def _prepare(self, X: Any, y: Any, sample_weight: Any = None) -> Refit:
        check_parameters(self)
        require_present(None, y)
        X = _samples(X)
        y = column_or_1d(y, warn=True)
        if len(X) != len(y):
            raise ValueError(f"X has {len(X)} samples, but y has {len(y)}.")
        assert_all_finite(y, input_name="y")
        rows, self.classes_, labels, weights = weighted_classes(y, sample_weight, None)
        self._features = self.features
        self._columns: dict[Any, int] = {}
        F = self._evaluate([X[i] for i in rows], add=True)
        n_classes = len(self.classes_)
        self.feature_names_ = list(self._columns)
        if F.nnz == 0:
            raise ValueError("Every feature is 0 for every sample and class.")
        # A feature that is the same for every class cancels from P, so its weight is 0.
        first_class_rows = np.arange(F.shape[0]) // n_classes * n_classes
        used = np.unique((F != F[first_class_rows]).indices)
        if not len(used):
            raise ValueError(
                "No feature depends on y, so they all cancel from P(y | x). Write features of "
                "both, such as lambda x, y: x[0] * (y == 'a'), or put y in the dict's keys."
            )
        return partial(self._refit, F[:, used], used, Multinomial(labels, weights, n_classes))

    def _refit(self, F: Matrix, used: Array, family: Multinomial) -> None:
        """Fit at the present C. F holds the columns that are listed in ``used``."""
        M = len(used)
        tol = self.tol or DEFAULT_TOL
        progress = Progress(self.max_iter, self.verbose)
        solver = MaxEntSolver(F, family, Settings(self.C, 0.0, bool(self.fit_intercept), tol))
        try:
            if self.solver == "fast":
                found = solver.fit(progress)
            else:
                found = fit_by_textbook(solver, self.solver, progress)
        except SeparationError as error:
            names = [self.feature_names_[m] for m in used]
            message = separation_message(
                "The classes are", "feature", names, F, error.direction[:M], error.complete
            )
            raise ValueError(message) from None
        self.coef_ = np.zeros(len(self._columns))
        self.coef_[used] = found.theta[:M]
        self.intercept_ = found.theta[M:] if self.fit_intercept else np.zeros(family.n_classes)
        objective = found.objective
        if np.isfinite(self.C):  # the solvers divide the objective by C
            objective *= self.C
        self._record(objective, found.gap, progress.count, tol)

    def _evaluate(self, X: list[Any], add: bool) -> Matrix:
        F = feature_rows(self._features, X, self.classes_.tolist(), self._columns, add)
        if not np.isfinite(F.data).all():
            name = list(self._columns)[F.indices[np.argmin(np.isfinite(F.data))]]
            raise ValueError(f"Feature {name!r} gave NaN or infinity.")
        return F

    def _scores(self, X: Any) -> Array:
        self._require_fitted()
        F = self._evaluate(_samples(X), add=False)
        scores = (F @ self.coef_).reshape(-1, len(self.classes_)) + self.intercept_
        return np.diff(scores) if len(self.classes_) == 2 else scores


def _samples(X: Any) -> list[Any]:
    if isinstance(X, str | Mapping):
        raise ValueError("X must be a sequence of samples: put a single sample in a list.")
    require_unmasked("X", X)
    if hasattr(X, "to_dicts"):  # polars
        samples = X.to_dicts()
    elif hasattr(X, "columns"):  # pandas
        samples = X.to_dict("records")
    else:
        samples = list(X)
    if not samples:
        raise ValueError("X has no samples.")
    return samples
