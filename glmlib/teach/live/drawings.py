"""What the figures draw: classes, regions of the plane, and curves with a cursor."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.colors import to_hex, to_rgb

from glmlib.maths.arrays import Array
from glmlib.teach.live.inputs import Data
from glmlib.teach.live.panel import HEIGHT, WIDTH, Panel, pen
from glmlib.teach.plot import BLACK, COLOURS, GREEN, GREY, RED

RING = "m-21 0a21 21 0 1 0 42 0a21 21 0 1 0-42 0"
SMALL_RING = "m-14 0a14 14 0 1 0 28 0a14 14 0 1 0-28 0"
STAMPS = [  # circle, triangle, square, diamond, inverted triangle, plus: as in plot.points
    "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0",
    "m0-11l10 17h-20z",
    "m-7-7h14v14h-14z",
    "m0-10l10 10-10 10-10-10z",
    "m0 11l10-17h-20z",
    "m-3-9h6v6h6v6h-6v6h-6v-6h-6v-6h6z",
]
FEW = 9  # so few samples are drawn larger, and numbered
CURVES, DASHES = [GREEN, RED], ["none", "14 8"]  # blue and orange belong to the classes
# Scores this close to a level count as above it, so that rounding cannot change a picture.
TIE = 1.37e-7
# A grid overshoots by these shares of the axes. They differ, so that no diagonal meets its corners.
OVERSHOOT = (0.0213, 0.0171)
LOPSIDED = 1.3  # times as far at the high ends, so that the grid misses the data's line of symmetry
LEAST_FILL = 0.57  # equal scales are given up if the samples would span less of an axis than this


def tint(colour: str, strength: float = 0.16) -> str:
    """The colour thinned with white."""
    return to_hex(1 - strength * (1 - np.array(to_rgb(colour))))


def solid(colour: str, swell: float = 0) -> str:
    """The style of filled stamps, which may overlap."""
    return pen(colour, swell, fill=colour) + " fill-rule='nonzero'"


class Plane(Panel):
    """The plane of two features, with equal scales unless their ranges differ too much."""

    def __init__(
        self, X: Array, labels: Sequence[str], zoom: float | None = None, equal: bool = False
    ) -> None:
        low, high, shape = X.min(axis=0), X.max(axis=0), np.array([WIDTH, HEIGHT])
        unit, zoom = (high - low) / shape, zoom or (1.4 if len(X) <= FEW else 1)
        equal = equal or unit.min() > LEAST_FILL * unit.max()
        half = zoom * shape * (unit.max() if equal else unit) / 2
        xs, ys = np.transpose([(low + high) / 2 - half, (low + high) / 2 + half])
        super().__init__(xs, ys, labels)

    def grid(self, size: int) -> Array:
        """(size, size, 2) points. They overshoot the axes, which hides the outline of a region."""
        over = (self.high - self.low) * OVERSHOOT
        xs, ys = np.linspace(self.low - over, self.high + LOPSIDED * over, size).T
        return np.stack(np.meshgrid(xs, ys), axis=-1)

    def where(self, *thetas: Array) -> str:
        """The polygon in which w·x + b ≥ 0 for every θ = (w, b)."""
        corners = self.grid(2).reshape(4, 2)[[0, 1, 3, 2]]
        for theta in thetas:
            s, kept = corners @ theta[:2] + theta[2], []
            for k in range(len(s)):
                if (s[k - 1] < 0) != (s[k] < 0):
                    kept.append(
                        corners[k] + (corners[k - 1] - corners[k]) * s[k] / (s[k] - s[k - 1])
                    )
                if s[k] >= 0:
                    kept.append(corners[k])
            corners = np.reshape(kept, (-1, 2))
        return self.lines([corners], "z")

    def band(self, theta: Array, level: float = 1) -> str:
        """The polygon in which |w·x + b| ≤ level."""
        return self.where(theta + [0, 0, level + TIE], [0, 0, level + TIE] - theta)

    def between(self, values: Array, low: float, high: float = np.inf) -> str:
        """The region in which values, taken on a ``grid``, lie between two levels."""
        x1, x2 = np.moveaxis(self.grid(len(values)), -1, 0)
        filled: Any = contour_generator(x1, x2, values).filled(low - TIE, high + TIE)
        rings = (np.split(points, at[1:-1]) for points, at in zip(*filled, strict=True))
        return self.lines((ring for polygon in rings for ring in polygon), "z")

    def sides(self, positive: Iterable[str]) -> None:
        """Tint the two classes' regions and draw the boundary, given the positive regions."""
        self.add(self.where(), pen("none", fill=tint(COLOURS[0])))
        self.add(positive, pen(fill=tint(COLOURS[1])))

    def strips(self, bands: Iterable[str], key: str = "edges of the strip") -> None:
        """Shade a strip about the boundary, and dash its edges."""
        self.add(bands, pen(BLACK, 2, "10 8", "#0000000d"), key)

    def samples(self, data: Data, rings: Iterable[Any] = (), key: str = "") -> None:
        """Draw the classes, and ring the given rows in each frame."""
        few = len(data.y) <= FEW
        if few:
            self.notes = {str(i + 1): x for i, x in enumerate(data.X)}
        for k, label in enumerate(data.classes):
            style = solid(COLOURS[k], 6 * few)
            self.add(self.marks(data.X[data.y == k]), style, str(label), STAMPS[k])
        if key:
            d = [self.marks(data.X[rows]) for rows in rings]
            crowded = max(frame.count("*") for frame in d) > FEW
            self.add(d, pen(width=1.5 if crowded else 3), key, SMALL_RING if crowded else RING)


def curves(xs: Any, series: dict[str, Any], at: Any, labels: Sequence[str], log: str = "") -> Panel:
    """Named curves over xs, and a cursor that visits the indices ``at``."""
    panel = Panel(xs, list(series.values()), labels, log)
    visited = [xs[t] for t in at]
    if visited[0] > visited[-1]:
        panel.reverse()
    tracks = {key: np.column_stack([xs, values]) for key, values in series.items()}
    for k, (key, points) in enumerate(tracks.items()):
        panel.add(panel.lines([points[np.argsort(xs)]]), pen(CURVES[k], 4, DASHES[k]), key)
    panel.cursor(visited, pen(GREY, 1.5))
    for k, points in enumerate(tracks.values()):
        panel.add([panel.marks(points[t]) for t in at], solid(CURVES[k], 4), stamp=STAMPS[k])
    return panel
