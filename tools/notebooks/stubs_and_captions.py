"""Write the parts of a chapter that no author types: stubs, folds, titles and captions."""

from itertools import pairwise

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.pencil import definition as pencil
from tools import words
from tools.notebooks.cell_ids import derived_id
from tools.notebooks.cells import CAPTION, FOLD, blanks_label, stub_label, tags
from tools.notebooks.exercises import exercises, is_solution, split, write_grade_in_title
from tools.notebooks.quiz import number_questions
from tools.words import gettext


def regenerate(chapter: NotebookNode) -> None:
    """Bring those parts up to date. Every cell must have an id of its own."""
    caption_ids = {
        figure.id: below.id for figure, below in pairwise(chapter.cells) if CAPTION in tags(below)
    }
    chapter.cells = [cell for cell in chapter.cells if CAPTION not in tags(cell)]
    number_questions(chapter)
    for exercise in exercises(chapter):
        write_grade_in_title(exercise)
    for cell in split(chapter)[1]:
        if stub_label(cell):
            _write_stub(cell)
        elif label := blanks_label(cell):
            cell.source = pencil.stub(label)
            cell.metadata.tags = ["blanks"]
        elif is_solution(cell):
            _fold_solution(cell)
    cells = []
    for cell in chapter.cells:
        cells.append(cell)
        if caption := _caption_cell(cell):
            caption.id = caption_ids.get(cell.id, derived_id(cell, CAPTION))
            cells.append(caption)
    chapter.cells = cells


def _write_stub(cell: NotebookNode) -> None:
    label = stub_label(cell)
    cell.source = f'{load(label).stub}\n\n\nexercises.check("{label}", globals())'
    cell.metadata.tags = ["exercise"]


def _fold_solution(cell: NotebookNode) -> None:
    if cell.cell_type == "markdown":
        cell.metadata.tags = ["solution"]
    else:
        cell.metadata.tags = ["solution", *tags(cell) & {"check"}, "hide-cell"]
        cell.source = FOLD + cell.source.removeprefix(FOLD)


def _caption_cell(figure: NotebookNode) -> NotebookNode | None:
    """Jupyter does not show the caption in a cell's metadata. The book drops this copy."""
    caption = figure.metadata.get("mystnb", {}).get("figure", {}).get("caption")
    if not caption:
        return None
    text = gettext(words.CAPTION).format(caption=caption)
    if "solution" not in tags(figure):
        return new_markdown_cell(text, metadata={"tags": [CAPTION, "remove-cell"]})
    folded = f":::{{admonition}} {gettext(words.SOLUTION_CAPTION)}\n:class: dropdown\n\n{text}\n:::"
    return new_markdown_cell(folded, metadata={"tags": [CAPTION, "solution", "remove-cell"]})
