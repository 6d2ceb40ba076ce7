"""Each student's own numbers, and the cell that shows them."""

import re

import numpy as np
import pytest

from glmlib.teach.exercises import homework as module
from glmlib.teach.exercises.homework import Homework
from glmlib.teach.exercises.pencil.definition import Blank, labels, load
from glmlib.teach.exercises.pencil.evaluation import value
from glmlib.teach.exercises.pencil.own_numbers import mark_value
from glmlib.teach.failure import CheckFailed
from tools.teachers.course import homework_settings

TIGHT = "ex-perceptron-tight"


@pytest.fixture
def homework(monkeypatch):
    monkeypatch.setattr(module, "show_formula", print)
    return Homework(**homework_settings([TIGHT], "course"))


def test_in_the_whole_book_the_value_passes_and_the_formula_and_most_friends_fail():
    homework = Homework(**homework_settings(labels(), "course"))
    formulas = sum(bool(blank.symbols) for label in labels() for blank in load(label).values())
    copied = []
    for label in homework.own:
        mine, theirs = (homework.numbers(label, student) for student in ("07", "08"))
        for name, numbers in mine.items():
            blank = load(label)[name]

            def passes(point, blank=blank, numbers=numbers):
                entries = np.ravel(value(blank, blank.solution, point))
                typed = ", ".join(
                    f"{float(f'{each:.3g}'):.12f}".rstrip("0") + "0" for each in entries
                )
                exact = ", ".join(f"{each:.0f}" for each in entries)
                typed = exact if (entries == entries.round()).all() else typed
                return mark_value(blank, numbers, typed).verdict.right

            assert passes(numbers), (label, name)
            assert not mark_value(blank, numbers, blank.solution).verdict.right
            copied.append(passes(theirs[name]))
    assert len(copied) > formulas / 2 and np.mean(copied) < 0.1


def test_the_numbers_that_are_shown_are_those_that_are_marked(homework, capsys):
    assert homework.own[TIGHT].keys() == {"margin", "bound"}  # the number of updates never varies
    homework.answer(TIGHT, "Student 07")
    N, a = re.search(r"N = ([\d.]+).*?a = ([\d.]+)", capsys.readouterr().out).groups()
    homework.answer(TIGHT, " student ０７", margin=f"{a}/sqrt({N})", updates="N", bound="1")
    homework.grade(TIGHT, "margin")
    homework.grade(TIGHT, "updates")
    with pytest.raises(CheckFailed, match="wrong"):
        homework.grade(TIGHT, "bound")


def test_the_numbers_depend_on_the_course(homework):
    drawn = {str(Homework(course, homework.own).numbers(TIGHT, "07")) for course in "abc"}
    assert len(drawn) > 1


def test_the_cell_says_only_whether_an_answer_can_be_read(homework, capsys):
    shown = []
    for updates in "N", "2N":
        homework.answer(TIGHT, "07", updates=updates, margin="a/sqrt(N)")
        shown.append(capsys.readouterr().out)
    assert shown[1] != shown[0] == shown[1].replace("T = 2N", "T = N")
    assert "cannot be read, because `a` is not given here. Use only numbers" in shown[0]


def test_an_installation_that_draws_other_numbers_says_so(homework):
    homework.own[TIGHT]["margin"] = 1
    with pytest.raises(CheckFailed, match="draws other numbers"):
        homework.answer(TIGHT, "07")


@pytest.mark.parametrize(
    ("a", "typed", "right"),
    [
        (443.31, "443", True),
        (443.31, "443.3", True),
        (443.31, "440", False),
        (1287.0, "1290", False),
    ],
)
def test_three_digits_pass_with_no_decimal_point_but_a_count_is_exact(a, typed, right):
    assert mark_value(Blank("n", "n", "n", "a"), {"a": a}, typed).verdict.right == right
