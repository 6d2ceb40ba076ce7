"""A pencil exercise is one module, whose list ``BLANKS`` has an entry for each answer."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from glmlib.teach.exercises.pencil import bank
from glmlib.teach.language import gettext

type Point = dict[str, Any]

INSTRUCTION = "# Type each answer between its quotation marks, as 1/(1 + e^(-s)) or in LaTeX."


def _no_symbols(_: np.random.Generator) -> list[Point]:
    return [{}]


@dataclass(frozen=True)
class Blank:
    """One answer that the student types.

    Parameters
    ----------
    name
        Its keyword in a notebook, and its key in a browser's storage. It never changes.
    title
        What is asked for, in plain words.
    asked, solution
        The two sides of the answer, in LaTeX.
    points
        Takes a NumPy generator, and yields dicts from each symbol that may be used to its value,
        round ones first. Without it the answer is a constant.
    slips
        A hint for each classic wrong answer, by that answer's LaTeX.
    indices
        For each index that may be summed, the symbol that counts its values: ``{"i": "N"}``.
    """

    name: str
    title: str
    asked: str
    solution: str
    points: Callable[[np.random.Generator], Iterable[Point]] = _no_symbols
    slips: Mapping[str, str] = field(default_factory=dict)
    indices: Mapping[str, str] = field(default_factory=dict)

    def draw(self, seed: int = 0) -> list[Point]:
        return list(self.points(np.random.default_rng(seed)))

    @property
    def symbols(self) -> list[str]:
        """What the answer may use, in LaTeX."""
        first = self.draw()[0]
        return [rf"{key}(\cdot)" if callable(value) else key for key, value in first.items()]


def labels() -> list[str]:
    """The labels of the book's exercises with typed answers."""
    return ["ex-" + found.name.replace("_", "-") for found in pkgutil.iter_modules(bank.__path__)]


def load(label: str) -> dict[str, Blank]:
    """The blanks of the exercise with this label, by their names."""
    if label not in labels():
        raise ValueError(f"No exercise with typed answers has the label {label!r}.")
    module = import_module(f"{bank.__name__}.{label.removeprefix('ex-').replace('-', '_')}")
    return {blank.name: blank for blank in module.BLANKS}


def stub(label: str) -> str:
    """The cell in which a student types the answers."""
    lines = [gettext(INSTRUCTION), "exercises.answer(", f'    "{label}",']
    for blank in load(label).values():
        title = gettext(blank.title)
        if symbols := ", ".join(blank.symbols):
            title = gettext("{title}, in terms of {symbols}").format(title=title, symbols=symbols)
        lines += [f"    # {title}", f'    {blank.name}=r"",']
    return "\n".join([*lines, ")"])
