"""Mark a folder of submissions, and write a marks sheet and feedback for each student."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from glmlib.teach.console import say
from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.homework import Homework, identity
from glmlib.teach.failure import CheckFailed
from glmlib.teach.language import use_language
from tools import words
from tools.teachers.grading import secret
from tools.teachers.grading.feedback import page
from tools.teachers.grading.reading import Unreadable, encodable
from tools.teachers.grading.recovery import clean_notebook, from_files
from tools.teachers.grading.release import Release, released
from tools.teachers.grading.results import Result
from tools.teachers.grading.sheet import write_sheet
from tools.teachers.grading.submissions import submissions
from tools.words import gettext

WRITTEN_FOLDERS = "recovered", "autograded", "marks", "private"  # in the course


def grade(course: Path, assignment: str, folder: Path, again: bool = False) -> list[Result]:
    release = released(course, assignment)
    use_language(release.language)
    _check_folder(course, folder)
    results = [Result(each) for each in submissions(folder)]
    if not results:
        raise ValueError(f"{folder} holds no submissions.")
    _check_course(course, assignment, release)
    from tools.teachers.grading.autograding import Autograder  # not above: it needs nbgrader

    autograder = Autograder(course, assignment, release)
    secret.keep(course, secret.stored_or_new(course))  # an earlier course has none
    for result in results:
        try:
            answers, result.notes = from_files(result.submission.files, release)
        except Unreadable as reason:
            result.failure = str(reason)
            continue
        result.student = answers.student
        if answers.uses_own_numbers and not identity(answers.student):
            result.notes.append(gettext(words.NO_STUDENT))
        autograder.add(result, clean_notebook(answers, release), again)
    note_shared_identities(results)
    output = course / "marks" / assignment
    (output / "feedback").mkdir(parents=True, exist_ok=True)
    readable = [result for result in results if not result.failure]
    say(
        f"Marking {len(readable)} of {len(results)}. Progress is in {output / 'nbgrader.log'}", True
    )
    autograder.run(output / "nbgrader.log")
    for result in readable:
        autograder.collect(result)
    for earlier in output.glob("feedback/*.html"):
        earlier.unlink()
    for result in results:
        text = encodable(page(result, assignment, release))
        (output / "feedback" / f"{result.submission.id}.html").write_text(text, "utf-8")
    write_sheet(results, release, output / "marks.xlsx")
    return results


def _check_folder(course: Path, folder: Path) -> None:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is an archive, unpack it.")
    written = [(course / name).resolve() for name in WRITTEN_FOLDERS]
    if any(each.is_relative_to(folder) or folder.is_relative_to(each) for each in written):
        raise ValueError(f"Marking would write in {folder}. Give the submissions their own folder.")


def _check_course(course: Path, assignment: str, release: Release) -> None:
    """A fault of the course must not become a 0 for every student."""
    if not find_spec("nbgrader"):
        raise ValueError("nbgrader is not installed. The teaching guide gives the command.")
    if not (course / "nbgrader_config.py").is_file():
        raise ValueError(f"{course} has no nbgrader_config.py. `python -m tools.course` writes it.")
    secret.stored_or_new(course)
    if release.homework:
        Homework(**release.homework).verify()
    if f"{assignment}-part-1" in release.cells:
        load(course / "private" / f"{assignment}.py")


def note_shared_identities(results: list[Result]) -> None:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(identity(result.student), []).append(result)
    groups.pop("", None)
    for group in groups.values():
        for result in group:
            if others := ", ".join(_called(each) for each in group if each is not result):
                result.notes.append(gettext(words.SAME_STUDENT).format(others=others))


def _called(result: Result) -> str:
    name, number = result.submission.name, result.submission.number
    return f"{name} ({number})" if number else name


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.grade", description=__doc__)
    parser.add_argument("course", type=Path, help="the folder that tools.course wrote")
    parser.add_argument("assignment", help="such as 01-perceptron")
    parser.add_argument("folder", type=Path, help="the submissions; it is only read")
    parser.add_argument("--again", action="store_true", help="run unchanged submissions too")
    options = parser.parse_args(arguments)
    course = options.course.resolve()
    try:
        results = grade(course, options.assignment, options.folder.resolve(), options.again)
    except (OSError, ValueError, CheckFailed) as error:
        parser.error(str(error))
    for result in results:
        if result.problem:
            line = f"{_called(result)}: {result.problem}"
            say("".join(c if c.isprintable() else "?" for c in line))
    marked = sum(not result.failure for result in results)
    waiting = sum(len(result.unmarked) for result in results)
    say(f"Marked {marked} of {len(results)}. Answers still to mark by hand: {waiting}.")
    say(f"The sheet and the feedback are in {course / 'marks' / options.assignment}")
