"""Write an nbgrader course, with one assignment for each chapter and each private exercise."""

import argparse
import inspect
from collections.abc import Collection
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from glmlib.teach import language
from glmlib.teach.exercises.definition import Exercise, load
from glmlib.teach.exercises.homework import Homework, short_code
from glmlib.teach.exercises.pencil import definition as pencil
from glmlib.teach.exercises.pencil.own_numbers import varying_place
from tools import words
from tools.chapters import ChapterError, chapter_path
from tools.notebooks.exercises import ExerciseCells, exercises
from tools.notebooks.normal_form import METADATA
from tools.notebooks.plain_copy import setup_note
from tools.notebooks.plain_markdown import Converter, numbers
from tools.teachers.grading import secret
from tools.teachers.grading.release import FORMAT, hidden_test, student_source, typed_source
from tools.translation import edition
from tools.words import gettext

POINTS = {"routine": 2, "moderate": 4, "hard": 6}
PRIVATE_GRADE = "moderate"  # unless the file has a GRADE
TYPED_SHARE = 0.5  # of a pencil exercise's points; the rest is for the working
CONFIG = """import os
from pathlib import Path

c = get_config()
c.CourseDirectory.course_id = "glmlib"
c.Execute.timeout = 30  # seconds for one cell, after which an endless loop earns nothing

# Hidden tests read the secret and the private exercises from here, so no student receives them.
os.environ["GLMLIB_PRIVATE"] = str(Path(__file__).resolve().parent / "private")
"""
IMPORTS = "import numpy as np\n\nfrom glmlib.teach import exercises"


def marked(cell: NotebookNode, name: str, points: float = 0, answer: bool = False) -> NotebookNode:
    """The cell with nbgrader's metadata. All but the student's answers are locked."""
    kind = {"grade": points > 0, "solution": answer, "locked": not answer, "task": False}
    score = {"points": points} if points else {}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **kind, **score}
    return cell


def unlocked(source: str, name: str) -> NotebookNode:
    """A cell to fill in. As one of nbgrader's answers, it would be released empty."""
    return new_code_cell(source, metadata={"glmlib": {"id": name}})


def graded_cell(name: str, points: float, visible: str, hidden: str) -> NotebookNode:
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return marked(new_code_cell(source), name, points)


def coding_cells(
    name: str, exercise: Exercise, points: float, private: bool = False
) -> list[NotebookNode]:
    source = "\n\n\n".join(
        f"{head}    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        for head, body in exercise.heads_and_bodies
    )
    cells = [marked(new_code_cell(source), f"{name}-answer", answer=True)]
    share = points / len(exercise.parts)
    for k, part in enumerate(exercise.parts, 1):
        if private:
            visible = f"# {gettext(words.TESTED_LATER)}"
            file = f'pathlib.Path(os.environ["GLMLIB_PRIVATE"], "{name}.py")'
            find = f"import os, pathlib\nexercise = {file}"
        else:
            visible = f'exercises.grade("{name}", {k}, globals())'
            find = f'exercise = "{name}"'
        visible = f"# {part.function.__name__}, {language.gettext(part.title)}\n{visible}"
        cells.append(graded_cell(f"{name}-part-{k}", share, visible, f"{find}\n{hidden_test(k)}"))
    return cells


def typed_cells(label: str, own: Collection[str], points: float) -> list[NotebookNode]:
    blanks = pencil.load(label)
    cells = [unlocked(typed_source(label, own, {}), f"{label}-typed")]
    for name, blank in blanks.items():
        visible = f"# {language.gettext(blank.title)}\n# {gettext(words.TESTED_LATER)}"
        hidden = f'homework.grade("{label}", "{name}")'
        cells.append(graded_cell(f"{label}-blank-{name}", points / len(blanks), visible, hidden))
    return cells


def homework_settings(labels: list[str], course: str) -> dict[str, Any]:
    """The arguments of the assignment's `Homework`, or nothing if no answer is typed."""
    if not labels:
        return {}
    own: dict[str, dict[str, int]] = {}
    for label in labels:
        for name, blank in pencil.load(label).items():
            if (place := varying_place(blank)) is not None:
                own.setdefault(label, {})[name] = place
    made = Homework(course, own)
    return {"version": made.version, "course": course, "sample": made.drawn_sample(), "own": own}


