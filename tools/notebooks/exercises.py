"""Split a chapter into its lesson and its exercises, and each exercise into its cells."""

import re
from itertools import pairwise
from typing import NamedTuple

from nbformat import NotebookNode

from tools import words
from tools.chapters import ChapterError
from tools.notebooks import myst
from tools.notebooks.cells import EXERCISES_HEADING, blanks_label, is_for_student, stub_label, tags
from tools.words import gettext

GRADES = ("routine", "moderate", "hard")  # as in the option `:class: grade-hard`
GRADE_SEPARATOR = " · "  # in a title, before the word for the grade
SHOWS_SOLUTION = re.compile(r"\{solution\}|\bexercises\.\w+\(")
STARTS_EXERCISES = re.compile(r"\{exercise\}|^## Exercises\s*$", re.MULTILINE)
QUOTED_CHARACTERS = 80  # enough to find a cell by


class ExerciseCells(NamedTuple):
    label: str
    grade: str
    statement: NotebookNode
    stub: NotebookNode | None  # where the student writes code
    blanks: NotebookNode | None  # where the student types answers in mathematics
    solution: list[NotebookNode]


def statement(cell: NotebookNode) -> myst.Box | None:
    """The labelled exercise, if the cell holds that and nothing else."""
    text = cell.source.strip()
    if cell.cell_type != "markdown" or "{exercise}" not in text or "{solution}" in text:
        return None
    whole_cell = slice(0, text.count("\n") + 1)
    match myst.blocks(text):
        case [myst.Box(kind="exercise") as box] if box.label and box.lines == whole_cell:
            return box
    return None


def is_solution(cell: NotebookNode) -> bool:
    """Among the exercises, all is a solution but the statements and the stubs. No tag decides."""
    return not (statement(cell) or is_for_student(cell))


def split(chapter: NotebookNode) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """The lesson, up to and with the heading of the exercises; and the cells after it."""
    if not any(map(_belongs_to_exercises, chapter.cells)):
        return list(chapter.cells), []
    if missing := _missing_marks(chapter):
        raise ChapterError("\n".join(missing))
    end = _heading_places(chapter)[0] + 1
    for cell in chapter.cells[:end]:
        if "solution" in tags(cell) or SHOWS_SOLUTION.search(cell.source):
            raise ChapterError(
                f"A solution stands before the cell tagged `{EXERCISES_HEADING}`: {_opening(cell)}"
            )
    for cell in chapter.cells[end:]:
        if "{exercise}" in cell.source and not statement(cell):
            raise ChapterError(f"An exercise needs a label and a cell of its own: {_opening(cell)}")
    return chapter.cells[:end], chapter.cells[end:]


def exercises(chapter: NotebookNode) -> list[ExerciseCells]:
    cells = split(chapter)[1]
    boxes = {place: box for place, cell in enumerate(cells) if (box := statement(cell))}
    found = []
    for start, end in pairwise([*boxes, len(cells)]):
        box = boxes[start]
        [grade] = _grades(box)
        below = cells[start + 1 : end]
        stub = next(filter(stub_label, below), None)
        blanks = next(filter(blanks_label, below), None)
        solution = [cell for cell in below if is_solution(cell)]
        found.append(ExerciseCells(box.label, grade, cells[start], stub, blanks, solution))
    return found


def write_grade_in_title(exercise: ExerciseCells) -> None:
    """End the title with the word for its grade. JupyterLab shows a title and no option."""
    opening, newline, rest = exercise.statement.source.strip().partition("\n")
    title = opening.rsplit(GRADE_SEPARATOR, maxsplit=1)[0].rstrip()
    exercise.statement.source = (
        title + GRADE_SEPARATOR + gettext(words.GRADES[exercise.grade]) + newline + rest
    )


def _belongs_to_exercises(cell: NotebookNode) -> bool:
    """Any sign counts, so that a forgotten tag never puts a solution in a hand-out."""
    is_tagged = tags(cell) & {EXERCISES_HEADING, "solution"}
    return bool(
        is_tagged or STARTS_EXERCISES.search(cell.source) or SHOWS_SOLUTION.search(cell.source)
    )


def _heading_places(chapter: NotebookNode) -> list[int]:
    return [place for place, cell in enumerate(chapter.cells) if EXERCISES_HEADING in tags(cell)]


def _grades(box: myst.Box) -> list[str]:
    return [grade for grade in GRADES if f"grade-{grade}" in box.classes]


def _missing_marks(chapter: NotebookNode) -> list[str]:
    """A line for each tag or option that the author has still to add."""
    lines = []
    headings = len(_heading_places(chapter))
    if headings == 0:
        lines.append(
            f"Add the tag `{EXERCISES_HEADING}` to the cell that holds the heading of the "
            "exercises, such as `## Exercises`. In JupyterLab, tags are in the property inspector."
        )
    elif headings > 1:
        lines.append(f"Keep the tag `{EXERCISES_HEADING}` on one cell: {headings} cells have it.")
    for box in filter(None, map(statement, chapter.cells)):
        if len(_grades(box)) == 1:
            continue
        title_ending = box.title.rpartition(GRADE_SEPARATOR)[2]
        if title_ending in GRADES and not box.classes:
            lines.append(
                f"Below `:label: {box.label}`, add the line `:class: grade-{title_ending}`."
            )
        else:
            choices = ", ".join(f"`:class: grade-{grade}`" for grade in GRADES)
            lines.append(f"Give {box.label} exactly one of {choices}.")
    return lines


def _opening(cell: NotebookNode) -> str:
    return repr(cell.source[:QUOTED_CHARACTERS])
