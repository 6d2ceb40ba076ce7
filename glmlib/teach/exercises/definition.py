"""An exercise is one module: the solution's functions, and the parts that check them."""

import ast
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from glmlib.teach.exercises import bank
from glmlib.teach.language import gettext

Case = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """One thing that one function must get right.

    Parameters
    ----------
    function
        The solution's function. The student's function of that name must agree with it.
    title
        What is special about these cases, in words that the student can act on.
    cases
        Takes a NumPy generator, and yields dicts of arguments, the smallest first.
    returns
        The name of each value, where the function returns several.
    tol, atol
        The error allowed: relative to the largest expected entry, and absolute.
    measure
        Where several results are right: takes a result and the case, and gives a dict of the
        quantities to compare in its place.
    """

    function: Callable[..., Any]
    title: str
    cases: Callable[[np.random.Generator], Iterable[Case]]
    returns: tuple[str, ...] = ()
    tol: float = 1e-8
    atol: float = 1e-12
    measure: Callable[[Any, Case], Mapping[str, Any]] | None = None


@dataclass(frozen=True)
class Exercise:
    module: ModuleType

    @property
    def parts(self) -> list[Part]:
        return self.module.PARTS

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return list(dict.fromkeys(part.function for part in self.parts))

    @property
    def heads_and_bodies(self) -> list[tuple[str, str]]:
        return [_head_and_body(function) for function in self.functions]

    @property
    def solution(self) -> str:
        return "\n\n\n".join(head + body for head, body in self.heads_and_bodies)

    @property
    def stub(self) -> str:
        blank = "    raise NotImplementedError  # " + gettext("your code here")
        return "\n\n\n".join(head + blank for head, _ in self.heads_and_bodies)


def labels() -> list[str]:
    """The labels of the book's coding exercises."""
    return ["ex-" + found.name.replace("_", "-") for found in pkgutil.iter_modules(bank.__path__)]


def load(exercise: str | Path) -> Exercise:
    """The book's exercise with this label, or the one that this file defines."""
    if isinstance(exercise, Path):
        spec = spec_from_file_location(exercise.stem, exercise)
        if spec is None or spec.loader is None:
            raise ValueError(f"{exercise} is not a Python file.")
        spec.loader.exec_module(module := module_from_spec(spec))
        if not getattr(module, "PARTS", None):
            raise ValueError(f"{exercise} defines no PARTS.")
        return Exercise(module)
    if exercise not in labels():
        raise ValueError(f"No coding exercise has the label {exercise!r}.")
    return Exercise(import_module(f"{bank.__name__}.{exercise[3:].replace('-', '_')}"))


def _head_and_body(function: Callable[..., Any]) -> tuple[str, str]:
    """The signature, without annotations, and the docstring; then the rest of the source."""
    source = inspect.getsource(function)
    [node], lines = ast.parse(source).body, source.splitlines()
    if not (isinstance(node, ast.FunctionDef) and ast.get_docstring(node)):
        raise ValueError(f"{function.__name__} needs a docstring that says what to return.")
    for parameter in node.args.args:
        parameter.annotation = None
    first, last = node.body[0].lineno - 1, node.body[0].end_lineno
    head = [f"def {node.name}({ast.unparse(node.args)}):", *lines[first:last], ""]
    return "\n".join(head), "\n".join(lines[last:])
