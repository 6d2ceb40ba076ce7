"""`python -m tools.grade` on a course with seeds in its tests, and on nbgrader's own folder."""

import re

import pytest
from courses import NAME, cell, configure, contents, nbgrader, sheet, small_course, submit

from glmlib.teach.exercises.definition import load
from tools.teachers.grading.command import main

LABEL = "ex-perceptron-implement"
SOLUTION = load(LABEL).solution
SEEDS = [3962810522, 1313429251, 3206104504]


def as_first_written(notebook):
    """No version, no cell for the student's number, 1 point for a part, and seeds in the open."""
    del notebook.metadata["glmlib"]
    notebook.cells.remove(cell(notebook, "student"))
    cell(notebook, "imports").source = "import numpy as np\n\nfrom glmlib.teach import exercises"
    for k in 1, 2, 3:
        test = cell(notebook, f"{LABEL}-part-{k}")
        test.metadata.nbgrader.points = 1
        test.source = (
            f'exercises.grade("{LABEL}", {k}, globals())\n### BEGIN HIDDEN TESTS\n'
            f'exercise = "{LABEL}"\nfor seed in {SEEDS}:\n'
            f"    exercises.grade(exercise, {k}, globals(), seed)\n### END HIDDEN TESTS"
        )


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    small_course(course := tmp_path_factory.mktemp("course"), LABEL, edit=as_first_written)
    (course / "private" / "secret.json").unlink()
    return course


def test_it_is_marked_with_no_seed_shown_and_a_loop_costs_only_its_part(course):
    looping = SOLUTION.replace("    for _ in", "    while True: pass\n    for _ in")
    submit(course, "right", NAME, f"{LABEL}-answer", SOLUTION)
    submit(course, "looping", NAME, f"{LABEL}-answer", looping)
    # Only the loop has a short limit, so no right answer can meet it on a busy machine.
    configure(
        course,
        "seen = []\n"
        "def limit(cell):\n"
        "    if 'def train' in cell.source: seen.append('while True' in cell.source)\n"
        f"    return 10 if '\"{LABEL}\", 3' in cell.source and seen[-1] else 300\n"
        "c.Execute.timeout_func = limit\n",
    )
    before = contents(course / "submitted")
    main([str(course), NAME, str(course / "submitted")])
    assert contents(course / "submitted") == before
    looping, right = sheet(course)
    assert right == ("right", None, None, 3, 3, None, None, "right")
    assert looping[3:5] == (2, 2) and "time limit: Exercise 1.4" in looping[6]
    nbgrader(course, "generate_feedback", NAME)
    pages = [path.read_text("utf-8") for path in course.rglob("*.html")]
    assert len(pages) == 4 and not re.search("|".join(map(str, SEEDS)), "".join(pages))


@pytest.mark.parametrize(
    ("assignment", "folder", "message"),
    [
        ("02-dual", "source", f"Released so far: {NAME}"),
        (NAME, "class.zip", "not a folder"),
        (NAME, ".", "would write in"),
    ],
)
def test_a_wrong_argument_is_named(course, capsys, assignment, folder, message):
    with pytest.raises(SystemExit):
        main([str(course), assignment, str(course / folder)])
    assert message in capsys.readouterr().err
