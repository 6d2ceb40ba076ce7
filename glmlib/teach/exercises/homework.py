"""The typed answers of a graded assignment: shown as they are read, and marked only later."""

import hashlib
import json
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from glmlib.teach.console import say
from glmlib.teach.display import show_formula
from glmlib.teach.exercises.pencil import marking, own_numbers
from glmlib.teach.exercises.pencil.definition import Blank, Point, load
from glmlib.teach.exercises.pencil.evaluation import value
from glmlib.teach.failure import CheckFailed
from glmlib.teach.language import gettext
from glmlib.teach.latex.refusal import Refused

VERSION = 1  # of the way from a student's name to their numbers
CODE_LENGTH = 8  # hexadecimal digits


def identity(student: object) -> str:
    """What a student typed, so that capitals, spaces and wide digits make no difference."""
    return "".join(unicodedata.normalize("NFKC", str(student)).casefold().split())


def short_code(*things: object) -> str:
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()[:CODE_LENGTH]


@dataclass
class Homework:
    """One assignment's pencil exercises. ``python -m tools.course`` writes the arguments.

    Parameters
    ----------
    course
        A public code, so that a student has other numbers in another course.
    own
        By label and blank, the place in a draw of the student's own numbers. Any other blank is
        marked as in the book.
    sample
        A code of some numbers, which shows whether this installation draws the same ones.
    """

    course: str
    own: Mapping[str, Mapping[str, int]]
    sample: str = ""
    version: int = VERSION
    handed_in: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)

    def numbers(self, label: str, student: str) -> dict[str, Point]:
        """For each blank that has own numbers, those of this student."""
        seed = int(short_code(self.course, identity(student), label), 16)
        blanks, places = load(label), self.own.get(label, {})
        return {name: own_numbers.point(blanks[name], places[name], seed) for name in places}

    def drawn_sample(self) -> str:
        points = [each for label in sorted(self.own) for each in self.numbers(label, "").values()]
        return short_code(sorted(map(_given, points)))

    def verify(self) -> None:
        if self.version != VERSION or self.sample != self.drawn_sample():
            text = gettext(
                "This glmlib or NumPy draws other numbers than the one that wrote the assignment. "
                "Install the versions that wrote it."
            )
            raise CheckFailed(text)

    def answer(self, label: str, student: str, /, **typed: str) -> None:
        """Show the student's numbers, and typeset each answer. This gives no verdict."""
        self.verify()
        blanks = marking.blanks_for(label, typed)
        self.handed_in[label] = student, typed
        numbers = self.numbers(label, student)
        if numbers:
            no_student = gettext(
                "Type your student number in the first code cell, and run it, to get your numbers."
            )
            say(f"STUDENT = {str(student)!r}" if identity(student) else no_student)
        for name, blank in blanks.items():
            if name not in numbers:
                _show_as_read(blank, typed.get(name, ""))
            elif identity(student):
                show_formula(rf"{_given(numbers[name])} \quad \Rightarrow \quad {blank.asked} = ?")
                _show_as_read(own_numbers.as_constant(blank, numbers[name]), typed.get(name, ""))

    def grade(self, label: str, name: str) -> None:
        """Raise an AssertionError unless the answer that was given for this blank is right."""
        student, typed = self.handed_in.get(label, ("", {}))
        blank, text = load(label)[name], typed.get(name, "")
        numbers = self.numbers(label, student).get(name)
        if numbers is None or not text.strip():
            verdict = marking.mark(blank, text).verdict
        elif identity(student):
            say(gettext("Your numbers: {numbers}").format(numbers=_given(numbers, ", ")))
            verdict = own_numbers.mark_value(blank, numbers, text).verdict
        else:
            reason = gettext("{title}: not marked, because STUDENT is empty.")
            raise CheckFailed(reason.format(title=gettext(blank.title)))
        if not verdict.right:
            raise CheckFailed(verdict.text)
        say(f"{verdict.mark} {verdict.text}")


def _given(numbers: Point, separator: str = r",\ \ ") -> str:
    return separator.join(f"{key} = {own_numbers.written(each)}" for key, each in numbers.items())


def _show_as_read(blank: Blank, typed: str) -> None:
    title = gettext(blank.title)
    if not typed.strip():
        say(gettext("{title}: nothing is typed yet.").format(title=title))
        return
    try:
        if marking.has_misread_backslash(typed):
            text = gettext('Python has misread a backslash. Write an r first: {name}=r"…"')
            raise Refused(text.format(name=blank.name))
        latex = marking.read(blank, typed)
        with suppress(ArithmeticError):  # that would be a verdict
            value(blank, latex, blank.draw()[0])
    except Refused as refusal:
        text = gettext("{title}: this cannot be read, because {reason}.")
        say(text.format(title=title, reason=refusal))
    else:
        text = gettext("{title}: this can be read. It is marked after you hand in.")
        say(text.format(title=title))
        show_formula(f"{blank.asked} = {latex}")
