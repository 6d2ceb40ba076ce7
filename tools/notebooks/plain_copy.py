"""A chapter as a notebook that stands alone, for the download button and the hand-outs."""

import copy
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tools import words
from tools.notebooks.cells import CAPTION, is_for_student, tags
from tools.notebooks.normal_form import normalise
from tools.notebooks.plain_markdown import Converter, numbers, repository
from tools.translation import edition
from tools.words import gettext


def setup_note() -> str:
    url = repository()
    install = (
        gettext(words.INSTALL_FROM_URL).format(url=url)
        if url
        else gettext(words.INSTALL_FROM_FOLDER)
    )
    return gettext(words.SETUP).format(install=install)


def plain_copy(
    path: Path, cells: list[NotebookNode] | None = None, beside: Collection[str] = ()
) -> NotebookNode:
    """The chapter, or only these cells of it, with the book's numbers and a note on installing.

    ``beside`` names the files that will be in the copy's folder.
    """
    notebook = edition.notebook(path)
    converter = Converter(numbers(notebook, int(path.name[:2])), beside)
    note = new_markdown_cell(setup_note(), id="setup-note")
    notebook.cells = [note, *copy.deepcopy(cells or notebook.cells)]
    normalise(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = converter.convert(cell.source)
        if CAPTION in tags(cell):
            cell.metadata.tags.remove("remove-cell")
        if cell.cell_type == "code" and ("solution" in tags(cell) or is_for_student(cell)):
            cell.outputs = []
            cell.execution_count = None
        if cell.cell_type == "code" and "jupyter" in cell.metadata:
            _fold_in_colab(cell)
    return notebook


def _fold_in_colab(cell: NotebookNode) -> None:
    """Give the cell a title, which is also the one line that JupyterLab shows of a folded cell."""
    titles = {
        "solution": gettext(
            words.FOLDED_SOLUTION
        ),  # first, since its comment could give the answer away
        "imports": gettext(words.FOLDED_IMPORTS),
        "check": _opening_sentence(cell.source) or gettext(words.FOLDED_CHECK),
        "hide-input": gettext(words.FOLDED_DRAWING),
    }
    title = next((titles[tag] for tag in titles if tag in tags(cell)), gettext(words.FOLDED_CODE))
    code = cell.source.removeprefix(f"# {title}.\n")  # so as not to say it twice
    cell.source = f"# @title {title}\n{code}"
    cell.metadata.cellView = "form"


def _opening_sentence(code: str) -> str:
    """The first sentence of the comment with which the code starts, without its full stop."""
    comment = takewhile(lambda line: line.startswith("#"), code.splitlines())
    text = " ".join(line.removeprefix("#").strip() for line in comment)
    return text.partition(". ")[0].removesuffix(".")
