"""Have nbgrader mark the clean notebooks in one run, and read its gradebook."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.utils import rmtree

from glmlib.teach.exercises.homework import short_code
from tools import words
from tools.chapters import read
from tools.teachers.grading.feedback import TIMEOUT_ERROR
from tools.teachers.grading.release import (
    FORMAT,
    Release,
    is_answer,
    label_of,
    name_of,
    points,
    without_written_seeds,
)
from tools.teachers.grading.results import Result
from tools.words import gettext

RECOVERED = "recovered"  # the clean notebooks. `submitted` may hold the originals
OPTIONS = [
    f"--CourseDirectory.submitted_directory={RECOVERED}",
    # The clean notebooks have their tests already, with no seed even in an earlier course.
    "--OverwriteCells.enabled=False",
    # nbgrader would fail a right answer that writes to standard error.
    "--IgnorePattern.enabled=True",
    "--IgnorePattern.pattern=(?s).",
    # After 4 seconds without output from a busy machine, it would drop the whole notebook.
    "--Execute.iopub_timeout=60",
]


class Autograder:
    def __init__(self, course: Path, assignment: str, release: Release) -> None:
        self.course, self.assignment, self.release = course, assignment, release
        with self._gradebook() as gradebook:
            cells = gradebook.find_notebook(assignment, assignment).source_cells
            self.tests = {c.name: without_written_seeds(c.source) for c in cells if c.locked}
        settings = [course / "nbgrader_config.py", *sorted(course.glob("private/*.*"))]
        self.settings = [path.read_bytes().hex() for path in settings if path.is_file()]
        for folder in course.glob(f"{RECOVERED}/*/{assignment}"):
            rmtree(folder)

    def add(self, result: Result, notebook: NotebookNode, again: bool) -> None:
        """Queue the notebook. nbgrader skips it if the same one is marked already."""
        for cell in notebook.cells:
            cell.source = self.tests.get(name_of(cell), cell.source)
        fingerprint = short_code(notebook, self.settings)
        notebook.metadata.glmlib_marking = {"version": FORMAT, "fingerprint": fingerprint}
        path = self._path(RECOVERED, result)
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        earlier = self._marked(result)
        if earlier:
            self._note_changes(result, earlier, notebook)
        is_same = (
            earlier and earlier.metadata.get("glmlib_marking") == notebook.metadata.glmlib_marking
        )
        folder = self._path("autograded", result).parent
        if folder.exists() and (again or not is_same):
            rmtree(folder)

    def run(self, log: Path) -> None:
        """It goes on after a notebook that fails, which then has no marked copy."""
        command = [sys.executable, "-m", "nbgrader", "autograde", self.assignment, *OPTIONS]
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        with log.open("w") as file:
            environment = os.environ | {"PATH": path}
            subprocess.run(command, cwd=self.course, env=environment, stdout=file, stderr=file)

    def collect(self, result: Result) -> None:
        result.notebook = self._marked(result)
        if not result.notebook:
            result.failure = gettext(words.KERNEL_DIED)
            return
        with self._gradebook() as gradebook:
            marked = self._submission(gradebook, result)
            for grade in marked.grades:
                is_waiting = grade.auto_score is None and grade.manual_score is None
                result.scores[grade.name] = None if is_waiting else grade.score
            result.comments = {each.name: each.manual_comment or "" for each in marked.comments}
        stopped = [
            name_of(cell)
            for cell in result.notebook.cells
            if any(output.get("ename") == TIMEOUT_ERROR for output in cell.get("outputs", []))
        ]
        if stopped:
            result.notes.append(gettext(words.TIMED_OUT).format(exercises=self._titles(stopped)))

    def _note_changes(self, result: Result, earlier: NotebookNode, now: NotebookNode) -> None:
        before = {name_of(cell): cell.source for cell in earlier.cells}
        written = [cell for cell in now.cells if is_answer(cell) and points(cell)]
        if changed := [name_of(c) for c in written if c.source != before.get(name_of(c))]:
            with self._gradebook() as gradebook:
                grades = self._submission(gradebook, result).grades
                stale = [g.name for g in grades if g.name in changed and g.manual_score is not None]
            if stale:
                result.notes.append(
                    gettext(words.CHANGED_SINCE_MARKED).format(exercises=self._titles(stale))
                )

    def _titles(self, names: list[str]) -> str:
        return "; ".join(dict.fromkeys(self.release.title(label_of(name)) for name in names))

    def _marked(self, result: Result) -> NotebookNode | None:
        path = self._path("autograded", result)
        if not path.exists():
            return None
        notebook = read(path)
        # nbgrader writes a copy here before it runs it, and may have been stopped since.
        return notebook if any(cell.get("execution_count") for cell in notebook.cells) else None

    def _path(self, step: str, result: Result) -> Path:
        folder = self.course / step / result.submission.id / self.assignment
        return folder / f"{self.assignment}.ipynb"

    def _submission(self, gradebook: Gradebook, result: Result) -> Any:
        name = self.assignment
        return gradebook.find_submission_notebook(name, name, result.submission.id)

    @contextmanager
    def _gradebook(self) -> Iterator[Gradebook]:
        path = self.course / "gradebook.db"
        lacks = f"{path} is missing, or does not fit the course's other files"
        if not path.exists():
            raise ValueError(f"{lacks}. `nbgrader generate_assignment` writes it.")
        try:
            with Gradebook(f"sqlite:///{path}", "glmlib") as gradebook:
                yield gradebook
        except MissingEntry as error:
            raise ValueError(f"{lacks}. {error}") from None
