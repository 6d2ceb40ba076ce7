"""Whose files are whose, what is taken from them, and the sheet: all without nbgrader."""

import json

import openpyxl
import pytest

from glmlib.teach.exercises.definition import labels, load
from tools.chapters import chapter_path
from tools.teachers.course import from_chapter, from_private
from tools.teachers.grading import reading
from tools.teachers.grading.reading import Cell, Unreadable
from tools.teachers.grading.recovery import clean_notebook, from_files, recover
from tools.teachers.grading.release import Release
from tools.teachers.grading.results import Result
from tools.teachers.grading.sheet import write_sheet
from tools.teachers.grading.submissions import Submission, submissions

CODE, WRITTEN = "ex-perceptron-visit-answer", "ex-perceptron-convex-answer"
TYPED = "ex-perceptron-order-typed"
VISIT = "def visit(x):\n    return 1"


@pytest.fixture(scope="module")
def release():
    return Release(from_chapter(chapter_path("1")))


def code(source, name=""):
    return Cell("code", name, source)


def text(source, name=""):
    return Cell("markdown", name, source)


def saved(path, source, name=CODE):
    cell = {"cell_type": "code", "source": source, "metadata": {"nbgrader": {"grade_id": name}}}
    path.write_text(json.dumps({"cells": [cell]}))
    return path


def test_points_follow_the_grade(release):
    assert list(release.most.values()) == pytest.approx([2, 2, 2, 4, 4, 4, 4, 6])
    assert release.cells["ex-perceptron-tight-answer"].metadata.nbgrader.points == 2


def test_a_private_exercise_may_state_its_grade(tmp_path):
    path = tmp_path / "own.py"
    source = '"""Do it."""\nfrom glmlib.teach.exercises.bank.perceptron_visit import PARTS\n'
    path.write_text(f"{source}GRADE = 'hard'")
    assert Release(from_private(path)).most == {"own": 6}
    path.write_text(f"{source}GRADE = 'very hard'")
    with pytest.raises(ValueError, match="routine, moderate, hard"):
        from_private(path)


def test_each_layout(tmp_path):
    expected = {
        ("student 07", "11"): ["student 07_11_assignsubmission_file/a.ipynb"],
        ("student 07", "12"): ["student 07_12_assignsubmission_file_/a.ipynb"],
        ("学生", "13"): [f"学生_13_assignsubmission_file_{n}.ipynb" for n in "ab"],
        ("student08", "14"): ["student08_14_901_a.ipynb", "student08_LATE_14_902_a_1_2_b.ipynb"],
        ("s.09", ""): ["s.09/week 1/a.ipynb"],
        ("s.10", ""): ["s.10.ipynb"],
        ("[*]", ""): ["[*].ipynb"],
        ("[?]", ""): ["[?].ipynb"],
    }
    litter = ["__MACOSX/s.09/a.ipynb", "s.09/.ipynb_checkpoints/a.ipynb", ".DS_Store"]
    for name in sum(expected.values(), litter):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = submissions(tmp_path)
    files = {
        (s.name, s.number): [f.relative_to(tmp_path).as_posix() for f in s.files] for s in found
    }
    assert files == expected
    assert len({each.id for each in found}) == len(expected)
    assert all(each.id.isascii() and set(each.id).isdisjoint(" [*?") for each in found)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([code(f"{VISIT}\nslow()\nx = slow()", CODE)], VISIT),
        ([code(f"%%time\n{VISIT}\n!ls", CODE)], VISIT),
        ([text(f"```python\n{VISIT}\n```")], VISIT),
        ([code("def visit(): return 0", CODE), code(VISIT, CODE)], VISIT),
        ([code(VISIT, CODE), code("def visit(x):\n    raise NotImplementedError()", CODE)], VISIT),
        ([code(VISIT, CODE), code("def visit(): return 0"), code("visit = 3")], VISIT),
        ([code("def visit(:", CODE), code(VISIT)], VISIT),
        (
            [code("sum = slow()"), code("def visit(x): return sum(x)", CODE)],
            "def visit(x): return sum(x)",
        ),
        (
            [code("import math; slow()\nA = 1\nA += math.e\nB = 2"), code("def visit(): A()")],
            "import math\n\n\nA = 1\n\n\nA += math.e\n\n\ndef visit(): A()",
        ),
        (
            [code("def f(): old()"), code("@cache\ndef visit(): f()\ndef f(): new()", CODE)],
            "@cache\ndef visit(): f()\n\n\ndef f(): new()",
        ),
        (
            [code("from numpy import sum"), code("def visit(): sum()", CODE)],
            "from numpy import sum\n\n\ndef visit(): sum()",
        ),
        (
            [code("from numpy import *"), code("def visit(): dot()", CODE)],
            "from numpy import *\n\n\ndef visit(): dot()",
        ),
    ],
)
def test_only_the_function_and_what_it_needs_are_taken(release, cells, expected):
    assert recover(cells, release).sources == {CODE: expected}


