"""What a student may type as an answer, and what they are told."""

import re
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from glmlib.teach import exercises
from glmlib.teach.exercises.pencil.definition import Blank
from glmlib.teach.exercises.pencil.marking import mark


def scores(rng):
    return [{"s": s} for s in [2, *rng.normal(size=5).round(2)]]


def samples(rng):
    for _ in range(4):
        arrays = {"x_i": rng.normal(size=(3, 2)), "y_i": rng.normal(size=3), "w": rng.random(2)}
        numbers = {"s": rng.normal(), "a": 1 + rng.random(), r"\hat\gamma": rng.random()}
        yield arrays | numbers | {"N": 3, r"\lambda": rng.random()}


SIGMOID = Blank("p", "the probability", "p", "1/(1 + e^{-s})", scores, {"e^s": "Those are odds."})
MEAN = Blank("g", "the mean", r"\nabla J", r"\frac1N \sum_i y_i x_i", samples, indices={"i": "N"})
PAIR = Blank("w", "the weights", "w", "(2/3, 1250)")


@pytest.mark.parametrize(
    ("blank", "typed"),
    [
        (SIGMOID, r"\frac{e^s}{1+e^s}"),
        (SIGMOID, r"$\dfrac{1}{1+\exp\left(-s\right)}$"),
        (SIGMOID, "p = 1/(1+e^-s)"),
        (SIGMOID, "1 / (1 + np.exp(-s))"),
        (SIGMOID, "(1 + e**(-s))**-1"),
        (SIGMOID, "max{0, 1/(1 + exp{1 - s - 1})}"),
        (SIGMOID, "(1 + tanh(s/2))/2"),
        (SIGMOID, "（1＋e^(−s)）⁻¹"),
        (MEAN, "sum_(j=1)^N y_j*x_j/N"),
        (MEAN, "(1/N) Σ_i yi xi"),
        (MEAN, "(gamma_hat / hat gamma) sum_i y_i x_i / N"),
        (PAIR, "w* = (2/3, ceil(1249.5))"),
        (PAIR, "2/3, 1250"),
        (PAIR, "(66.7%, 1250)"),
        (PAIR, "(0.667, 1250)^T"),
        (PAIR, "[0.66667; 1250.0]"),
    ],
)
def test_an_equivalent_form_is_right(blank, typed):
    assert mark(blank, typed).verdict.right


@pytest.mark.parametrize(
    ("blank", "typed", "said"),
    [
        (SIGMOID, "1/(1 + e^s)", "At s = 2, yours is 0.1192, and should be 0.8808"),
        (SIGMOID, "1/(1 + e^(-abs(s)))", "At s = -0.13"),
        (SIGMOID, "1/(1 + 2.718^(-s))", "yours is 0.88078, and should be 0.8808"),
        (SIGMOID, "exp(s)", "Those are odds."),
        (SIGMOID, "-1/(1 + e^(-s))", "a lost minus"),
        (SIGMOID, "3/(1 + e^(-s))", "a constant factor"),
        (SIGMOID, "1/(s - 2)", "At s = 2, yours has no finite value"),
        (SIGMOID, "9^(9^(9^9))", "no finite value"),
        (SIGMOID, r"\infty", "no finite value"),
        (SIGMOID, "p", "`p` is what you are asked to find"),
        (SIGMOID, "1 - (1 - p)", "`p` is what you are asked to find"),
        (SIGMOID, "sigma(s)", r"`\sigma` is not given here. Use only `s`"),
        (SIGMOID, "1/2s", "can be read in two ways"),
        (SIGMOID, "s/2 s", "can be read in two ways"),
        (SIGMOID, "1,250", "a comma makes a list"),
        (SIGMOID, "2p = 1/(1 + e^(-s))", "Type only the value"),
        (SIGMOID, "logit(s)", "`logit` is not known here"),
        (SIGMOID, "ln2(s + 1)", "can be read in two ways"),
        (Blank("n", "it", "n", "691"), "690.75", "a whole number"),
        (SIGMOID, "e^-2s", "where a power ends"),
        (SIGMOID, "1 1/2", "only a space parts the numbers"),
        (SIGMOID, "s) + (s", "closes nothing"),
        (SIGMOID, "s = 1", "Type only the value"),
        (SIGMOID, "s % 2", "has a `%`"),
        (SIGMOID, "s+" * 150 + "s", "longer than 300 characters"),
        (SIGMOID, "(" * 149 + "s" + ")" * 149, "wrong|too many brackets"),
        (MEAN, "sum_i y_i x_i", "N times too large"),
        (MEAN, "y_i x_i", "no sum runs over `i`"),
        (MEAN, "w.w", "is a vector with 2 entries, and yours is one number"),
        (MEAN, r"\sum_{k=1}^{10^9} w", "steps"),
        (PAIR, "(0.67, 1250)", "3 correct digits"),
        (PAIR, "(0.666, 1250)", "Entry 1 of yours is 0.666, which is too small"),
        (PAIR, "(0.667, 1251)", "Entry 2 of yours is 1251, which is too large"),
        (PAIR, r"(\sum_{k=1}^2 1/3, 1250)", r"leaves `\sum` to be worked out"),
    ],
)
def test_a_wrong_answer_is_told_why(blank, typed, said):
    verdict = mark(blank, typed).verdict
    assert verdict.mark == "✗"
    assert any(words in verdict.text for words in said.split("|")), verdict.text


def test_a_wrong_constant_is_not_given_the_answer():
    assert "1250" not in mark(PAIR, "(2/3, 7)").verdict.text


def test_the_books_table_of_what_to_type_holds():
    text = (Path(__file__).parents[3] / "book/notation.md").read_text("utf-8")
    rows = re.findall(r"^\| \$(.+)\$ \| (.+) \|$", text.partition("## Typing an answer")[2], re.M)
    assert len(rows) > 5
    for latex, forms in rows:
        blank = Blank("x", "it", "z", latex, samples, indices={"i": "N"})
        for typed in re.findall("`(.+?)`", forms):
            assert mark(blank, typed).verdict.right, typed


def test_no_typing_crashes_the_check_or_gets_advice_meant_for_authors():
    pieces = r"s w x_i N 1 2.5 e + - * / ^ _ ( ) [ ] { } , ; . | || ! ' = < \ \frac \text{a} & \\"
    pieces += " sqrt ln sum_i max lambda hat T norm( \x00 中 ²"
    pieces = [*pieces.split(), " "]
    rng = np.random.default_rng(0)
    for _ in range(1500):
        typed = "".join(rng.choice(pieces, rng.integers(1, 8)))
        verdict = mark(MEAN, typed).verdict
        assert not verdict.right and not re.search(r"\b[Bb](ind|ound)\b", verdict.text), typed


def test_a_notebook_shows_the_answer_typeset_and_never_as_html():
    InteractiveShell.instance()
    with capture_output() as captured:
        exercises.answer("ex-soft-units", price="C*a**-2")
        exercises.answer("ex-soft-units", price="<b>C</b>")
    InteractiveShell.clear_instance()
    [formula] = captured.outputs
    assert set(formula.data) == {"text/latex", "text/plain"}
    assert "a^{-2}" in formula.data["text/latex"]
    assert re.findall("Parts right: (.)", captured.stdout) == ["1", "0"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"prise": "1"}, "no blank named prise. It has: price"),
        ({"price": 0.5}, "between quotation marks"),
        ({"price": "\frac{C}{a^2}"}, "Write an r first"),
    ],
)
def test_a_slip_in_the_cell_is_named(typed, said):
    with pytest.raises((TypeError, ValueError), match=said):
        exercises.answer("ex-soft-units", **typed)
