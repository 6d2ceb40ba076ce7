"""Run KaTeX in QuickJS. It gives HTML for the eye, and MathML for a screen reader."""

import re
from collections.abc import Callable
from functools import cache

import quickjs

from tools.website.maths import bundle

# Strict, so that what LaTeX would refuse is refused here too.
RENDER = """(katex) => (latex, displayMode) => katex.renderToString(latex, {
    displayMode, strict: (fault) => (fault === "commentAtEnd" ? "ignore" : "error"),
})"""
END = "<!--/katex-->"
FORMULA = re.compile(rf'<span class="katex.*?(<annotation .*?</annotation>).*?{END}', re.DOTALL)
MATHML = re.compile(r'<span class="katex-mathml">.*?(<annotation .*?</annotation>).*?</span>', re.S)


class FormulaError(ValueError):
    """KaTeX cannot read the formula."""


@cache
def _renderer() -> Callable[[str, bool], str]:
    context = quickjs.Context()
    return context.eval(RENDER)(context.eval(bundle.script()))


@cache
def typeset(latex: str, *, display: bool) -> str:
    try:
        return _renderer()(latex, display) + END
    except quickjs.JSException as error:
        raise FormulaError(str(error).splitlines()[0].removeprefix("ParseError: ")) from None


def without_mathml(html: str) -> str:
    """Leave of each formula's MathML only the ``annotation`` that holds its LaTeX."""
    return MATHML.sub(r"\1", html)


def sources_only(html: str) -> str:
    """Leave of each formula only the ``annotation`` that holds its LaTeX."""
    return FORMULA.sub(r"\1", html)
