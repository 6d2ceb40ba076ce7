"""Generalised linear models (Nelder and Wedderburn, 1972), which fast/smooth/fit.py solves."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from glmlib.estimators.base import Refit, all_or_nothing, harmless_underflow
from glmlib.estimators.inputs import (
    require_unmasked,
    row_offsets,
    row_weights,
    take_rows,
    training_data,
)
from glmlib.estimators.likelihood import LikelihoodModel
from glmlib.estimators.statistics import deviance, is_proportion, pearson_statistic
from glmlib.estimators.weights import UNDECIDED, is_whole, weight_meaning
from glmlib.fast.linalg.progress import Progress
from glmlib.fast.smooth.families import Binomial, Family, Gaussian, Poisson
from glmlib.fast.smooth.fit import LinearFit, LinearSolver, Settings
from glmlib.maths.arrays import Array

FAMILIES: dict[str, Any] = {"gaussian": Gaussian, "binomial": Binomial, "poisson": Poisson}
NULL_TOL = 1e-10  # for the intercept alone, which a score is measured against
MAX_POISSON_OFFSET = 300  # beyond this, a squared mean overflows


class GLM(RegressorMixin, LikelihoodModel):
    r"""A generalised linear model, fitted by maximum likelihood.

    The mean of y is a function of the score :math:`s = w \cdot x + b`. It is :math:`s` for the
    Gaussian family, :math:`1 / (1 + e^{-s})` for the binomial and :math:`e^s` for the Poisson.

    ``objective_``, ``gap_`` and ``n_iter_`` are as in ``LogisticRegression``. The Gaussian and
    Poisson losses are half of each sample's deviance.

    Parameters
    ----------
    family
        "gaussian" (any y, identity link), "binomial" (y from 0 to 1, logit link; weight a
        proportion by its number of trials) or "poisson" (y ≥ 0, log link).
    C
        A finite C minimises :math:`\frac{1}{2} \|w\|^2 + C \sum_i \ell_i`, where :math:`\ell_i` is
        the loss of row i. The default is no penalty, as a coefficient table needs; the fit then
        raises a ValueError if no finite estimate exists.
    tol
        The largest relative distance from the optimal objective to accept.
    max_iter
        The most Newton steps. Reaching it gives a ConvergenceWarning.
    verbose
        Whether to print each step.
    l1_ratio
        The share of the penalty that is L1, from 0 to 1. Above 0, weights can be exactly 0.
    fit_intercept
        Whether the model has b. If not, ``intercept_`` is 0.
    weight_kind
        What ``sample_weight`` means: "counts", "precisions" or "survey" weights, as in
        ``LogisticRegression``.

    Attributes
    ----------
    coef_
        w, with shape (D,).
    intercept_
        b, a number.
    deviance_
        Twice what a perfect fit would add to ``log_likelihood_``; for the Gaussian family, the
        weighted sum of the squared residuals.

    Examples
    --------
    The mean count triples from x = 0 to x = 1, so the weight is ln 3.

    >>> from glmlib import GLM
    >>> X, y = [[0], [0], [1], [1]], [1, 3, 5, 7]
    >>> model = GLM(family="poisson").fit(X, y)
    >>> model.coef_.round(3)
    array([1.099])
    >>> model.predict([[0], [1]]).round(3)
    array([2., 6.])
    """

    def __init__(
        self,
        family: str = "gaussian",
        C: float = np.inf,
        tol: float = 1e-6,
        max_iter: int = 300,
        verbose: bool = False,
        l1_ratio: float = 0.0,
        fit_intercept: bool = True,
        weight_kind: str | None = None,
    ) -> None:
        self.family = family
        self.C = C
        self.tol = tol
        self.max_iter = max_iter
        self.verbose = verbose
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.weight_kind = weight_kind

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.family != "gaussian"
        return tags

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None) -> Self:
        """Learn from the rows of X and the responses y.

        A weight multiplies a row's loss. An offset is added to a row's score: for counts over
        unequal times, it is the logarithm of the time.
        """
        refit = self._prepare(X, y, sample_weight, offset)
        refit()
        return self

    def _prepare(self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None) -> Refit:
        X, y = training_data(self, X, y, y_numeric=True)
        if self.l1_ratio and np.isinf(self.C):
            raise ValueError("l1_ratio needs a penalty, and GLM has none by default: set C.")
        self._family = FAMILIES[self.family]
        self._has_offset = offset is not None
        rows, family = self._responses(y, sample_weight, offset)
        if self.fit_intercept and _is_at_a_limit(family):
            raise ValueError(f"Every y is {family.y[0]:g}, so no finite intercept exists.")
        kind = self.weight_kind
        has_proportions = isinstance(family, Binomial) and is_proportion(family.y).any()
        if kind is None and has_proportions and is_whole(family.weights):
            kind = "precisions"  # a proportion is one sample, and its trials are its precision
        meaning = weight_meaning(family.weights, kind)
        solver = self._solver(take_rows(X, rows), family, meaning)

        def refit() -> None:
            found = self._fit(solver)
            self.coef_ = found.theta[:-1]
            self.intercept_ = float(found.theta[-1])
            self._record_dispersion(family, found, meaning.counts.sum() - found.rank)

        return refit

    def _record_dispersion(self, family: Family, found: LinearFit, freedom: float) -> None:
        """Only a Gaussian's errors use an estimate of it. The other tables just report one."""
        self._dispersion = 1.0
        self._degrees_of_freedom = np.inf
        self._table_note = ""
        if isinstance(family, Gaussian):
            self._dispersion = self.deviance_ / freedom if freedom > 0 else np.nan
            self._degrees_of_freedom = freedom
        elif found.variances and freedom > 0:
            dispersion = pearson_statistic(family, found.certificate.scores) / freedom
            self._table_note = f"; Pearson dispersion {dispersion:.2f}"

    @property
    def dispersion_(self) -> float:
        """For the Gaussian family, the variance of the noise in a row of weight 1; or else 1."""
        self._require_fitted()
        if self._is_gaussian and self._is_undecided:
            raise AttributeError(UNDECIDED.format(what="dispersion_"))
        return self._dispersion

    @harmless_underflow
    def predict(self, X: Any, offset: Any = None) -> Array:
        """The modelled mean of y for each row.

        A model that was fitted with an offset needs one here. ``offset=0`` gives a Poisson rate.
        """
        scores = self._linear_scores(self._checked(X))
        self._require_offset(offset, "predict")
        return self._family.formula.mean(scores + row_offsets(offset, len(scores)))

    @harmless_underflow
    def score(self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None) -> float:
        """The share of the deviance that the model explains, against an intercept alone.

        For the Gaussian family this is R². A model that was fitted with an offset needs one here.
        """
        scores = self._linear_scores(self._checked(X))
        self._require_offset(offset, "score")
        require_unmasked("y", y)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=float, input_name="y"))
        check_consistent_length(scores, y)
        rows, family = self._responses(y, sample_weight, offset)
        residual = deviance(family, family.loss(scores[rows] + family.offset))
        null = _null_deviance(family, self.max_iter)
        if null == 0:  # there is nothing to explain: scikit-learn's rule for R²
            return 1.0 if residual == 0 else 0.0
        return 1 - residual / null

    def _require_offset(self, offset: Any, method: str) -> None:
        if self._has_offset and offset is None:
            raise ValueError(
                f"This model was fitted with an offset, so {method} needs one too. Pass each "
                "row's own, or offset=0 for one unit of exposure."
            )

    def _responses(self, y: Array, sample_weight: Any, offset: Any) -> tuple[Array, Family]:
        """The rows of positive weight, and their losses."""
        weights = row_weights(sample_weight, len(y))
        offsets = row_offsets(offset, len(y))
        rows = np.flatnonzero(weights > 0)
        if offset is not None:
            offsets = offsets[rows]
        family = self._family(y[rows].astype(float), weights[rows], offsets)
        low, high = family.limits
        if not low <= family.y.min() <= family.y.max() <= high:
            raise ValueError(f"The {self.family} family needs every y between {low} and {high}.")
        if isinstance(family, Poisson) and np.abs(offsets).max() > MAX_POISSON_OFFSET:
            raise ValueError("A Poisson offset is the logarithm of an exposure: take np.log of it.")
        return rows, family


def _is_at_a_limit(family: Family) -> bool:
    """Whether every y is at the same limit of the mean, so that the best intercept is infinite."""
    low, high = family.limits
    return bool(family.y.max() == low or family.y.min() == high)


def _null_deviance(family: Family, max_iter: int) -> float:
    """The deviance of the best intercept alone. With an offset, that takes a fit."""
    is_constant = np.ptp(family.y) == 0 and np.ptp(family.offset) == 0
    if is_constant or _is_at_a_limit(family):
        return 0.0
    N = len(family.y)
    settings = Settings(C=np.inf, l1_ratio=0.0, intercept=True, tol=NULL_TOL)
    solver = LinearSolver(np.zeros((N, 1)), family, np.ones(N), settings)
    return deviance(family, solver.fit(np.inf, Progress(max_iter)).certificate.loss)
