"""Formulas as search snippets and bookmarks show them."""

import pytest

from tools.website.plain_maths import plain_maths


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"y_i (w \cdot x_i + b) \ge 1", "yᵢ (w · xᵢ + b) ≥ 1"),
        (r"\tfrac12 \|w\|^2 + C \sum_{i=1}^N \xi_i", "½ ‖w‖² + C ∑_(i=1)^N ξᵢ"),
        (r"\frac{1}{1 + e^{-s}}", "1/(1 + e^(−s))"),
        (r"\nabla J(\hat\theta) = \tilde{X}^\top r", "∇J(θ̂) = X̃ᵀ r"),
        (r"y \in \left\{-1, +1\right\}", "y ∈ {−1, +1}"),
        (r"\operatorname{sign}(s) \text{ if } \ln \sqrt{a + b}", "sign(s) if ln √(a + b)"),
        ("% a name\n" r"\begin{aligned} a &= b \\ &\le c \end{aligned}", "a = b ≤ c"),
        (r"x_{", "x"),
    ],
)
def test_a_formula_reads_as_one_line(latex, text):
    assert plain_maths(latex) == text