def assignment(title: str, cells: list[NotebookNode], homework: dict[str, Any]) -> NotebookNode:
    opening = new_markdown_cell(
        f"# {title}\n\n{setup_note()}\n\n{gettext(words.ASSIGNMENT_INSTRUCTIONS)}"
    )
    start, imports = [marked(opening, "opening")], IMPORTS
    if homework:
        start.append(unlocked(student_source(""), "student"))
        arguments = "".join(f"    {key}={each!r},\n" for key, each in homework.items())
        imports += f"\nfrom {Homework.__module__} import Homework\n\n"
        imports += f"homework = Homework(\n{arguments})"
    start.append(marked(new_code_cell(edition.language_code() + imports), "imports"))
    about = {"version": FORMAT, "homework": homework, "language": language.language()}
    metadata = METADATA | {"glmlib": about}
    return new_notebook(cells=[*start, *cells], metadata=nbformat.from_dict(metadata))


def from_chapter(path: Path, course: str = "") -> NotebookNode:
    """``course`` is the course's public code."""
    chapter = edition.notebook(path)
    number = int(path.name[:2])
    try:
        converter = Converter(numbers(chapter, number))
        found = exercises(chapter)
        if not found:
            raise ChapterError("It has no exercises, so there is nothing to mark.")
        homework = homework_settings([each.label for each in found if each.blanks], course)
        own = homework.get("own", {})
        cells = [c for each in found for c in exercise_cells(each, converter, own)]
    except ChapterError as error:
        raise ChapterError(f"in {path.name}:\n{error}") from None
    title = chapter.cells[0].source.splitlines()[0].removeprefix("# ")
    return assignment(
        gettext(words.ASSIGNMENT_TITLE).format(number=number, title=title), cells, homework
    )


def exercise_cells(
    exercise: ExerciseCells, converter: Converter, own: dict[str, dict[str, int]]
) -> list[NotebookNode]:
    label, points = exercise.label, POINTS[exercise.grade]
    statement = marked(new_markdown_cell(converter.convert(exercise.statement.source)), label)
    if exercise.stub:
        return [statement, *coding_cells(label, load(label), points)]
    typed_points = points * TYPED_SHARE if exercise.blanks else 0
    typed = typed_cells(label, own.get(label, {}), typed_points) if exercise.blanks else []
    # The marker reads the book's solution here. nbgrader empties the student's copy.
    model = new_markdown_cell(converter.convert(exercise.solution[0].source))
    return [statement, marked(model, f"{label}-answer", points - typed_points, answer=True), *typed]


def from_private(path: Path) -> NotebookNode:
    exercise = load(path)
    text = inspect.getdoc(exercise.module)
    if not text:
        raise ValueError(f"{path} needs a docstring: it is the statement that students read.")
    grade = getattr(exercise.module, "GRADE", PRIVATE_GRADE)
    if grade not in list(POINTS):
        raise ValueError(f"{path} has the GRADE {grade!r}. Give one of: {', '.join(POINTS)}.")
    cells = coding_cells(path.stem, exercise, POINTS[grade], private=True)
    return assignment(path.stem, [marked(new_markdown_cell(text), "statement"), *cells], {})


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.course", description=__doc__)
    parser.add_argument("folder", type=Path, help="the course; assignments are added to it")
    parser.add_argument("chapters", nargs="*", type=chapter_path, help="their numbers")
    parser.add_argument("--private", nargs="+", type=Path, default=[], metavar="FILE.py")
    edition.add_language_option(parser)
    options = parser.parse_args(arguments)
    language.use_language(options.language)
    try:
        key = secret.stored_or_new(options.folder)
        written = {path.stem: from_chapter(path, short_code(key)) for path in options.chapters}
        written |= {path.stem: from_private(path) for path in options.private}
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not written:
        parser.error("name at least one chapter or private exercise")
    source = options.folder / "source"
    config = options.folder / "nbgrader_config.py"
    for name in written:
        if (source / name).exists():
            parser.error(f"{source / name} exists. Delete it if you want it written again.")
    for name, notebook in written.items():
        (source / name).mkdir(parents=True)
        nbformat.write(notebook, source / name / f"{name}.ipynb")
    secret.keep(options.folder, key)
    for path in options.private:
        (options.folder / "private" / path.name).write_bytes(path.read_bytes())
    if not config.exists():
        config.write_text(CONFIG, "utf-8")
    print(f"In {options.folder}, run `nbgrader generate_assignment NAME` for: {', '.join(written)}")
