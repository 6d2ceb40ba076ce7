"""What a student is told about each kind of mistake."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.special

from glmlib.teach import exercises
from glmlib.teach.exercises import page
from glmlib.teach.exercises.comparison import difference
from glmlib.teach.exercises.definition import Part, load
from glmlib.teach.exercises.judge import judge

LABEL = "ex-perceptron-implement"
SOLUTION = load(LABEL).solution
FIRST = "return np.flatnonzero(y * (X @ w + b) <= 0)"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (FIRST, FIRST.removeprefix("return "), "Did you forget `return`?"),
        ("def train", "def trian", "No function is named train"),
        (FIRST, "raise NotImplementedError", "It calls misclassified, which is still blank"),
        ("return w, b", "return b, w", "Expected an array of shape (2,) for w, and got one number"),
        ("return w, b", "return w, b, 0", "It must return 2 values: w, b"),
        ("return w, b", "return w, b + 1j", "Expected real numbers for b"),
        ("return w, b", "return w, '1'", "Expected real numbers for b"),
        ("return w, b", "return w, np.nan", "yours:    nan"),
        ("return w, b", "return w[:, None], b", "got an array of shape (2, 1)"),
        ("return w, b", "return w, c", "NameError: name 'c' is not defined\n    on line 15"),
        ("return w, b", "X *= 2; return w, b", "It changed its argument X"),
        ("return w, b", "raise SystemExit", "It raised SystemExit"),
        ("return w, b", "import glmlib; glmlib.SVM().fit(X, y); return w, b", "It calls glmlib"),
        ("return w, b", "return (w, b", "SyntaxError"),
    ],
)
def test_the_report_names_the_mistake(old, new, said):
    report = page.run(LABEL, SOLUTION.replace(old, new))
    assert said in report and "3 of 3" not in report


SIGMOID = "np.exp(-np.logaddexp(0, -s))"
PROBABILITIES = load("ex-logistic-probabilities").solution


def with_sigmoid(setup, sigmoid):
    assert SIGMOID in PROBABILITIES
    code = f"{setup}\n{PROBABILITIES.replace(SIGMOID, sigmoid)}"
    return page.run("ex-logistic-probabilities", code)


@pytest.mark.parametrize(
    ("setup", "sigmoid"),
    [
        ("from scipy.special import expit", "expit(s)"),
        ("from scipy.special import *", "np.array([expit(one) for one in s])"),
        ("from scipy.special import expit as squash", "squash(s)"),
        ("import scipy.special", "scipy.special.expit(s)"),
        ("from scipy import special as sp", "getattr(sp, 'expit')(s)"),
        ("def squash(s):\n    from scipy.special import expit as f\n    return f(s)", "squash(s)"),
        ("def squash(s):\n    import scipy.special as sp\n    return sp.expit(s)", "squash(s)"),
        ("from scipy.special import expit\ndef squash(s, f=expit): return f(s)", "squash(s)"),
        ("from scipy.special import expit\nf = (lambda g: lambda s: g(s))(expit)", "f(s)"),
        ("from scipy.special import expit\nlinks = {'logit': expit}", "links['logit'](s)"),
        ("from scipy.special import expit\nclass Link: inverse = expit", "Link().inverse(s)"),
        ("from scipy.special import expit\nf = np.vectorize(expit)", "f(s)"),
        ("import functools, scipy.special as sp\nf = functools.partial(sp.expit)", "f(s)"),
        ("from scipy.special.cython_special import expit", "np.array([*map(expit, s)])"),
        ("from scipy.linalg.blas import dscal", SIGMOID.replace("-s", "dscal(-1, s)")),
    ],
)
def test_a_compiled_function_is_borrowed_too(setup, sigmoid):
    assert with_sigmoid(setup, sigmoid).count("It calls scipy") == 2


@pytest.mark.parametrize(
    ("setup", "sigmoid"),
    [
        ("import scipy.special\nfrom scipy.special import expit", SIGMOID),
        ("from scipy.special import expit as exp, expit as p", SIGMOID),
        ("from scipy.special import expit\ndef other(s): return expit(s)", SIGMOID),
        (f"from scipy.special import expit\ndef expit(s): return {SIGMOID}", "expit(s)"),
        ("import scipy.special as sp\nf = {'a': sp.expit, 'b': np.exp}", "1 / (1 + f['b'](-s))"),
        ("import scipy.stats\nfrom numpy import tanh", "(1 + tanh(s / 2)) / 2"),
        ("import math\ntanh = np.vectorize(math.tanh)", "(1 + tanh(s / 2)) / 2"),
    ],
)
def test_scipy_may_be_imported_for_other_work(setup, sigmoid):
    assert "2 of 2" in with_sigmoid(setup, sigmoid)


def test_a_compiled_function_may_be_an_argument_but_not_the_answer():
    def apply(link, s):
        return link(s)

    given = Part(apply, "", lambda _: [{"link": scipy.special.expit, "s": 1.0}])
    assert judge(given, {"apply": apply}).right
    asked = Part(lambda s: 1 / (1 + np.exp(-s)), "", lambda _: [{"s": 1.0}])
    assert "It calls scipy" in judge(asked, {"<lambda>": scipy.special.expit}).text


def refusal(yours, expected, **options):
    text = difference(Part(print, "", list, **options), {}, yours, expected)
    shown_yours, shown_expected = text.split("yours:")[1].split("\nThey")[0].split("expected:")
    assert shown_yours.split() != shown_expected.split()
    return text


@pytest.mark.parametrize("size", [1, 3, 100])
def test_a_float32_answer_is_told_why(size):
    expected = np.full(size, 0.73105858)  # as a float32, it has the same eight digits
    assert "is a float32" in refusal(expected.astype(np.float32), expected, tol=1e-9)


@pytest.mark.parametrize("error", [1e-5, 1e-9, 3e-16])
def test_a_small_error_is_shown_and_put_down_to_precision(error):
    assert "precision" in refusal(1 + error, 1.0, tol=0, atol=0)


@pytest.mark.parametrize("yours", [0.6, np.float32(0.6), np.nan, np.inf])
def test_a_large_error_is_not_put_down_to_precision(yours):
    assert "precision" not in refusal(yours, 0.5)


def test_a_wrong_part_does_not_hide_the_later_ones():
    report = page.run(LABEL, SOLUTION.replace(FIRST, "return []", 1))
    assert report.count("wrong.") == report.count("The input was") == 3


def test_parameters_may_be_renamed():
    assert "3 of 3" in page.run(LABEL, SOLUTION.replace("eta", "rate"))


def test_an_unknown_label_is_named():
    with pytest.raises(ValueError, match="'ex-none'"):
        exercises.check("ex-none", {})


def test_the_checks_load_nothing_but_numpy():
    program = """import sys
