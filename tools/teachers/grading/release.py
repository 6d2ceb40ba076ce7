"""An assignment as students receive it: the text of its cells, and what each is for."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from nbformat import NotebookNode

from glmlib.teach import language
from glmlib.teach.exercises.pencil import definition as pencil
from tools import words
from tools.chapters import read
from tools.words import gettext

FORMAT = 1  # of the metadata under `glmlib`. Earlier assignments have none
COMMON_CELLS = {"opening", "student", "imports", "statement"}  # the same in every assignment
ROLE = re.compile(r"-(answer|typed|part-\d+|blank-\w+)$")  # ends a cell's name, after the label
# Earlier courses have their hidden seeds in the tests.
WRITTEN_SEEDS = re.compile(
    r"for seed in \[[\d, ]+\]:\n    exercises\.grade\(exercise, (\d+), globals\(\), seed\)"
)


def hidden_test(part: int) -> str:
    return (
        "from glmlib.teach.exercises.hidden import grade_on_hidden_seeds\n"
        f"grade_on_hidden_seeds(exercise, {part}, globals())"
    )


def without_written_seeds(test: str) -> str:
    return WRITTEN_SEEDS.sub(lambda found: hidden_test(int(found[1])), test)


def student_source(student: str) -> str:
    literal = repr(student) if student else '""'
    return f"# {gettext(words.TYPE_STUDENT)}\nSTUDENT = {literal}"


def typed_source(label: str, own: Collection[str], typed: Mapping[str, str]) -> str:
    """The cell for an exercise's blanks. ``own`` names those that have own numbers."""
    lines = [f"# {gettext(words.RUN_FOR_NUMBERS)}"] if own else []
    lines.append(language.gettext(pencil.INSTRUCTION))
    lines += ["homework.answer(", f'    "{label}",', "    STUDENT,"]
    for name, blank in pencil.load(label).items():
        title = language.gettext(blank.title)
        if name in own:
            title = gettext(words.AT_OWN_NUMBERS).format(title=title)
        elif blank.symbols:
            title = gettext(words.IN_TERMS_OF).format(title=title, symbols=", ".join(blank.symbols))
        literal = repr(typed[name]) if name in typed else 'r""'
        lines += [f"    # {title}", f"    {name}={literal},"]
    return "\n".join([*lines, ")"])


def name_of(cell: Mapping[str, object]) -> str:
    match cell.get("metadata"):
        case {"nbgrader": {"grade_id": str(name)}} | {"glmlib": {"id": str(name)}}:
            return name
    return ""


def label_of(name: str) -> str:
    return ROLE.sub("", name)


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def points(cell: NotebookNode) -> float:
    return cell.metadata.get("nbgrader", {}).get("points", 0)


def heading(text: str) -> str:
    return text.strip().partition("\n")[0].strip("# ")


class Release:
    def __init__(self, notebook: NotebookNode) -> None:
        self.notebook = notebook
        self.cells = {name_of(cell): cell for cell in notebook.cells if name_of(cell)}
        self.homework = notebook.metadata.get("glmlib", {}).get("homework", {})
        self.language = notebook.metadata.get("glmlib", {}).get("language", language.ENGLISH)
        self.most: dict[str, float] = {}  # points, by label
        for name, cell in self.cells.items():
            if points(cell):
                self.most[label_of(name)] = self.most.get(label_of(name), 0) + points(cell)
        self.statements = {
            label: self.cells[label].source
            for label in self.most
            if label in self.cells and not points(self.cells[label])
        }

    def title(self, label: str) -> str:
        return heading(self.statements.get(label, label))

    def own(self, label: str) -> Collection[str]:
        """The exercise's blanks that have own numbers."""
        return self.homework.get("own", {}).get(label, ())


def released(course: Path, assignment: str) -> Release:
    path = course / "release" / assignment / f"{assignment}.ipynb"
    if not path.is_file():
        known = ", ".join(sorted(each.name for each in course.glob("release/*"))) or "none"
        raise ValueError(
            f"{path} does not exist. Run `nbgrader generate_assignment {assignment}` in the "
            f"course's folder. Released so far: {known}."
        )
    notebook = read(path)
    if notebook.metadata.get("glmlib", {}).get("version", FORMAT) != FORMAT:
        raise ValueError(f"A later glmlib wrote {path}. Grade it with that one.")
    return Release(notebook)
