"""Small courses, which real nbgrader releases."""

import subprocess
import sys

import nbformat
import openpyxl

from tools.chapters import read
from tools.teachers.course import main
from tools.teachers.grading.release import COMMON_CELLS, label_of, name_of

NAME = "01-perceptron"
# Hundreds of times what a right answer needs, so that a busy machine changes no mark.
PATIENT = "c.Execute.timeout = 300\nc.Execute.startup_timeout = 300\n"


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def configure(course, lines):
    with open(course / "nbgrader_config.py", "a") as config:
        config.write(lines)


def release(course, name):
    configure(course, PATIENT)
    nbgrader(course, "generate_assignment", name)


def small_course(course, *labels, edit=lambda notebook: None, language="en"):
    """Chapter 1, with the other exercises dropped as the guide says."""
    main([str(course), "1", "--language", language])
    notebook = read(path := course / "source" / NAME / f"{NAME}.ipynb")
    notebook.cells = [c for c in notebook.cells if label_of(name_of(c)) in {*labels, *COMMON_CELLS}]
    edit(notebook)
    nbformat.write(notebook, path)
    release(course, NAME)


def cell(notebook, name):
    return next(each for each in notebook.cells if name_of(each) == name)


def submit(course, student, name, answer_id, code):
    notebook = read(course / "release" / name / f"{name}.ipynb")
    cell(notebook, answer_id).source = code or cell(notebook, answer_id).source
    (folder := course / "submitted" / student / name).mkdir(parents=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def sheet(course):
    """The rows below the headings."""
    book = openpyxl.load_workbook(course / "marks" / NAME / "marks.xlsx")
    return list(book.active.values)[1:]
