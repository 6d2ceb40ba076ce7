"""SciPy and scikit-learn have no build for the page, and glmlib's textbook code takes four names
from them. These stand in for the four, on small dense arrays."""

import sys
from importlib.util import find_spec
from types import ModuleType

import numpy as np


def _expit(s: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -s))


def _cdist(X: np.ndarray, Z: np.ndarray, metric: str) -> np.ndarray:
    if metric != "sqeuclidean":
        raise NotImplementedError(metric)
    differences = X.T[:, :, None] - Z.T[:, None, :]
    return np.sum(differences**2, axis=0)


STAND_INS: dict[str, dict[str, object]] = {
    "scipy": {},
    "scipy.sparse": {"issparse": lambda _: False},
    "scipy.special": {"expit": _expit},
    "scipy.spatial.distance": {"cdist": _cdist},
    "sklearn.exceptions": {"ConvergenceWarning": type("ConvergenceWarning", (UserWarning,), {})},
}


def install() -> None:
    if find_spec("scipy"):
        return
    for name, contents in STAND_INS.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(contents)