from glmlib.teach.exercises import definition, page
for label in definition.labels():
    assert "✗" not in page.run(label, definition.load(label).solution)
assert not {"scipy", "sklearn", "numba", "IPython", "matplotlib", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-Xutf8", "-"], input=program.encode(), check=True)


BLANK = "raise NotImplementedError  # your code here"


@pytest.mark.parametrize("body", [f"{BLANK}\n    {FIRST}", f"M = y * (X @ w + b)\n    {BLANK}"])
def test_a_leftover_raise_is_named(body):
    report = page.run(LABEL, SOLUTION.replace(FIRST, body))
    line = 6 + body.startswith("M")
    assert f"misclassified still has `raise NotImplementedError`, on line {line}." in report
    assert "not attempted" not in report


def test_printed_lines_stand_under_their_case_and_cannot_bury_it(capsys):
    noisy = f"print(len(X), '.' * 5000 * (len(X) == 4))\n    if len(X) == 12: b = 99\n    {FIRST}"
    report = page.run(LABEL, SOLUTION.replace(FIRST, noisy))
    printed = capsys.readouterr().out
    assert "The input was case 3:" in report
    assert "--- Printed by misclassified, on random samples, in case 3:\n12 \n" in printed
    assert printed.count("... and more.") == 3 and len(printed) < 10_000


def test_code_past_the_limit_is_refused():
    assert "longer than 20,000 characters" in page.run(LABEL, SOLUTION + " " * 20_000)
