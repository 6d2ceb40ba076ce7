"""Typesetting, without a browser. The browser tests compare every display's width with its own."""

import pytest

from tools.website.maths.katex import FormulaError, sources_only, typeset
from tools.website.maths.width import width_in_em


def width(latex):
    return width_in_em(typeset(latex, display=True))


@pytest.mark.parametrize("latex", [r"\alhpa", r"\frac{a}", "x^2^3", "{x"])
def test_what_latex_would_refuse_is_refused(latex):
    with pytest.raises(FormulaError, match="KaTeX parse error"):
        typeset(latex, display=True)


def test_a_row_is_as_wide_as_its_glyphs_and_spaces():
    assert width(r"1\quad 2") == pytest.approx(0.5 + 1 + 0.5)


def test_a_stack_is_as_wide_as_its_widest_row():
    assert width(r"\begin{gathered} 1 \\ 123 \end{gathered}") == pytest.approx(1.5)


def test_an_index_is_smaller_and_an_accent_takes_no_room():
    assert width("1_{22}") == pytest.approx(0.5 + 0.7 + 0.05, abs=0.001)
    assert width(r"\hat 1") == width("1")


def test_the_source_is_recovered_from_a_page():
    html = f"If {typeset('a<b', display=False)}, then {typeset('c', display=True)}."
    source = '<annotation encoding="application/x-tex">{}</annotation>'.format
    assert sources_only(html) == f"If {source('a&lt;b')}, then {source('c')}."
