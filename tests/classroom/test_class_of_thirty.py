"""`python -m tools.grade` on a class of 30 from Moodle, and on files that it cannot read."""

import copy
import json
import re
from collections import namedtuple

import numpy as np
import pytest
from courses import NAME, cell, contents, nbgrader, sheet, small_course
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.hidden import seeds
from glmlib.teach.exercises.homework import Homework
from tools.teachers.grading.command import main
from tools.teachers.grading.release import released
from tools.teachers.grading.secret import stored_or_new

VISIT, TIGHT = "ex-perceptron-visit", "ex-perceptron-tight"  # 2 points; and 2 typed, 2 written
CODE, TYPED, WRITTEN = f"{VISIT}-answer", f"{TIGHT}-typed", f"{TIGHT}-answer"
SOLUTION = load(VISIT).solution
ENDLESS = "while True: pass"
Row = namedtuple("Row", "name number typed visit tight total unmarked problem id")


def typed_cell(homework, student, **changes):
    """Right answers, worked out here from the student's numbers, to three digits."""
    numbers = homework.numbers(TIGHT, student)
    margin, bound = numbers["margin"], numbers["bound"]
    typed = {
        "updates": "N",
        "margin": f"{margin['a'] / np.sqrt(margin['N']):#.3g}",
        "bound": f"{bound['N'] * (1 + 1 / bound['a'] ** 2):#.3g}",
    }
    keywords = ", ".join(f"{name}={text!r}" for name, text in (typed | changes).items())
    return f'homework.answer("{TIGHT}", STUDENT, {keywords})'


def setting(name, source):
    return lambda notebook: cell(notebook, name).update(source=source)


def replacing(name, old, new):
    return lambda nb: cell(nb, name).update(source=re.sub(old, new, cell(nb, name).source))


def adding(source):
    return lambda notebook: notebook.cells.insert(3, new_code_cell(source))


def duplicated(notebook):
    notebook.cells = [copy.deepcopy(each) for each in notebook.cells for _ in range(2)]
    cell(notebook, CODE).source = SOLUTION.replace("<=", ">")


def blank_copy_last(notebook):
    notebook.cells.append(copy.deepcopy(cell(notebook, CODE)))
    notebook.cells[-1].source = load(VISIT).stub


def only_answers(notebook):
    notebook.cells = [cell(notebook, name) for name in ("student", CODE, WRITTEN, TYPED)]


def no_metadata(notebook):
    for each in [notebook, *notebook.cells]:
        each.metadata = {}


def typed_again(notebook):
    for name, new in (CODE, new_code_cell), (WRITTEN, new_markdown_cell), (TYPED, new_code_cell):
        old = cell(notebook, name)
        notebook.cells[notebook.cells.index(old)] = new(old.source)


def other_types(notebook):
    cell(notebook, CODE).cell_type = "markdown"
    cell(notebook, WRITTEN).cell_type = "code"
    cell(notebook, TYPED).cell_type = "raw"


def with_helper(notebook):
    adding(f"from numpy import dot\ndef score(w, x): return dot(w, x)\n{ENDLESS}")(notebook)
    replacing(CODE, "w @ x", "score(w, x)")(notebook)


def memorised(notebook):
    cases = [case for part in load(VISIT).parts for case in part.cases(np.random.default_rng(0))]
    table = {str(list(case.values())): load(VISIT).module.visit(**case) for case in cases}
    cell(notebook, CODE).source = (
        f"import numpy as np\nfrom numpy import array\nTABLE = {table!r}\n"
        "def visit(*given):\n    return TABLE.get(str(list(given)), (0 * given[0], 1e9))"
    )


def unchanged(notebook):
    pass


# By name: what happens to a right notebook, and then the points for code and for typed answers.
DAMAGED = {
    "duplicated": (duplicated, 2, 2),
    "blank copy": (blank_copy_last, 2, 2),
    "only answers": (only_answers, 2, 2),
    "no metadata": (no_metadata, 2, 2),
    "typed again": (typed_again, 2, 2),
    "other types": (other_types, 2, 2),
    "scratch cell": (adding(ENDLESS), 2, 2),
    "scratch in answer": (setting(CODE, f"{SOLUTION}\n%time 1\n{ENDLESS}"), 2, 2),
    "helper": (with_helper, 2, 2),
    "renamed": (unchanged, 2, 2),
}
FAULTY = {
    "strict": (replacing(CODE, "<=", "<"), 1.33, 2),
    "memorised": (memorised, 0, 2),
    "syntax": (replacing(CODE, "<= 0:", "<= 0"), 0, 2),
    "public formula": (replacing(TYPED, r"margin='[^']*'", "margin='a/sqrt(N)'"), 2, 1.33),
    "no number": (setting("student", 'STUDENT = ""'), 2, 0.67),
    "warns": (replacing(CODE, "    if y", "    import sys; sys.stderr.write('x')\n    if y"), 2, 2),
    "crash": (setting(CODE, "import os\ndef visit(*given):\n    os._exit(1)"), None, None),
    "<b>markup": (setting(WRITTEN, "<script>alert(1)</script>"), 2, 2),
}
ODD_NAMES = ["=1+1", "+1", "-1", "@A1", "007", "学生 七", "طالب ٧"]
PLAIN = [*ODD_NAMES, "twin", "twin", "same 1", "same 2", "untouched"]
CLASS = [*(DAMAGED | FAULTY).items(), *((name, (unchanged, 2, 2)) for name in PLAIN)]
UNREADABLE = {
    "cut short": ("a.ipynb", b'{"cells": [{"cell_type'),
    "empty": ("a.ipynb", b""),
    "printed": ("a.pdf", b"%PDF-1.7\xff"),
}


