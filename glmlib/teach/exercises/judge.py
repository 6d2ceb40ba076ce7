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

RIGHT, WRONG, NOT_ATTEMPTED = "✓", "✗", "○"


class Verdict(NamedTuple):
    mark: str
    text: str

    @property
    def right(self) -> bool:
        return self.mark == RIGHT


def report(verdicts: list[Verdict]) -> str:
    total = f"Parts right: {sum(verdict.right for verdict in verdicts)} of {len(verdicts)}."
    return "\n".join([*(f"{mark} {text}" for mark, text in verdicts), total])


def judge(part: Part, names: Mapping[str, Any], seed: int = 0) -> Verdict:
    name = part.function.__name__
    title = f"{name}, {part.title}"
    if not callable(yours := names.get(name)):
        return Verdict(NOT_ATTEMPTED, f"{title}: not attempted. No function is named {name}.")
    cases = list(part.cases(np.random.default_rng(seed)))
    if not cases:
        raise ValueError(f"The part {title!r} has no cases.")
    for number, case in enumerate(cases, 1):
        expected = part.function(**copy.deepcopy(case))
        try:
            with HeadedOutput(f"--- Printed by {title}, in case {number}:"):
                found = fault(part, yours, case, expected)
        except NotImplementedError as error:
            return _unfinished(title, name, error)
        if found:
            given = [f"  {key} = {shown(value, len(key) + 5)}" for key, value in case.items()]
            lines = textwrap.indent(
                "\n".join([found, f"The input was case {number}:", *given]), "    "
            )
            return Verdict(WRONG, f"{title}: wrong.\n{lines}")
    return Verdict(RIGHT, f"{title}: right.")


def _unfinished(title: str, name: str, error: NotImplementedError) -> Verdict:
    """The stub's `raise` has run: in a blank function, or beside the student's own lines."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    blank = frame.f_code.co_name
    if _has_own_lines(frame.f_code):
        advice = f"{blank} still has `raise NotImplementedError`, on line {line}. Delete that line."
        return Verdict(WRONG, f"{title}: wrong.\n    {advice}")
    needs = "" if blank == name else f" It calls {blank}, which is still blank."
    return Verdict(NOT_ATTEMPTED, f"{title}: not attempted.{needs}")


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
    place = f"\non line {steps[-1].lineno}: {steps[-1].line}" if steps else ""
    return f"{type(error).__name__}: {error}{place}"


def fault(part: Part, yours: Callable[..., Any], case: Case, expected: Any) -> str:
    """What is wrong with the student's result in this case, or nothing."""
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
            return f"It raised {describe(error, file)}"
        if borrowed:
            return f"It calls {borrowed[0]}. Write it yourself, with NumPy alone."
        if result is None:
            return "It returned None. Did you forget `return`?"
        for key, value in given.arguments.items():
            if isinstance(value, np.ndarray | list) and not np.array_equal(value, case[key]):
                return f"It changed its argument {key}. Work on a copy."
        return difference(part, case, result, expected)
