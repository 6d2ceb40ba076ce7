"""The width of a typeset formula, from which CSS shrinks it to fit before it is first drawn.

KaTeX leaves widths to the browser. Its HTML is rows of glyphs and spaces, and stacks of rows.
"""

import re
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from fontTools.ttLib import TTFont

from tools.website.maths import bundle

# These follow KaTeX's style sheet. Lengths are in em.
SIZES = dict(enumerate([0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.44, 1.728, 2.074, 2.488], 1))
FONTS = {
    "mathnormal": "Math-Italic",
    "boldsymbol": "Math-BoldItalic",
    "mathit": "Main-Italic",
    "textit": "Main-Italic",
    "mathbf": "Main-Bold",
    "textbf": "Main-Bold",
    "amsrm": "AMS-Regular",
    "mathbb": "AMS-Regular",
    "mathcal": "Caligraphic-Regular",
    "mathfrak": "Fraktur-Regular",
    "mathscr": "Script-Regular",
    "mathsf": "SansSerif-Regular",
    "mathtt": "Typewriter-Regular",
    "texttt": "Typewriter-Regular",
    "small-op": "Size1-Regular",
    "large-op": "Size2-Regular",
    "delim-size1": "Size1-Regular",
    "delim-size4": "Size4-Regular",
}
FIXED_WIDTHS = {"nulldelimiter": 0.12, "accent-body": 0, "vlist-s": 0, "llap": 0, "rlap": 0}
PADDINGS = {"x-arrow-pad": 1.0, "boxpad": 0.6}
SPACES = "margin-left", "margin-right", "padding-left"
UNITS = 1000  # to the em, in each of its fonts
FOREIGN_GLYPH = 1.0  # one that KaTeX's fonts lack, such as a Chinese character

LENGTH = re.compile(r"([a-z-]+):(-?[\d.]+)em")
RESIZING = re.compile(r"reset-size(\d+) size(\d+)")
DELIMITER = re.compile(r"delimsizing size(\d)")


@cache
def _advances(name: str) -> dict[str, float]:
    font = TTFont(bundle.fonts()[name])
    glyphs = font.getBestCmap().items()
    return {chr(code): font["hmtx"][glyph][0] / UNITS for code, glyph in glyphs}


def _font(classes: str, inherited: str) -> str:
    if delimiter := DELIMITER.search(classes):
        return f"Size{delimiter[1]}-Regular"
    return next((FONTS[name] for name in classes.split() if name in FONTS), inherited)


def _content_width(box: Element, font: str) -> float:
    parts = [_outer_width(part, font) for part in box]
    if box.get("class") == "vlist":
        return max(parts, default=0)
    return sum(parts) + sum(_advances(font).get(glyph, FOREIGN_GLYPH) for glyph in box.text or "")


def _outer_width(box: Element, font: str) -> float:
    """In the em of the box's parent."""
    classes = box.get("class", "")
    lengths = {name: float(value) for name, value in LENGTH.findall(box.get("style", ""))}
    fixed = [FIXED_WIDTHS[name] for name in classes.split() if name in FIXED_WIDTHS]
    if fixed:
        width = fixed[0]
    elif "width" in lengths:
        width = lengths["width"]
    else:
        width = max(_content_width(box, _font(classes, font)), lengths.get("min-width", 0))
    width += sum(lengths.get(space, 0) for space in SPACES)
    width += sum(PADDINGS.get(name, 0) for name in classes.split())
    if sizes := RESIZING.search(classes):
        width *= SIZES[int(sizes[2])] / SIZES[int(sizes[1])]
    return width


def width_in_em(html: str) -> float:
    [drawn] = fromstring(html).iterfind(".//*[@class='katex-html']")
    return _outer_width(drawn, "Main-Regular")
