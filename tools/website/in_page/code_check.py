"""Judge the editor's code, and notice if it changes the Python that the next check would run in."""

import sys
import warnings
from types import ModuleType
from typing import Any

import numpy as np

from glmlib.teach.exercises import page
from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.judge import RIGHT


def settings() -> tuple[Any, ...]:
    return np.geterr(), np.get_printoptions(), sys.getrecursionlimit(), list(warnings.filters)


def contents(module: ModuleType) -> dict[str, Any]:
    """A module's names, without those that Python adds when it imports or warns."""
    return {
        name: value
        for name, value in vars(module).items()
        if name != "__warningregistry__" and not is_submodule(value, module, name)
    }


def is_submodule(value: Any, module: ModuleType, name: str) -> bool:
    return isinstance(value, ModuleType) and value.__name__ == f"{module.__name__}.{name}"


def same_objects(before: dict[str, Any], after: dict[str, Any]) -> bool:
    return before.keys() == after.keys() and all(after[name] is before[name] for name in before)


def respond(label: str, code: str) -> dict[str, Any]:
    """``reusable`` says whether this Python is still fit for another check."""
    # Both are imported on first use, and must be there to be watched.
    parts = len(load(label).parts)
    np.random.default_rng()
    modules = [module for module in sys.modules.values() if isinstance(module, ModuleType)]
    contents_before = [contents(module) for module in modules]
    settings_before = settings()
    report = page.run(label, code)
    try:
        same_modules = all(map(same_objects, contents_before, map(contents, modules), strict=True))
        reusable = same_modules and settings() == settings_before
    except Exception:  # the code broke something that the comparison needs
        reusable = False
    # The verdicts come first, and a right one takes one line.
    solved = [line[:1] for line in report.split("\n")[:parts]] == [RIGHT] * parts
    return {"report": report, "solved": solved, "reusable": reusable}
