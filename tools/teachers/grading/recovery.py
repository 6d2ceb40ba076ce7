"""Find a student's answers, wherever they now stand, and put them in a clean assignment."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, from_dict

from glmlib.teach.exercises.pencil import definition as pencil
from tools import words
from tools.teachers.grading.functions import NOT_PYTHON, Code
from tools.teachers.grading.reading import Cell, Unreadable, encodable, read_cells
from tools.teachers.grading.release import (
    COMMON_CELLS,
    ROLE,
    Release,
    heading,
    is_answer,
    label_of,
    name_of,
    student_source,
    typed_source,
)
from tools.words import gettext

PLACEHOLDER = "YOUR ANSWER HERE"  # nbgrader's
FUNCTION_NAME = re.compile(r"^def (\w+)\(", re.MULTILINE)
PRINTED_STUDENT = re.compile(r"^STUDENT = '(.+)'$", re.MULTILINE)  # above the own numbers
# Formgrader would obey a tag. With a space after it, `<` is text, and the same in mathematics.
TAG_OPENING = re.compile(r"<(?=[A-Za-z/!?])")


@dataclass
class Answers:
    student: str = ""  # as typed in the notebook
    sources: dict[str, str] = field(default_factory=dict)  # by the cell's name; none is blank
    pictures: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    uses_own_numbers: bool = False


def from_files(files: list[Path], release: Release) -> tuple[Answers, list[str]]:
    """A student's answers, and a note for each notebook that could not be read."""
    found: dict[Path, Answers] = {}
    notes = []
    for path in files:  # of any name, since a browser may add .json or .txt
        try:
            if answers := recover(read_cells(path), release):
                found[path] = answers
        except Unreadable as reason:
            notes += [str(reason)] if ".ipynb" in path.name.lower() else []
        except NOT_PYTHON:  # such as code that is nested too deeply to search
            notes.append(gettext(words.FILE_UNREADABLE).format(file=path.name))
    if not found:
        absent = (
            gettext(words.NO_NOTEBOOK).format(files=_names(files))
            if files
            else gettext(words.NO_FILES)
        )
        raise Unreadable(" ".join(notes) or absent)
    filled = [path for path in found if found[path].sources] or list(found)[:1]
    if any(found[path] != found[filled[0]] for path in filled):
        raise Unreadable(gettext(words.NOTEBOOKS_DIFFER).format(files=_names(filled)))
    return found[filled[0]], notes


def _names(files: list[Path]) -> str:
    return ", ".join(path.name for path in files)


def recover(cells: list[Cell], release: Release) -> Answers | None:
    """None if the notebook is not of this assignment."""
    names = {cell.name for cell in cells} - COMMON_CELLS
    is_named = not names.isdisjoint(release.cells)
    if not is_named and any(map(ROLE.search, names)):
        return None  # another assignment, whose functions may have the same names
    code = Code(cells)
    answers = Answers(_student(code), dict(_code_answers(code, release)))
    for name, cell in release.cells.items():
        label = label_of(name)
        if name == f"{label}-typed":
            if typed := _typed(code, label):
                answers.sources[name] = typed_source(label, release.own(label), typed)
                answers.uses_own_numbers |= not typed.keys().isdisjoint(release.own(label))
            elif failure := code.failure(name, rf"""\.answer\(\s*["']{label}["']"""):
                answers.sources[name] = failure
        elif is_answer(cell) and cell.cell_type == "markdown":
            _add_written(answers, name, _written(cells, name, release))
    has_statement = any(_stated(cell, release) for cell in cells)
    return answers if is_named or has_statement or answers.sources else None


def clean_notebook(answers: Answers, release: Release) -> NotebookNode:
    notebook = copy.deepcopy(release.notebook)
    sources = answers.sources | {"student": student_source(answers.student)}
    for cell in notebook.cells:
        cell.source = sources.get(name_of(cell), cell.source)
        if name_of(cell) in answers.pictures:
            cell.attachments = from_dict(answers.pictures[name_of(cell)])
    return notebook