def test_each_solution_of_the_book_is_taken_whole(release):
    for label in labels():
        solution = load(label).solution
        notebook = clean_notebook(recover([code("", CODE)], release), release)
        Release(notebook).cells[CODE].source = solution
        found = recover([code(f"{solution}\nslow()")], Release(notebook)).sources[CODE]
        assert found.split() == solution.split()


@pytest.mark.parametrize("source", ["def visit(x)\n    return 1", f"{VISIT}\nreturn 2", "\0"])
def test_a_syntax_error_is_raised_in_its_own_cell(release, source):
    found = recover([code(source, CODE), code("def averaged(): return 2")], release).sources
    assert found["ex-perceptron-averaged-answer"] == "def averaged(): return 2"
    compiled = compile(found[CODE], "cell", "exec")
    with pytest.raises(SyntaxError):
        exec(compiled)


def test_typed_answers_are_taken_as_text_and_never_run(release):
    cells = [
        Cell(
            "code", TYPED, 'homework.answer("ex-perceptron-order", weights="1")', "STUDENT = '07'"
        ),
        code('exercises.answer("ex-perceptron-order", weights="2", intercept=slow(), other="3")'),
    ]
    answers = recover(cells, release)
    assert answers.student == "07"
    assert "weights='1'" in answers.sources[TYPED] and "other" not in answers.sources[TYPED]
    assert "intercept='slow()'" in answers.sources[TYPED]


def test_text_below_a_statement_is_its_answer_with_its_pictures(release):
    convex, tight = (release.statements[f"ex-perceptron-{n}"] for n in ("convex", "tight"))
    picture = (("image.png", "image/png", "AAAA"),)
    cells = [
        text(f"{convex}\nFirst."),
        text("YOUR ANSWER HERE", WRITTEN),
        code("slow()"),
        Cell("markdown", "", "<b>$a<b$ ![](attachment:image.png)", pictures=picture),
        text(tight),
        text("Of the next."),
    ]
    answers = recover(cells, release)
    assert answers.sources == {
        WRITTEN: "First.\n\n< b>$a< b$ ![](attachment:1-image.png)",
        "ex-perceptron-tight-answer": "Of the next.",
    }
    cell = Release(clean_notebook(answers, release)).cells[WRITTEN]
    assert cell.attachments == {"1-image.png": {"image/png": "AAAA"}}


def test_two_notebooks_are_refused_only_if_their_answers_differ(release, tmp_path):
    files = [
        saved(tmp_path / "blank.ipynb", ""),
        saved(tmp_path / "a.ipynb", VISIT),
        saved(tmp_path / "b.txt", f"{VISIT}\nscratch()"),
        saved(tmp_path / "other.ipynb", "def visit(): return 2", "ex-dual-implement-answer"),
        tmp_path / "lost.ipynb",
    ]
    answers, notes = from_files(files, release)
    assert answers.sources == {CODE: VISIT}
    assert notes == ["lost.ipynb cannot be read as a notebook."]
    with pytest.raises(Unreadable, match="different answers: a.ipynb, b.txt, c.ipynb"):
        from_files([*files, saved(tmp_path / "c.ipynb", "def visit(): return 2")], release)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\xff\xfe\xfd", "cannot be read"),
        (b"[" * 500_000, "cannot be read"),
        (b'{"cells": 3}', "cannot be read"),
        (
            b'{"cells": [3, {"source": [3, "\\ud800"], "metadata": [], "outputs": 3}]}',
            "No notebook",
        ),
        (b" " * 1_000_001, "larger than 1 MB"),
    ],
    ids=["binary", "nested", "no cells", "odd cells", "large"],
)
def test_a_bad_file_is_reported(release, tmp_path, monkeypatch, data, reason):
    monkeypatch.setattr(reading, "MOST_MEGABYTES", 1)
    (path := tmp_path / "a.ipynb").write_bytes(data)
    with pytest.raises(Unreadable, match=reason):
        from_files([path], release)


def test_names_are_stored_as_text(release, tmp_path):
    names = ["=1+1", "+1", "-1", "@A1", "007", "#N/A", "学生", "طالب", "a\x07\udcff"]
    results = [Result(Submission(name, "01"), name) for name in names]
    write_sheet(results, release, tmp_path / "marks.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "marks.xlsx").active.rows)[1:]
    assert [row[0].value for row in rows] == [*names[:-1], "a??"]
    assert {cell.data_type for row in rows for cell in row[:3]} == {"s"}