def write(folder, name, number, file, data):
    path = folder / f"{name}_{number}_assignsubmission_file" / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("downloads")
    small_course(course, VISIT, TIGHT)
    release = released(course, NAME)
    for number, (name, (change, *_)) in enumerate(CLASS):
        notebook = copy.deepcopy(release.notebook)
        student = "S 99" if name.startswith("same") else f"s{number:02}"
        if name != "untouched":
            cell(notebook, "student").source = f"STUDENT = {student!r}"
            cell(notebook, CODE).source = SOLUTION
            cell(notebook, WRITTEN).source = f"Working number {number}."
            cell(notebook, TYPED).source = typed_cell(Homework(**release.homework), student)
        change(notebook)
        file = f"{NAME} (1).ipynb.json" if name == "renamed" else f"{NAME}.ipynb"
        write(folder, name, number, file, notebook)
    for number, (name, (file, data)) in enumerate(UNREADABLE.items(), len(CLASS)):
        write(folder, name, number, file, data)
    before = contents(folder)
    main([str(course), NAME, str(folder)])
    return course, folder, before


def rows(course):
    return sorted((Row(*row) for row in sheet(course)), key=lambda row: int(row.number))


def named(course, name):
    return next(row for row in rows(course) if row.name == name)


def feedback(course, name):
    return (course / "marks" / NAME / "feedback" / f"{named(course, name).id}.html").read_text(
        "utf-8"
    )


def test_each_mark(marked):
    assert len(CLASS) == 3 * len(DAMAGED) == 30
    expected = [(name, 0, 0) if name == "untouched" else (name, a, b) for name, (_, a, b) in CLASS]
    expected += [(name, None, None) for name in UNREADABLE]
    found = rows(marked[0])
    assert [(row.name, row.visit, row.tight) for row in found] == expected
    totals = [None if a is None else round(a + b, 2) for _, a, b in expected]
    assert [row.total for row in found] == totals


def test_each_problem_is_named(marked):
    problems = {row.name: row.problem for row in rows(marked[0]) if row.problem}
    expected = {
        "crash": "stopped Python",
        "no number": "STUDENT is empty",
        "same 1": "typed by: same 2",
        "same 2": "typed by: same 1",
        "cut short": "cannot be read",
        "empty": "cannot be read",
        "printed": "among: a.pdf",
    }
    assert problems.keys() == expected.keys()
    assert all(expected[name] in problems[name] for name in expected), problems


def test_the_originals_are_unchanged(marked):
    _, folder, before = marked
    assert contents(folder) == before


def test_feedback_explains_and_keeps_text_as_text(marked):
    course = marked[0]
    assert "SyntaxError: expected &#x27;:&#x27;" in feedback(course, "syntax")
    assert "expected: " in feedback(course, "strict")  # on the visible seed
    assert "cannot be read" in feedback(course, "empty")
    assert "same 2" not in feedback(course, "same 1")
    page = feedback(course, "<b>markup")
    assert "alert(1)" in page and not re.search(r"<\s*(b|script)>", page)


def test_no_feedback_shows_a_hidden_seed_or_case(marked):
    course = marked[0]
    student = named(course, "memorised").id
    nbgrader(course, "generate_feedback", NAME, "--student", student)
    theirs = (course / "feedback" / student / NAME / f"{NAME}.html").read_text("utf-8")
    for page in theirs, feedback(course, "memorised"):
        assert page.count("wrong on hidden data") == 3
        assert "expected: " not in page and "The input was" not in page
    secret = stored_or_new(course)
    hidden = {s for row in rows(course) for k in (1, 2, 3) for s in seeds(secret, row.id, VISIT, k)}
    assert len(hidden) == 33 * 3 * 3
    written = [*course.rglob("*.html"), *course.rglob("*.ipynb")]
    text = "".join(path.read_text("utf-8") for path in written)
    assert secret not in text and hidden.isdisjoint(map(int, re.findall(r"\d{5,80}", text)))


def test_written_answers_reach_formgrader_and_hand_marks_are_kept(marked):
    course, folder, _ = marked
    waiting = [row for row in rows(course) if row.unmarked]
    assert len(waiting) == 28  # not the untouched notebook, nor the crash
    formgrader = NbGraderAPI(CourseDirectory(root=str(course), course_id="glmlib"))
    listed = formgrader.get_notebook_submissions(NAME, NAME)
    assert {s["student"] for s in listed if s["needs_manual_grade"]} == {r.id for r in waiting}
    for row in waiting[: len(DAMAGED)]:
        text = (course / "autograded" / row.id / NAME / f"{NAME}.ipynb").read_text("utf-8")
        assert text.count(f"Working number {row.number}.") == 1
    with Gradebook(f"sqlite:///{course}/gradebook.db", "glmlib") as gradebook:
        for row in waiting[:2]:
            gradebook.find_grade(WRITTEN, NAME, NAME, row.id).manual_score = 1.5
            gradebook.find_comment(WRITTEN, NAME, NAME, row.id).manual_comment = "Is a<b?"
        gradebook.db.commit()
    # The second of them hands in again.
    [path] = folder.glob("blank copy_*/*")
    original = path.read_text()
    path.write_text(original.replace("Working number", "Other working"))
    main([str(course), NAME, str(folder)])
    path.write_text(original)
    first, second, third = rows(course)[:3]
    assert (first.total, first.unmarked, first.problem) == (5.5, None, None)
    assert second.total == 5.5 and "Changed since you marked it" in second.problem
    assert third.total == 4 and third.unmarked
    assert "Is a&lt;b?" in feedback(course, first.name)
    assert (course / "marks" / NAME / "nbgrader.log").read_text().count("Autograding") == 2
