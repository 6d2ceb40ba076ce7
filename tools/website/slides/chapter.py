"""What a deck can take from its chapter, by label."""

import re
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from tools.notebooks import myst
from tools.notebooks.plain_markdown import Converter, numbers
from tools.notebooks.quiz import Question, questions
from tools.translation import edition

LIVE_CALL = re.compile(r"\blive\.(\w+)\(")


class Picture(NamedTuple):
    png: str  # in base 64
    alt: str


class MovingFigure(NamedTuple):
    html: str


type Item = myst.Display | myst.Box | Picture | MovingFigure | Question


class Chapter:
    def __init__(self, path: Path) -> None:
        notebook = edition.notebook(path)
        self.number = int(path.name[:2])
        self.name = path.stem
        self.converter = Converter(numbers(notebook, self.number))
        self.items: dict[str, Item] = {each.label: each for each in questions(notebook)}
        for cell in notebook.cells:
            self.items |= _blocks(cell) if cell.cell_type == "markdown" else _figures(cell)


def _blocks(cell: NotebookNode) -> dict[str, Item]:
    blocks = myst.nested_blocks(cell.source)
    return {b.label: b for b in blocks if isinstance(b, myst.Display | myst.Box) and b.label}


def _figures(cell: NotebookNode) -> dict[str, Item]:
    """A moving figure has no label of its own, so `live.smo(…)` goes by `live-smo`."""
    options = cell.metadata.get("mystnb", {})
    for data in (output.get("data", {}) for output in cell.get("outputs", [])):
        if "glmlib-live" in data.get("text/html", ""):
            name = LIVE_CALL.findall(cell.source)[-1].replace("_", "-")
            return {f"live-{name}": MovingFigure(data["text/html"])}
        if "image/png" in data and (name := options.get("figure", {}).get("name")):
            return {name: Picture(data["image/png"].strip(), options["image"]["alt"])}
    return {}
