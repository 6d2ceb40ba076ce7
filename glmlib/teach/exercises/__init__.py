"""Checks that judge a student's own functions, and the answers that a student types."""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from glmlib.teach.console import say
from glmlib.teach.display import show_code, show_formula
from glmlib.teach.exercises.cells import followed
from glmlib.teach.exercises.definition import Part, load
from glmlib.teach.exercises.folding import fold_answer
from glmlib.teach.exercises.judge import report
from glmlib.teach.exercises.on_screen import verdicts
from glmlib.teach.failure import CheckFailed

__all__ = ["Part", "answer", "check", "fold_answer", "grade", "solution"]

followed()  # from now on, so that a check knows which cell has defined what


def check(label: str, names: Mapping[str, Any]) -> None:
    """Say of each part of an exercise whether it is not attempted, wrong or right.

    ``names`` holds the student's functions: in a notebook, pass ``globals()``, in the cell that
    defines them.
    """
    say(report(verdicts(load(label).parts, names, same_cell=True)))


def answer(label: str, /, **typed: str) -> None:
    """Typeset each typed answer of a pencil exercise, and say whether it is right.

    An answer is text of up to 300 characters, such as ``"1/(1 + e^(-s))"``, or the same in LaTeX.
    """
    from glmlib.teach.exercises.pencil import marking  # not above: lark is slow to import in a page

    marked = marking.mark_all(label, typed)
    for each in marked:
        if each.latex:
            show_formula(each.latex)
    say(report([each.verdict for each in marked]))


def grade(exercise: str | Path, part: int, names: Mapping[str, Any], seed: int = 0) -> None:
    """Raise an AssertionError unless this part, counted from 1, is right on the seed's data.

    ``exercise`` is a label, or the ``Path`` of a file that defines a private exercise.
    """
    [verdict] = verdicts([load(exercise).parts[part - 1]], names, seed)
    if not verdict.right:
        raise CheckFailed(verdict.text)
    say(f"{verdict.mark} {verdict.text}")


def solution(label: str) -> ModuleType:
    """Display the book's solution, and return the module that holds its functions."""
    exercise = load(label)
    show_code(exercise.solution)
    return exercise.module
