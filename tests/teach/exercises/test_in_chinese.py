"""In Chinese a student reads no English from an exercise, and earns the same marks."""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

from glmlib.teach import exercises
from glmlib.teach.exercises import definition as coding
from glmlib.teach.exercises import hidden, page
from glmlib.teach.exercises.homework import Homework
from glmlib.teach.exercises.judge import judge
from glmlib.teach.exercises.pencil import definition as pencil
from glmlib.teach.exercises.pencil.marking import mark
from glmlib.teach.failure import CheckFailed
from glmlib.teach.language import in_english, language, use_language
from glmlib.teach.latex import source, verdict

ANSWERS = {
    label: answers
    for path in (Path(__file__).parents[2] / "exercises").glob("*.toml")
    for label, answers in tomllib.loads(path.read_text("utf-8")).items()
}
# Code in backticks, Python's error, the student's line, a function's docstring, nan and inf.
QUOTED = re.compile(r"`[^`]*`|\w+Error: .*|(?<=行：).*|(?<== 函数 ).*|\b(nan|inf)\b")
ENGLISH = re.compile(r"\b[A-Za-z]{2,},? [a-z]{2,}\b|\b(right|wrong|yours|expected)\b")
VISIT = "ex-perceptron-visit"
HEAD = "def visit(x, y, w, b, eta):\n    "


def arrays(rng):
    yield {"s": 2.0, "w": rng.normal(size=2), "A": rng.normal(size=(2, 2)), "N": 2}


FORMULA = pencil.Blank("p", "the score", "p", "1/(1 + e^{-s})", arrays, indices={"i": "N"})
PAIR = pencil.Blank("w", "the weights", "w", "(2/3, 1250)")
NUMBER = pencil.Blank("n", "the bound", "n", "691")


@pytest.fixture(autouse=True)
def chinese():
    use_language("zh")


def assert_chinese(text):
    assert re.search("[\u4e00-\u9fff]", text), text
    assert not ENGLISH.search(QUOTED.sub("", text)), text


@pytest.mark.parametrize("label", coding.labels())
def test_wrong_code_gets_the_same_marks_and_chinese_verdicts(label):
    exercise = coding.load(label)
    for answer in ANSWERS[label]["wrong"].values():
        names = {"np": np}
        exec(answer if isinstance(answer, str) else exercise.solution.replace(*answer), names)
        for part in exercise.parts:
            found = judge(part, names)
            with in_english():
                assert judge(part, names).mark == found.mark
            assert_chinese(found.text)
            if not found.right:
                break  # a wrong program may be slow


@pytest.mark.parametrize("label", coding.labels())
def test_a_stub_and_its_report_are_chinese(label):
    stub = coding.load(label).stub
    assert "# 在此写入代码" in stub
    assert_chinese(page.run(label, stub))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("", "没有名为 visit"),
        ("#" * 20_001, "20,000"),
        ("import no_such_library", "no_such_library"),
        ("1 / 0", "位于第 1 行"),
        (HEAD + "w[99]", "抛出了异常 IndexError"),
        (HEAD + "pass", "None"),
        (HEAD + "w += 1; return w, b", "副本"),
        (HEAD + "return w", "2 个值"),
        (HEAD + "return 'w', b", "实数"),
        (HEAD + "return 1, b", "形状"),
        (HEAD + "b = 1\n    raise NotImplementedError", "删去该行"),
        (HEAD + "return f()\ndef f():\n    raise NotImplementedError", "尚未编写"),
        (HEAD + "from scipy.special import softmax; return softmax(w), b", "调用了 scipy"),
        (HEAD + "return w + eta * y * x + 1e-6, b + eta * y", "精度损失"),
    ],
    ids=lambda value: value[-30:],
)
def test_each_kind_of_fault_in_code_is_told_in_chinese(code, said):
    report = page.run(VISIT, code)
    assert said in report
    assert_chinese(report)


def test_a_syntax_error_keeps_pythons_words():
    heading, *_, error = page.run(VISIT, "x = （1）").splitlines()
    assert_chinese(heading)
    assert error.startswith("SyntaxError")


def test_a_function_from_another_cell_is_explained_in_chinese(capsys):
    shell = InteractiveShell.instance()
    try:
        shell.run_cell("from glmlib.teach import exercises; _ = exercises.followed()")
        shell.run_cell(HEAD + "return w, b")
        shell.run_cell(f'exercises.check("{VISIT}", globals())')
    finally:
        InteractiveShell.clear_instance()
    printed = capsys.readouterr().out
    assert "其他单元格" in printed
    assert_chinese(printed)


