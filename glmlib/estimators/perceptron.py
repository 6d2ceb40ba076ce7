"""The perceptron and its dual form."""

from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from glmlib.estimators.base import Classifier, all_or_nothing
from glmlib.estimators.inputs import encode_labels, training_data
from glmlib.estimators.kernel_model import KernelModel
from glmlib.fast.perceptron import Schedule, fit_dual, fit_primal
from glmlib.fast.svm.kernel_sums import KernelSum
from glmlib.maths.arrays import Array
from glmlib.maths.kernels import linear

MAX_GRAM_ROWS = 10_000  # a Gram matrix of 800 MB
SIGNS = np.array([-1.0, 1.0])  # for False and True; np.where is slow on labels in a random order


class Perceptron(Classifier):
    r"""The textbook perceptron, which moves its hyperplane at each mistake.

    The update is :math:`w \gets w + \eta y_i x_i` and :math:`b \gets b + \eta y_i`.
    It starts from zero and stops after an epoch with no mistake. The result depends on the order
    of the samples and the scale of the features. More than two classes are fitted one against the
    rest.

    Parameters
    ----------
    learning_rate
        η. It only rescales the result.
    max_epochs
        The most passes over the data. A fit that reaches it gives a ConvergenceWarning.
    shuffle
        Whether each epoch visits the samples in a new random order.
    random_state
        The seed of that order.
    verbose
        Whether to print each epoch's number of mistakes.

    Attributes
    ----------
    coef_
        w, with shape (1, D) for two classes and otherwise (classes, D).
    intercept_
        b, one for each row of ``coef_``.
    classes_
        The sorted labels.
    n_iter_
        The number of epochs, the last clean one included.
    n_updates_
        The number of mistakes.

    Examples
    --------
    >>> from glmlib import Perceptron
    >>> X = [[3, 3], [4, 3], [1, 1]]
    >>> model = Perceptron().fit(X, [1, 1, -1])
    >>> model.coef_, model.intercept_
    (array([[1., 1.]]), array([-3.]))
    >>> model.predict([[0, 2], [2, 2]])
    array([-1,  1])
    """

    def __init__(
        self,
        learning_rate: float = 1.0,
        max_epochs: int = 1000,
        shuffle: bool = False,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.shuffle = shuffle
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of X and their labels y."""
        X, y = training_data(self, X, y)
        self.classes_, signs = _one_against_rest(y)
        theta, self.n_iter_, self.n_updates_ = fit_primal(X, signs, _schedule(self))
        theta *= self.learning_rate
        self.coef_ = theta[:, :-1].copy()
        self.intercept_ = theta[:, -1].copy()
        return self


class DualPerceptron(KernelModel):
    r"""The perceptron in its dual form, which can use a kernel.

    The score of x is :math:`\sum_i \alpha_i y_i K(x_i, x) + b`.

    It holds the whole Gram matrix, so it refuses more than 10,000 samples.

    Parameters
    ----------
    kernel
        "linear", "poly", "rbf" (Gaussian), or a function of two sets of rows that returns the
        matrix of all their pairs. The default is linear, and refuses the three parameters below.
    gamma
        The factor in (gamma x·z + coef0) ** degree and exp(−gamma ‖x − z‖²), as in ``SVM``.
    degree
        The polynomial kernel's degree.
    coef0
        The polynomial kernel's constant.
    learning_rate
        η. It only rescales the result.
    max_epochs
        The most passes over the data. A fit that reaches it gives a ConvergenceWarning.
    shuffle
        Whether each epoch visits the samples in a new random order.
    random_state
        The seed of that order.
    verbose
        Whether to print each epoch's number of mistakes.

    Attributes
    ----------
    alpha_
        η times the number of mistakes on each sample; one row a class if there are more than two.
    support_
        The indices of the samples with α > 0, which are kept in ``support_vectors_``.
    dual_coef_
        α_i y_i for those samples, one row for each hyperplane.
    intercept_
        b, one for each hyperplane.
    classes_
        The sorted labels.
    n_iter_
        The number of epochs, the last clean one included.
    n_updates_
        The number of mistakes.

    Examples
    --------
    No line separates the classes of XOR, but a Gaussian kernel does.

    >>> from glmlib import DualPerceptron
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> model = DualPerceptron(kernel="rbf")
    >>> model.fit(X, [-1, 1, 1, -1]).predict(X)
    array([-1,  1,  1, -1])
    """

    def __init__(
        self,
        kernel: Any = None,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        learning_rate: float = 1.0,
        max_epochs: int = 1000,
        shuffle: bool = False,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.shuffle = shuffle
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of X and their labels y."""
        X, y = training_data(self, X, y)
        if len(y) > MAX_GRAM_ROWS:
            raise ValueError(
                f"DualPerceptron holds the whole Gram matrix and takes at most {MAX_GRAM_ROWS:,} "
                f"samples, not {len(y):,}. Use Perceptron, or SVM for a kernel."
            )
        self.classes_, signs = _one_against_rest(y)
        kernel = self._choose_kernel(X, np.ones(len(y)))
        counts, self.n_iter_, self.n_updates_ = fit_dual(kernel, X, signs, _schedule(self))
        alpha = self.learning_rate * counts
        self.alpha_ = alpha[0] if len(alpha) == 1 else alpha
        self.support_ = np.flatnonzero(counts.any(axis=0))
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = (alpha * signs)[:, self.support_]
        signed_counts = counts * signs
        self.intercept_ = self.learning_rate * signed_counts.sum(axis=1)
        if kernel is linear:
            self._weights = self.learning_rate * (signed_counts @ X)
        else:
            self._weights = None
            self._sums = KernelSum(kernel, self.support_vectors_, self.dual_coef_.T)
        return self


def _one_against_rest(y: Array) -> tuple[Array, Array]:
    """The classes, and the (K, N) labels ±1 for K hyperplanes. Two classes need only one."""
    classes, labels = encode_labels(y)
    positives = np.arange(len(classes)) if len(classes) > 2 else np.array([1])
    is_positive = labels == positives[:, None]
    return classes, SIGNS.take(is_positive)


def _schedule(model: Any) -> Schedule:
    rng = check_random_state(model.random_state) if model.shuffle else None
    return Schedule(model.max_epochs, rng, model.verbose)