def _code_answers(code: Code, release: Release) -> Iterator[tuple[str, str]]:
    asked = {
        home: FUNCTION_NAME.findall(cell.source)
        for home, cell in release.cells.items()
        if is_answer(cell) and cell.cell_type == "code"
    }
    chosen = {
        name: found
        for home, names in asked.items()
        for name in names
        if (found := code.function(name, home))
    }
    for home, names in asked.items():
        if names:
            source = code.with_needs([chosen[name] for name in names if name in chosen], chosen)
            if missing := "|".join(name for name in names if name not in chosen):
                source += "\n\n" + code.failure(home, rf"^\s*def ({missing})\b")
        else:  # a teacher's own cell, which asks for no function
            stub = release.cells[home].source
            filled = [c.source for c in code.cells if c.name == home and c.source not in ("", stub)]
            source = filled[-1] if filled else ""
        if source.strip():
            yield home, source.strip()


def _student(code: Code) -> str:
    """As typed, or else as it was printed when the numbers were shown."""
    found = [name for cell in code.cells for name in PRINTED_STUDENT.findall(cell.printed)]
    for statement in code.bindings.get("STUDENT", []):
        match statement.node:
            case ast.Assign(value=ast.Constant(value=str() | int() as typed)) if str(typed).strip():
                found.append(encodable(str(typed)))
    return found[-1] if found else ""


def _typed(code: Code, label: str) -> dict[str, str]:
    """For each blank, the last answer: in the exercise's own cell, or else in any."""
    typed, blanks = {}, pencil.load(label)
    in_order = sorted(code.statements, key=lambda s: code.cells[s.cell].name == f"{label}-typed")
    for statement in in_order:
        match statement.node:
            case ast.Expr(ast.Call(args=[ast.Constant(first), *_]) as call) if first == label:
                for keyword in call.keywords:
                    text = ast.unparse(keyword.value)  # such as 1/2 with no quotation marks
                    if isinstance(keyword.value, ast.Constant):
                        text = str(keyword.value.value)
                    if keyword.arg in blanks and text.strip():
                        typed[keyword.arg] = text
    return typed


def _stated(cell: Cell, release: Release) -> str:
    """The label of the exercise whose statement this is, or nothing."""
    for label, statement in release.statements.items():
        if cell.name == label or heading(cell.source) == heading(statement):
            return label
    return ""


def _written(cells: list[Cell], home: str, release: Release) -> list[Cell]:
    """The answer's own cell, and any text that was added between this statement and the next.

    Copies of the cell are all kept: a student may have split it, and the marker can tell.
    """
    found, label = [], ""
    for cell in cells:
        if stated := _stated(cell, release):
            # What a student has written in the statement's cell counts too.
            label, given = stated, release.statements[stated].splitlines()
            added = [line for line in cell.source.strip().splitlines()[1:] if line not in given]
            cell = cell._replace(name="", source="\n".join(added))
        elif cell.name in release.cells:
            label = label_of(cell.name)
        for placeholder in PLACEHOLDER, words.YOUR_ANSWER, gettext(words.YOUR_ANSWER):
            cell = cell._replace(source=cell.source.replace(placeholder, "").strip())
        is_added = cell.name not in release.cells and cell.kind != "code"
        if cell.source and (cell.name == home or is_added and label == label_of(home)):
            found.append(cell)
    return found


def _add_written(answers: Answers, home: str, cells: list[Cell]) -> None:
    texts = []
    for k, cell in enumerate(cells):
        text = TAG_OPENING.sub("< ", cell.source)
        for name, kind, data in cell.pictures:  # each cell's first picture is image.png
            answers.pictures.setdefault(home, {})[f"{k}-{name}"] = {kind: data}
            text = text.replace(f"(attachment:{name}", f"(attachment:{k}-{name}")
        texts.append(text)
    if texts:
        answers.sources[home] = "\n\n".join(dict.fromkeys(texts))
