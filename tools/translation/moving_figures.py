"""Translate a moving figure that a notebook has stored, without running its cell again."""

import re
from collections.abc import Iterator
from html import escape, unescape

from glmlib.teach.language import gettext
from glmlib.teach.live.figure import hint, script
from tools.chapters import CHAPTERS, WELCOME, read

OPENING = '<figure class="glmlib-live'
CAPTION = re.compile(r"(?<=<figcaption>).*?(?=</figcaption>)", re.DOTALL)
HINT = re.compile(r'<p class="live-hint">.*?</p>')
SCRIPT = re.compile(r"(?<=<script>).*(?=</script></figure>)", re.DOTALL)


def translate_stored(html: str) -> str:
    """What the English figure's `_repr_html_` gives in the current language. Other HTML is kept."""
    if not html.startswith(OPENING):
        return html
    html = CAPTION.sub(lambda found: escape(gettext(unescape(found[0]))), html)
    html = HINT.sub(lambda _: hint(), html)
    return SCRIPT.sub(lambda _: script(), html)


def stored_figures() -> Iterator[str]:
    """The HTML of each moving figure in the book."""
    cells = (cell for path in [WELCOME, *CHAPTERS] for cell in read(path).cells)
    for output in (each for cell in cells for each in cell.get("outputs", [])):
        if (html := output.get("data", {}).get("text/html", "")).startswith(OPENING):
            yield html


def stored_captions() -> Iterator[str]:
    for html in stored_figures():
        yield from map(unescape, CAPTION.findall(html))
