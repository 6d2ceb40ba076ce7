"""Write hand-outs: the chapters in plain Markdown, with a place for each answer and no solution."""

import argparse
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from glmlib.teach.language import use_language
from tools import words
from tools.chapters import CHAPTERS, ROOT, ChapterError, chapter_path
from tools.notebooks.cell_ids import derived_id
from tools.notebooks.exercises import exercises, split
from tools.notebooks.plain_copy import plain_copy
from tools.translation import edition
from tools.words import gettext

LINKED_PAGES = ["notation.md", "glossary.md", "references.md"]


def handout(path: Path, beside: Collection[str] = ()) -> NotebookNode:
    chapter = edition.notebook(path)
    cells = split(chapter)[0]
    for exercise in exercises(chapter):
        cells.append(exercise.statement)
        cells += [exercise.blanks] if exercise.blanks else []
        cells += [exercise.stub] if exercise.stub else _room_to_work(exercise.statement)
    return plain_copy(path, cells, beside)


def _room_to_work(statement: NotebookNode) -> list[NotebookNode]:
    return [
        new_markdown_cell(gettext(words.YOUR_ANSWER), id=derived_id(statement, "answer")),
        new_code_cell(f"# {gettext(words.YOUR_CODE)}", id=derived_id(statement, "code")),
    ]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.handouts", description=__doc__)
    parser.add_argument("chapters", nargs="*", type=chapter_path, help="numbers; default: all")
    parser.add_argument("--output", type=Path, default=ROOT / "_build" / "handouts")
    edition.add_language_option(parser)
    options = parser.parse_args(arguments)
    use_language(options.language)
    paths = options.chapters or CHAPTERS
    options.output.mkdir(parents=True, exist_ok=True)
    beside = [*LINKED_PAGES, *(path.name for path in paths)]
    for path in paths:
        try:
            nbformat.write(handout(path, beside), options.output / path.name)
        except ChapterError as error:
            parser.error(f"in {path.name}:\n{error}")
    for name in LINKED_PAGES:
        (options.output / name).write_text(edition.page(ROOT / "book" / name), "utf-8")
    print(f"Wrote the hand-outs to {options.output}")
