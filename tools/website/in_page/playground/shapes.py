"""Regions and lines of a function on the playground's square, as lists of coordinates."""

from typing import Any

import numpy as np
from contourpy import contour_generator

from glmlib.maths.arrays import Array

EDGE = 4.4  # the points stay within ±4, and the picture reaches a little further
TICKS = np.linspace(-EDGE, EDGE, 65)
GRID = np.stack(np.meshgrid(TICKS, TICKS), axis=-1).reshape(-1, 2)
DECIMALS = 3

type Shape = dict[str, Any]


class Field:
    """A function's values at the rows of GRID."""

    def __init__(self, values: Array) -> None:
        square = values.reshape(len(TICKS), -1)
        self.contours: Any = contour_generator(TICKS, TICKS, square, fill_type="OuterOffset")

    def above(self, level: float, style: str) -> Shape:
        pieces = zip(*self.contours.filled(level, np.inf), strict=True)
        rings = [ring for corners, starts in pieces for ring in np.split(corners, starts[1:-1])]
        return _shape(rings, style)

    def line(self, level: float, style: str) -> Shape:
        return _shape(self.contours.lines(level), style)


def _shape(paths: list[Array], style: str) -> Shape:
    return {"style": style, "paths": [path.round(DECIMALS).ravel().tolist() for path in paths]}
