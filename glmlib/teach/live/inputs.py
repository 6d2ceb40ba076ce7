"""Checks on a figure's input, and the choice of its frames."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from glmlib.fast.linalg.programme import quasi_separating_direction, separating_direction
from glmlib.maths.arrays import Array, dense
from glmlib.maths.kernels import linear
from glmlib.maths.margins import augment
from glmlib.teach.live.refusal import CannotDraw

MAX_ROWS, MAX_FRAMES, MAX_STEPS = 500, 40, 10_000
LARGEST_VALUE = 1e12  # leaves room for squares and sums of the features
FLOOR_NUDGE = 0.0137  # a whole number that was computed a hair too low must not floor to one less
UNLIKE = 4.13  # a ratio of standard deviations beyond which one feature outweighs the other
ILL_CONDITIONED = 31.7  # beyond this condition number, a few hundred steps of descent are too few


class Data:
    """Checked samples: X, the classes, their indices y, and the names of the axes."""

    def __init__(self, X: Any, y: Any, max_classes: int = 2, widths: Any = (2,)) -> None:
        self.classes, self.y = encode(y, max_classes)
        self.signs = 2.0 * self.y - 1
        shape = shape_of("X", X)
        if len(shape) != 2 or shape[1] not in widths or shape[0] != len(self.y):
            need = f"{len(self.y)} rows, one for each label, and {' or '.join(map(str, widths))}"
            raise CannotDraw(f"X must have {need} features, but its shape is {shape}.")
        try:
            self.X = pd.DataFrame(dense(X)).to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise CannotDraw(f"X must hold numbers: {error}.") from None
        if not np.all(np.abs(self.X) < LARGEST_VALUE):
            raise CannotDraw("X must have no missing value or NaN, and nothing beyond ±1e12.")
        columns = getattr(X, "columns", [0, 1])
        self.names = (
            ["feature 1", "feature 2"] if list(columns) == [0, 1] else [str(c) for c in columns]
        )
        self.varies = np.ptp(self.X, axis=0) > 0
        self.mean = np.where(self.varies, self.X.mean(axis=0), self.X[0])
        self.std = np.where(self.varies, self.X.std(axis=0), 1)

    def standardised(self) -> Array:
        """X with each feature at mean 0 and, unless it is constant, standard deviation 1."""
        return (self.X - self.mean) / self.std

    def badly_scaled(self) -> bool:
        """Whether the features' means and spreads alone would make gradient descent crawl."""
        centre = np.append(self.mean, 1)
        moments = np.outer(centre, centre) + np.diag(np.append(self.std**2, 0))
        return bool(np.linalg.cond(moments) > ILL_CONDITIONED)

    def separable(self) -> bool:
        """Whether some line has each class strictly on its own side."""
        return separating_direction(self._signed_rows()) is not None

    def overlapping(self) -> bool:
        """Whether every line has a sample on its wrong side, so that the loss has a minimum."""
        return quasi_separating_direction(self._signed_rows()) is None

    def _signed_rows(self) -> Array:
        return self.signs[:, None] * augment(self.standardised())

    def scale_note(self) -> str:
        """A sentence for the caption of a model that measures distances, if one feature rules."""
        if not self.varies.all() or self.std.max() < UNLIKE * self.std.min():
            return ""
        narrow, wide = (self.names[d] for d in np.argsort(self.std))
        return (
            f" Here {wide} has a much larger spread than {narrow}, so the model favours it. "
            "Standardise the features to treat them alike."
        )

    def variance_decades(self) -> tuple[int, int]:
        """The whole powers of 10 by which the least and the greatest variance differ from 1."""
        decades = np.trunc(2 * np.log10(self.std) * (1 + FLOOR_NUDGE))
        return int(decades.min()), int(decades.max())

    def gram(self) -> Array:
        """The Gram matrix, a feature at a time: its last bits then agree on every processor."""
        first, second = np.hsplit(self.X, 2)
        return linear(first, first) + linear(second, second)


def shape_of(name: str, values: Any) -> tuple[int, ...]:
    """The shape of an array, a table or nested lists."""
    try:
        return np.shape(values)
    except ValueError:
        raise CannotDraw(f"The rows of {name} must all have the same length.") from None


def encode(y: Any, max_classes: int) -> tuple[list[Any], Array]:
    """The sorted classes, and each label's index among them."""
    if len(shape := shape_of("y", y)) != 1:
        raise CannotDraw(f"y must be one label for each sample, but its shape is {shape}.")
    if len(y) > MAX_ROWS:
        raise CannotDraw(f"A live figure takes at most {MAX_ROWS} rows, not {len(y)}: sample some.")
    indices, classes = pd.factorize(np.asarray(y, object), sort=True)
    if np.any(indices < 0):
        raise CannotDraw("y must have no missing value or NaN.")
    if not 2 <= len(classes) <= max_classes:
        need = "2" if max_classes == 2 else f"2 to {max_classes}"
        raise CannotDraw(f"This figure needs {need} classes, but y has {len(classes)}.")
    return list(classes), indices


def positive(name: str, values: Any) -> Array:
    """A setting for each frame, as a vector."""
    try:
        values = np.array(values, float).ravel()
    except TypeError, ValueError:
        raise CannotDraw(f"{name} must be numeric, not {values!r}.") from None
    if not 1 <= len(values) <= MAX_FRAMES:
        raise CannotDraw(f"{name} must have 1 to {MAX_FRAMES} values, not {len(values)}.")
    if not np.all((values > 0) & (values < np.inf)):
        raise CannotDraw(f"{name} must be positive and finite.")
    return values


def one_positive(name: str, value: Any) -> float:
    """A setting that is the same in every frame."""
    first, *others = positive(name, value)
    if others:
        raise CannotDraw(f"{name} must be one number.")
    return float(first)


def check_run(steps: int, lam: float = 0) -> None:
    """Refuse a run that is empty or too long, or a penalty that is not one."""
    if not (isinstance(steps, int | np.integer) and 1 <= steps <= MAX_STEPS):
        raise CannotDraw(f"steps must be a whole number from 1 to {MAX_STEPS}, not {steps}.")
    if not (isinstance(lam, Real) and 0 <= lam < np.inf):
        raise CannotDraw(f"lam must be finite and not negative, not {lam}.")


def thin(count: int) -> Array:
    """At most MAX_FRAMES of range(count): every one at first, then ever fewer, and the last."""
    if count <= MAX_FRAMES:
        return np.arange(count)
    extra = np.geomspace(1, count - MAX_FRAMES + 1, MAX_FRAMES) - 1
    return np.arange(MAX_FRAMES) + np.floor(extra + FLOOR_NUDGE).astype(int)
