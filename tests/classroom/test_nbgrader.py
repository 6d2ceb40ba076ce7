"""Plain nbgrader, from the course's command to its own marks sheet."""

import csv
import re
import textwrap

import numpy as np
import pytest
from courses import NAME, nbgrader, release, small_course, submit

from glmlib.teach.exercises.definition import labels, load
from tools.chapters import CHAPTERS, ROOT, read
from tools.teachers.course import main
from tools.teachers.grading.release import is_answer, name_of
from tools.teachers.grading.secret import stored_or_new

LABEL = "ex-perceptron-implement"
SOLUTION = load(LABEL).solution
TYPED = 'homework.answer("ex-perceptron-order", STUDENT, weights="(1, 0)", intercept="-2")'
# The guide's example is the one that is tested.
GUIDE = (ROOT / "book/teaching.md").read_text("utf-8").partition("### A private exercise")[2]
PRIVATE = re.findall(r"```python\n(.*?)```", GUIDE, re.S)[0]


def memorised():
    """Functions that look up the answers to the visible cases."""
    answers = {
        str(list(case.values())): part.function(**case)
        for part in load(LABEL).parts
        for case in part.cases(np.random.default_rng(0))
    }
    return f"from numpy import array\nANSWERS = {answers!r}\n" + textwrap.dedent("""
        def train(*given):
            return ANSWERS.get(str(list(given)), 0)
        misclassified = train""")


SUBMISSIONS = {
    "right": (SOLUTION, 4),
    "partly": (SOLUTION.replace("b + eta * y[M[0]]", "b + y[M[0]]"), 4 * 2 / 3),
    "hardcoded": (memorised(), 0),
    "blank": (None, 0),
}


def marks(course, name):
    nbgrader(course, "autograde", name)
    nbgrader(course, "export")
    with open(course / "grades.csv") as sheet:
        rows = [row for row in csv.DictReader(sheet) if row["assignment"] == name]
    return {row["student_id"]: float(row["score"]) for row in rows}


def test_the_marks_sheet(tmp_path):
    small_course(tmp_path, LABEL, "ex-perceptron-order")
    for student, (code, _) in SUBMISSIONS.items():
        submit(tmp_path, student, NAME, f"{LABEL}-answer", code)
    submit(tmp_path, "typed", NAME, "ex-perceptron-order-typed", TYPED)
    expected = {student: mark for student, (_, mark) in SUBMISSIONS.items()} | {"typed": 2 / 3}
    assert marks(tmp_path, NAME) == pytest.approx(expected)
    # The hard-coded answers did pass what the student could see.
    graded = read(tmp_path / "autograded" / "hardcoded" / NAME / f"{NAME}.ipynb")
    assert str([cell.get("outputs") for cell in graded.cells]).count("✓") == 3


def test_a_private_exercise_is_marked_and_stays_private(tmp_path):
    (tmp_path / "hinge.py").write_text(PRIVATE, "utf-8")
    main([str(course := tmp_path / "course"), "--private", str(tmp_path / "hinge.py")])
    release(course, "hinge")
    solution = load(tmp_path / "hinge.py").solution
    submit(course, "right", "hinge", "hinge-answer", solution)
    telling = solution.replace("return", "print('margins', m)\n    return").replace("** 2", "")
    submit(course, "wrong", "hinge", "hinge-answer", telling)
    assert marks(course, "hinge") == {"right": 4, "wrong": 0}
    nbgrader(course, "generate_feedback", "hinge")
    for path in [*course.glob("release/hinge/*"), *course.glob("feedback/wrong/hinge/*")]:
        text = re.sub(r"<[^>]*>", "", path.read_text("utf-8"))
        assert not re.search(r"\*\* 2|expected: |margins \[", text)
    assert "wrong on hidden data" in text


def test_no_released_chapter_holds_a_solution_or_a_hidden_seed(tmp_path):
    main([str(tmp_path), *(path.name[:2] for path in CHAPTERS)])
    nbgrader(tmp_path, "generate_assignment", "--assignment", "[0-9]*", "--no-db")
    cells = [cell for path in tmp_path.glob("release/*/*") for cell in read(path).cells]
    answers = {name_of(cell): cell for cell in cells if is_answer(cell)}
    for label in labels():
        stub = load(label).stub.replace("raise NotImplementedError  # your code here", "")
        released = answers.pop(f"{label}-answer").source
        assert re.sub(r"# YOUR CODE HERE\s*raise \w+\(\)", "", released).split() == stub.split()
    assert {cell.source for cell in answers.values()} == {"YOUR ANSWER HERE"}
    code = "".join(cell.source for cell in cells if cell.cell_type == "code")
    assert not re.search(r"hidden_seeds|homework\.grade|exercises\.answer", code)
    assert stored_or_new(tmp_path) not in code


def test_an_assignment_is_never_overwritten(tmp_path, capsys):
    main([str(tmp_path), "1"])
    with pytest.raises(SystemExit):
        main([str(tmp_path), "2", "1"])
    assert "exists" in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("source/*")] == [NAME]
