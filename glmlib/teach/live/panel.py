"""One pair of axes in SVG. All that is drawn is a path, so a frame only changes some paths' `d`."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import numpy as np
from matplotlib.ticker import MaxNLocator

from glmlib.maths.arrays import Array
from glmlib.teach.plot import BLACK

WIDTH, HEIGHT = 590, 500  # of the plotting area, in units of about half a pixel
PADDING = 0.0617  # of the range, on each side; not round, so that no tick falls on an axis's end
FLAT = 1e-7  # a range below this share of its values is too narrow for the ticks' seven digits
NEAR_ZERO = 1e-2  # smaller values count as this large there, so that noise about 0 is flat too
HALF_PIXEL = 0.5137  # tidy data lands on exact halves, which processors would round both ways
LONGEST_NAME = 24  # letters beside a bar; they take up to half of the picture
ROOM_FOR_TICK = 85  # along the x axis
MOST_TICKS = 6
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Layer(NamedTuple):
    """One path: its `d` in each frame (or one for all), where `*` stands for the stamp."""

    frames: list[str]
    style: str
    stamp: str
    trail: bool  # earlier frames stay on view


def pen(colour: str = BLACK, width: float = 4, dash: str = "none", fill: str = "none") -> str:
    """The SVG attributes of a path."""
    return f"stroke='{colour}' stroke-width='{width:.3g}' stroke-dasharray='{dash}' fill='{fill}'"


class Panel:
    """Axes that span the given values. ``log`` names the logarithmic ones, as in "xy"."""

    def __init__(
        self, xs: Any, ys: Any, labels: Sequence[str], log: str = "", names: Sequence[str] = ()
    ) -> None:
        self.labels, self.log = labels, np.array(["x" in log, "y" in log])
        low, high = self._scaled([[np.min(xs), np.min(ys)], [np.max(xs), np.max(ys)]])
        flat = high - low <= FLAT * np.maximum(abs(low), NEAR_ZERO)
        pad = np.where(flat, np.maximum(abs(low) / 2, 0.6), PADDING * (high - low))
        pad = np.maximum(pad, self.log * (1.05 - high + low) / 2)  # room for a power of 10
        self.low, self.high = low - pad, high + pad
        up = _ticks(self.low[1], self.high[1], self.log[1], ys, MOST_TICKS)
        if names:
            up = {-m: _short(name, LONGEST_NAME) for m, name in enumerate(names)}
        widest = max(map(_width, up.values()))
        self.left = max(110, 20 + 35 * bool(labels[1]) + 14 * widest)
        self.size = np.array([WIDTH + 110 - self.left, HEIGHT])
        most = min(MOST_TICKS, self.size[0] // ROOM_FOR_TICK)
        self.ticks = [_ticks(self.low[0], self.high[0], self.log[0], xs, most), up]
        self.layers: list[Layer] = []
        self.notes: dict[str, Array] = {}  # text beside a point
        self.legend: list[tuple[str, str]] = []

    def lines(self, pieces: Iterable[Any], end: str = "") -> str:
        """A path through each array of points. ``end="z"`` closes them."""
        d = ""
        for pixels in (self._pixels(piece) for piece in pieces if len(piece)):
            steps = np.diff(pixels, axis=0)
            moves = " ".join(map(str, steps[steps.any(axis=1)].ravel())).replace(" -", "-")
            d += "M{} {}l{}{}".format(*pixels[0], moves, end) if moves else ""
        return d

    def marks(self, points: Any) -> str:
        """A path with the layer's stamp at each point."""
        return "".join(f"M{x} {y}*" for x, y in self._pixels(points).tolist())

    def add(
        self,
        d: str | Iterable[str],
        style: str,
        key: str = "",
        stamp: str = "",
        trail: bool = False,
    ) -> None:
        """Draw one fixed path, or one for each frame. ``key`` is its name in the legend."""
        self.layers.append(Layer([d] if isinstance(d, str) else list(d), style, stamp, trail))
        if key:
            sample = f"M20 0{stamp}" if stamp else "M0 0h40"
            self.legend.append((_short(key, 40), f"<path d='{sample}' {style}/>"))

    def reverse(self) -> None:
        """Let x fall to the right, so that a cursor moves with the slider. Call it first."""
        self.low[0], self.high[0] = self.high[0], self.low[0]

    def cursor(self, xs: Iterable[float], style: str) -> None:
        """An upright line at each frame's x. On a screen, what is drawn so far is hidden beyond it.

        So a curve grows as the figure plays, and gives nothing away. The still has all of it.
        """
        columns = [self._pixels([x, 1])[0, 0] for x in xs]
        if columns == sorted(columns):
            curtains = [f"M{x} 0H{self.size[0]}V{HEIGHT}H{x}" for x in columns[:-1]]
            self.add([*curtains, ""], "fill='white' visibility='hidden' data-curtain=''")
        self.add([f"M{x} 0v{HEIGHT}" for x in columns], style)

    def svg(self, frame: int) -> str:
        """The whole picture at one frame."""
        (width, height), parts = self.size, []
        for value, text in self.ticks[0].items():
            x = self._place(value)[0]
            parts += [f"<path d='M{x} {height}v8' stroke='#777'/>", _text(x, height + 34, text)]
        for value, text in self.ticks[1].items():
            y = self._place(value)[1]
            parts += [f"<path d='M0 {y}h-8' stroke='#777'/>", _text(-13, y + 8, text, "end")]
        parts.append(_text(width // 2, height + 68, _short(self.labels[0], 40)))
        side = _text(-height // 2, 28 - self.left, _short(self.labels[1], 36))
        parts.append(f"<g transform='rotate(-90)'>{side}</g>")
        # A nested svg clips, and unlike a clipPath it needs no id.
        parts.append(f"<svg width='{width}' height='{height}' stroke-linejoin='round'>")
        for frames, style, stamp, trail in self.layers:
            d = "".join(frames[: frame + 1]) if trail else frames[min(frame, len(frames) - 1)]
            parts.append(f"<path class='layer' d='{d.replace('*', stamp)}' {style}/>")
        parts.append(f"</svg><path d='M0 0h{width}v{height}H0z' {pen('#777', 1.5)}/>")
        for text, point in self.notes.items():
            x, y = self._pixels(point)[0]
            parts.append(_text(x + 29, y - 17, text))
        x, y = 0, height + 108
        for text, sample in self.legend:
            room = 78 + 13 * _width(text)
            x, y = (0, y + 38) if x and x + room > 680 else (x, y)
            entry = sample + _text(52, 8, text, "start")
            parts.append(f"<g transform='translate({x + 40 - self.left} {y})'>{entry}</g>")
            x += room
        return (
            f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='{-self.left} -14 730 {y + 40}' "
            f"font-family='sans-serif' font-size='25' fill='{BLACK}' stroke-width='1.5' "
            f"fill-rule='evenodd' style='background:white'>{''.join(parts)}</svg>"
        )

    def _scaled(self, points: Any) -> Array:
        points = np.array(points, float).reshape(-1, 2)
        points[:, self.log] = np.log10(points[:, self.log])
        return points

    def _pixels(self, points: Any) -> Array:
        return self._place(self._scaled(points))

    def _place(self, scaled: Any) -> Array:
        fraction = (scaled - self.low) / (self.high - self.low) * [1, -1] + [0, 1]
        return np.floor(np.clip(fraction, -99, 99) * self.size + HALF_PIXEL).astype(int)


def _ticks(low: float, high: float, log: bool, values: Any, most: int) -> dict[float, str]:
    whole = bool(log) or np.asarray(values).dtype.kind == "i"
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
    ticks = [t for t in locator.tick_values(low, high) if low <= t <= high]
    if log:
        return {t: "10" + f"{t:zg}".translate(SUPERSCRIPTS) for t in ticks}
    return {t: f"{t:z.7g}".replace("-", "−") for t in ticks}


def _short(text: str, limit: int) -> str:
    text = "".join(c if c.isprintable() else " " for c in text)  # XML refuses control characters
    if _width(text) <= limit:
        return text
    return next(text[:n] for n in range(limit - 1, -1, -1) if _width(text[:n]) < limit) + "…"


def _width(text: str) -> int:
    """The length in Latin letters: a Chinese character is as wide as two."""
    return sum(1 + (east_asian_width(c) in "WF") for c in text)


def _text(x: int, y: int, text: str, anchor: str = "middle") -> str:
    return f"<text x='{x}' y='{y}' text-anchor='{anchor}'>{escape(text)}</text>"
