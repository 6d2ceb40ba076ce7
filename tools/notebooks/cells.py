"""What a cell is for, as its tags and its last line say."""

import re

from nbformat import NotebookNode

EXERCISES_HEADING = "exercises-heading"  # tags the last cell of the lesson
CAPTION = "caption"  # tags the copy of a figure's caption that Jupyter shows
FOLD = "exercises.fold_answer()\n"  # starts each code cell of a solution
CHECK_CALL = re.compile(r'^exercises\.check\("([\w-]+)", globals\(\)\)\Z', re.MULTILINE)
ANSWER_CALL = re.compile(r'^exercises\.answer\(\s*"([\w-]+)".*\)\Z', re.MULTILINE | re.DOTALL)
QUIZ = "quiz"  # tags each question of the quiz


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def stub_label(cell: NotebookNode) -> str:
    """The label of the coding exercise that the student answers in this cell, or nothing."""
    call = CHECK_CALL.search(cell.source) if cell.cell_type == "code" else None
    return call[1] if call else ""


def blanks_label(cell: NotebookNode) -> str:
    """The label of the pencil exercise whose answers are typed in this cell, or nothing."""
    call = ANSWER_CALL.search(cell.source) if cell.cell_type == "code" else None
    return call[1] if call else ""


def is_for_student(cell: NotebookNode) -> bool:
    return bool(stub_label(cell) or blanks_label(cell))
