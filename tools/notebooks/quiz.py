"""Read the questions of a chapter's quiz. docs/writing.md shows their markup."""

import re
from typing import NamedTuple

from nbformat import NotebookNode

from tools import words
from tools.chapters import ChapterError
from tools.notebooks import myst
from tools.notebooks.cells import QUIZ, tags
from tools.words import gettext

RIGHT, WRONG = "✓", "✗"  # each reason starts with one of these
ITEM = re.compile(r"^\d\. (.+)$", re.MULTILINE)
TITLE = re.compile(r"^(:{3,}\{admonition\}).*$", re.MULTILINE)


class Option(NamedTuple):
    text: str
    is_right: bool
    reason: str


class Question(NamedTuple):
    label: str
    text: str
    options: list[Option]


def question(cell: NotebookNode) -> Question:
    """The question that a cell holds. Its texts are Markdown."""
    match myst.blocks(cell.source):
        case [myst.Box(kind="admonition", options={"name": label}) as box] if QUIZ in box.classes:
            *_, answer = myst.blocks(box.body)
        case _:
            raise ChapterError(f"A question is one box, with the class `{QUIZ}` and a `:name:`.")
    if not (isinstance(answer, myst.Box) and "dropdown" in answer.classes):
        raise ChapterError(f"{label} must end with a box of reasons, of the class `dropdown`.")
    asking = "\n".join(box.body.splitlines()[: answer.lines.start])
    texts, reasons = ITEM.findall(asking), ITEM.findall(answer.body)
    marks = [reason[0] for reason in reasons]
    if sorted(marks) != [RIGHT, *[WRONG] * (len(texts) - 1)]:
        raise ChapterError(
            f"{label} needs a numbered reason for each option, each on one line. One starts with "
            f"{RIGHT}, and the others with {WRONG}."
        )
    options = [
        Option(text, reason[0] == RIGHT, reason[1:].strip())
        for text, reason in zip(texts, reasons, strict=True)
    ]
    return Question(label, ITEM.sub("", asking).strip(), options)


def questions(chapter: NotebookNode) -> list[Question]:
    return [question(cell) for cell in chapter.cells if QUIZ in tags(cell)]


def number_questions(chapter: NotebookNode) -> None:
    """Write the titles of each question's two boxes."""
    cells = [cell for cell in chapter.cells if QUIZ in tags(cell)]
    for number, cell in enumerate(cells, 1):
        question(cell)  # which refuses any other markup
        before, outer, middle, inner, after = TITLE.split(cell.source)
        outer += f" {gettext(words.QUESTION).format(number=number)}"
        inner += f" {gettext(words.QUESTION_ANSWER)}"
        cell.source = before + outer + middle + inner + after
