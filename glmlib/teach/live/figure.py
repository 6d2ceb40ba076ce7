"""Panels, readouts and a caption, as one self-contained piece of HTML."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import numpy as np

from glmlib.teach.console import printable
from glmlib.teach.language import gettext
from glmlib.teach.live.panel import Panel

TIE_NUDGE = 1.37e-6  # moves a value like 0.12345 off the tie that processors would break both ways
DECIMALS = 8  # later ones may be rounding error, which should read as 0


@dataclass(repr=False)
class Figure:
    """A moving figure: one readout for each frame. It opens at the first, and prints ``still``."""

    panels: Sequence[Panel]
    readouts: Sequence[str]
    caption: str
    still: int = -1

    def __repr__(self) -> str:
        return printable(f"<Live figure of {len(self.readouts)} frames: {self.caption}>")

    def _repr_html_(self) -> str:
        still = self.still % len(self.readouts)
        layers = [layer for panel in self.panels for layer in panel.layers]
        moving = [(k, f, stamp, trail) for k, (f, _, stamp, trail) in enumerate(layers) if f[1:]]
        data = {"readouts": self.readouts, "moving": moving}
        text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
        css = (files(__package__) / "live.css").read_text("utf-8")
        first, longest = escape(self.readouts[0]), escape(max(self.readouts, key=len))
        return (
            '<figure class="glmlib-live tex2jax_ignore mathjax_ignore">'
            f'<style>{css}</style><div class="live-panels">'
            + "".join(_image(panel, still) for panel in self.panels)
            + f'</div><div class="live-text" data-first="{first}" data-longest="{longest}">'
            f'<p class="live-still">{escape(self.readouts[still])}</p></div>'
            f"<figcaption>{escape(gettext(self.caption))}</figcaption>{hint()}"
            f'<script type="application/json">{text}</script><script>{script()}</script></figure>'
        )


def hint() -> str:
    text = gettext("Run this cell to make the figure move.")
    return f'<p class="live-hint"><em>{text}</em></p>'


def script() -> str:
    """live.js, with the words of its controls in the current language."""
    place = gettext("{frame} of {frames}").format(frame="${t + 1}", frames="${last + 1}")
    words = {
        "Play": gettext("Play"),
        "Pause": gettext("Pause"),
        "Frame": gettext("Frame"),
        "${t + 1} of ${last + 1}": place,
    }
    js = (files(__package__) / "live.js").read_text("utf-8")
    for english, translated in words.items():
        js = js.replace(english, translated)
    return js


def _image(panel: Panel, frame: int) -> str:
    """An img, because an untrusted notebook strips scripts and inline SVG."""
    keys = ", ".join(text for text, _ in panel.legend)
    alt = " against ".join(filter(None, panel.labels[::-1])) + (keys and f", showing: {keys}")
    svg = panel.svg(frame)
    source = "data:image/svg+xml," + quote(svg, safe=" '=/:,()")
    # With its size, the picture has its place before it is decoded. A unit is half a pixel.
    *_, width, height = svg.partition("viewBox='")[2].partition("'")[0].split()
    size = f'width="{int(width) // 2}" height="{int(height) // 2}"'
    return f'<img class="dark-light" {size} alt="Plot of {escape(alt)}." src="{source}">'


def number(value: Any, denoised: bool = False) -> str:
    """A number or a vector to four digits, nudged off ties so that all processors agree.

    A value that is already ``denoised`` of rounding error is shown however small it is.
    """
    if np.ndim(value):
        return "(" + ", ".join(number(entry, denoised) for entry in value) + ")"
    nudged = float(value) * (1 + TIE_NUDGE)
    return f"{nudged if denoised else round(nudged, DECIMALS):z.4g}".replace("-", "−")