def test_much_printing_is_not_taken_for_a_call_of_glmlib(capsys):
    code = coding.load(VISIT).solution.replace("    if ", "    print('1' * 3000)\n    if ")
    assert page.run(VISIT, code).endswith("共 3 项，正确 3 项。")
    printed = capsys.readouterr().out
    assert "从略" in printed
    assert_chinese(printed)


@pytest.mark.parametrize(
    ("body", "ending"),
    [("raise ValueError(w)", "异常 ValueError"), ("pass", "？"), ("return w, b", "上错误。")],
)
def test_a_verdict_on_hidden_data_quotes_no_number(body, ending, tmp_path, monkeypatch):
    (tmp_path / hidden.SECRET_FILE).write_text(json.dumps({"version": 1, "secret": "s"}))
    monkeypatch.setenv("GLMLIB_PRIVATE", str(tmp_path))
    with pytest.raises(CheckFailed, match=rf"^\D*{ending}$") as failure:
        hidden.grade_on_hidden_seeds(VISIT, 1, page.defined_by(HEAD + body))
    assert_chinese(str(failure.value))


@pytest.mark.parametrize("label", pencil.labels())
def test_the_titles_hints_and_comments_of_blanks_are_chinese(label):
    for comment in re.findall("#.*", pencil.stub(label)):
        assert_chinese(comment)
    for blank in pencil.load(label).values():
        assert mark(blank, blank.solution).verdict.text.endswith("：正确。")
        for typed in ["", blank.asked, *blank.slips]:
            found = mark(blank, typed).verdict
            assert not found.right
            assert_chinese(found.text)


def test_each_kind_of_wrong_or_malformed_answer_is_told_in_chinese():
    formulas = r"""s -1/(1+e^-s) 3/(1+e^-s) 1/(s-2) w A 1,250 1/2s ln2(s) s=1 q logit(s) e^-2s s)
        (s s%2 s+ s+*2 w+s w^2 w*w |w| ||A|| 1/w w' det(w) inv(A-A) s^2^3 \frac{1} 1e-3 s_+ 0.5!
        答案 sign(0) sigmoid
        ln(s)^2 max s} (s] w_3 A_1 s^T s^(2)^T {s+1}s [[1,2],[3]] \text{so~far}"""
    cases = [(FORMULA, typed) for typed in [*formulas.split(), "1 2", "s+" * 200]]
    cases += [(PAIR, typed) for typed in ["(0.67, 1250)", "(0.6, 1250)", "w_1", "sum_i 1"]]
    cases += [(NUMBER, typed) for typed in ["690.75", "700", "1/0"]]
    for blank, typed in cases:
        found = mark(blank, typed).verdict
        assert found.mark == "✗", typed
        assert_chinese(found.text)


@pytest.mark.parametrize("code", ["en", "zh"])
@pytest.mark.parametrize(
    ("blank", "typed"),
    [
        (FORMULA, "ｐ＝１／（１＋ｅ＾（－ｓ））"),
        (FORMULA, "（１＋e^（－s））⁻¹＋s²－s＊s"),
        (PAIR, "w ＝ （2/3，　１２５０）。"),
        (PAIR, "【2/3；1250】"),
        (PAIR, "2/3、1250"),
    ],
)
def test_a_full_width_answer_is_accepted(blank, typed, code):
    use_language(code)
    assert mark(blank, typed).verdict.right


def test_a_slip_in_the_cell_is_named_in_chinese():
    for typed in {"prise": "1"}, {"price": 0.5}, {"price": "\frac12"}:
        with pytest.raises((TypeError, ValueError)) as failure:
            exercises.answer("ex-soft-units", **typed)
        assert_chinese(str(failure.value))


def test_homework_has_the_same_numbers_and_chinese_words(capsys):
    label = "ex-soft-units"
    homework = Homework("course", {label: {"price": 1}})
    with in_english():
        homework.sample, numbers = homework.drawn_sample(), homework.numbers(label, "7")
    assert homework.numbers(label, "7") == numbers
    for student, typed in ("", ""), ("7", ""), ("7", "a"), ("7", "-1"):
        homework.answer(label, student, price=typed)
        assert_chinese(capsys.readouterr().out)
    with pytest.raises(CheckFailed) as failure:
        homework.grade(label, "price")
    assert_chinese(str(failure.value))
    assert_chinese(capsys.readouterr().out)


def test_the_check_of_a_printed_equation_stays_english(monkeypatch):
    monkeypatch.setattr(source, "find", lambda _: type("Display", (), {"name": "", "latex": "{"}))
    with pytest.raises(CheckFailed, match="is never closed"):
        verdict.verify("eq-a", print, {}, {})
    assert language() == "zh"
