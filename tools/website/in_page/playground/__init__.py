"""The playground: fit a model to the reader's points, and say what to draw.

models.py runs the algorithms that the chapters show, views.py turns a fit into words and shapes,
and own_code.py puts a student's solver in place of the book's.
"""

from functools import lru_cache
from typing import Any

from . import without_scipy

without_scipy.install()  # before glmlib's modules ask for it

from . import models, views  # noqa: E402


def respond(
    model: str,
    points: list[list[float]],
    C: float,
    sigma: float,
    lam: float,
    step: int | None = None,
    code: str | None = None,
) -> dict[str, Any]:
    """Each point is two coordinates and a class from 0 to 2. The coordinates are whole eighths,
    which floats hold exactly, so that rounding never decides whether a point is on a line.

    ``step`` picks an iterate, the last by default. ``code`` is the student's answer to an exercise.
    """
    problem = models.Problem(model, tuple(map(tuple, points)), C, sigma, lam, code)
    try:
        return views.view(problem, _fitted(problem), step)
    except models.NoAnswer as reason:
        return views.nothing(problem, str(reason))


_fitted = lru_cache(maxsize=1)(models.fit)  # so that going through the steps solves only once
