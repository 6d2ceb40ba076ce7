"""A class that is set and marked in Chinese."""

import openpyxl
import pytest
from courses import NAME, sheet, small_course, submit

from glmlib.teach.exercises.definition import load
from glmlib.teach.language import use_language
from tools.chapters import read
from tools.teachers.grading.command import main

LABEL = "ex-perceptron-implement"
SOLUTION = load(LABEL).solution
TYPED = 'homework.answer("ex-perceptron-order", STUDENT, weights="（1，0）", intercept="2")'


def test_the_assignment_the_feedback_and_the_sheet_are_in_chinese(tmp_path):
    small_course(tmp_path, LABEL, "ex-perceptron-order", language="zh")
    released = read(tmp_path / "release" / NAME / f"{NAME}.ipynb")
    assert released.cells[0].source.startswith("# 第 1 章 感知机")
    submit(tmp_path, "partly", NAME, f"{LABEL}-answer", SOLUTION.replace("b + eta * y", "b + y"))
    submit(tmp_path, "typed", NAME, "ex-perceptron-order-typed", TYPED)

    use_language("en")  # the assignment itself must say which language it is in
    main([str(tmp_path), NAME, str(tmp_path / "submitted")])
    marks = tmp_path / "marks" / NAME
    headings = next(openpyxl.load_workbook(marks / "marks.xlsx").active.values)
    totals = [row[headings.index("总分（6）")] for row in sheet(tmp_path)]
    assert totals == pytest.approx([4 * 2 / 3, 1 / 3], abs=0.01)
    for student in "partly", "typed":
        feedback = (marks / "feedback" / f"{student}.html").read_text("utf-8")
        assert "满分 6 分" in feedback and "✗" in feedback
        assert not any(word in feedback for word in ("wrong", "right", "Points", "attempted"))
