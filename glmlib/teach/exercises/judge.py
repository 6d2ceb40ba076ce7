"""Run the student's function on a part's cases, and say what happened."""

import ast
import copy
import inspect
import linecache
import textwrap
import traceback
import warnings
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from glmlib.teach.exercises.comparison import difference, shown
from glmlib.teach.exercises.definition import Case, Part
from glmlib.teach.exercises.own_work import borrowed_calls
from glmlib.teach.exercises.printing import HeadedOutput
from glmlib.teach.language import gettext

RIGHT, WRONG, NOT_ATTEMPTED = "✓", "✗", "○"


class Verdict(NamedTuple):
    mark: str
    text: str
    missing: str = ""  # the name of the function, if there is none by that name
    harmless: str = ""  # what may be said of a fault without quoting a number of the case

    @property
    def right(self) -> bool:
        return self.mark == RIGHT


class Fault(NamedTuple):
    text: str
    harmless: str = ""


def report(verdicts: list[Verdict]) -> str:
    right = sum(verdict.right for verdict in verdicts)
    total = gettext("Parts right: {right} of {parts}.").format(right=right, parts=len(verdicts))
    return "\n".join([*(f"{verdict.mark} {verdict.text}" for verdict in verdicts), total])


def headed(mark: str, title: str, *details: str) -> Verdict:
    """A verdict that says its mark in words, with any details indented below."""
    heading = {
        RIGHT: gettext("{title}: right."),
        WRONG: gettext("{title}: wrong."),
        NOT_ATTEMPTED: gettext("{title}: not attempted."),
    }[mark].format(title=title)
    lines = (textwrap.indent(detail, "    ") for detail in details if detail)
    return Verdict(mark, "\n".join([heading, *lines]))


def title_of(part: Part) -> str:
    name = part.function.__name__
    return gettext("{function}, {title}").format(function=name, title=gettext(part.title))


def judge(part: Part, names: Mapping[str, Any], seed: int = 0) -> Verdict:
    name, title = part.function.__name__, title_of(part)
    if not callable(yours := names.get(name)):
        text = gettext("{title}: not attempted. No function is named {name}.")
        return Verdict(NOT_ATTEMPTED, text.format(title=title, name=name), missing=name)
    cases = list(part.cases(np.random.default_rng(seed)))
    if not cases:
        raise ValueError(f"The part {title!r} has no cases.")
    for number, case in enumerate(cases, 1):
        expected = part.function(**copy.deepcopy(case))
        heading = gettext("--- Printed by {title}, in case {number}:")
        try:
            with HeadedOutput(heading.format(title=title, number=number)):
                found = fault(part, yours, case, expected)
        except NotImplementedError as error:
            return _unfinished(title, name, error)
        if found:
            given = [f"  {key} = {shown(value, len(key) + 5)}" for key, value in case.items()]
            which = gettext("The input was case {number}:").format(number=number)
            return headed(WRONG, title, found.text, which, *given)._replace(harmless=found.harmless)
    return headed(RIGHT, title)


def _unfinished(title: str, name: str, error: NotImplementedError) -> Verdict:
    """The stub's `raise` has run: in a blank function, or beside the student's own lines."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    blank = frame.f_code.co_name
    if _has_own_lines(frame.f_code):
        advice = gettext(
            "{name} still has `raise NotImplementedError`, on line {line}. Delete that line."
        )
        return headed(WRONG, title, advice.format(name=blank, line=line))
    if blank == name:
        return headed(NOT_ATTEMPTED, title)
    text = gettext("{title}: not attempted. It calls {name}, which is still blank.")
    return Verdict(NOT_ATTEMPTED, text.format(title=title, name=blank))


def _has_own_lines(code: CodeType) -> bool:
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return False
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return any(
        node.lineno == code.co_firstlineno and len(node.body) > 1 + bool(ast.get_docstring(node))
        for node in functions
    )


def describe(error: BaseException, file: str) -> str:
    """The error, and the last line of the student's file that it passed through."""
    steps = [step for step in traceback.extract_tb(error.__traceback__) if step.filename == file]
    places = [
        gettext("on line {line}: {code}").format(line=step.lineno, code=step.line) for step in steps
    ]
    return "\n".join([f"{type(error).__name__}: {error}", *places[-1:]])


def fault(part: Part, yours: Callable[..., Any], case: Case, expected: Any) -> Fault | None:
    """What is wrong with the student's result in this case, if anything."""
    # By position, so that the student may rename the parameters.
    given = inspect.signature(part.function).bind(**copy.deepcopy(case))
    # An overflow shows in the result, and nbgrader would fail a right answer that warns.
    with warnings.catch_warnings(action="ignore"):
        try:
            with borrowed_calls(yours, case.values()) as borrowed:
                result = yours(*given.args)
        except NotImplementedError:
            raise
        except (Exception, SystemExit) as error:
            file = yours.__code__.co_filename if inspect.isfunction(yours) else ""
            raised = gettext("It raised {error}")
            kind = type(error).__name__
            return Fault(raised.format(error=describe(error, file)), raised.format(error=kind))
        if borrowed:
            text = gettext("It calls {library}. Write it yourself, with NumPy alone.")
            return _harmless(text.format(library=borrowed[0]))
        if result is None:
            return _harmless(gettext("It returned None. Did you forget `return`?"))
        for key, value in given.arguments.items():
            if isinstance(value, np.ndarray | list) and not np.array_equal(value, case[key]):
                text = gettext("It changed its argument {name}. Work on a copy.")
                return _harmless(text.format(name=key))
        text = difference(part, case, result, expected)
        return Fault(text) if text else None


def _harmless(text: str) -> Fault:
    return Fault(text, harmless=text)
