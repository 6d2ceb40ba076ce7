"""The words inside displayed equations, such as "if" and "subject to". Subscripts are symbols."""

import re
from collections.abc import Callable

from glmlib.teach.latex.source import DISPLAY, WORDS

CATALOGUE = "displays"
TEXT = re.compile(r"(?<![_^])(?<![_^]\{)\\text\{([^{}]*[a-z]{2}[^{}]*)\}")


def rewrite_displays(text: str, render: Callable[[str], str]) -> str:
    """Each display gets a comment that gives the English back, so that its check can read it."""

    def rewrite(display: re.Match[str]) -> str:
        latex = display[1]
        changed = {words: new for words in TEXT.findall(latex) if (new := render(words)) != words}
        if not changed:
            return display[0]
        latex = TEXT.sub(lambda found: rf"\text{{{changed.get(found[1], found[1])}}}", latex)
        margin = latex.removesuffix(latex.lstrip()).strip("\n")  # as in a list
        pairs = "; ".join(f"{{{new}}} = {{{words}}}" for words, new in changed.items())
        latex = f"\n{margin}% {WORDS} {pairs}\n{margin}{latex.lstrip()}"
        return display[0].replace(display[1], latex)

    return DISPLAY.sub(rewrite, text)
