"""Read a student's notebook for its text alone, so that a flaw elsewhere in it costs nothing."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from tools import words
from tools.teachers.grading.release import name_of
from tools.words import gettext

MOST_MEGABYTES = 20


class Unreadable(ValueError):
    """The message is for the marks sheet."""


class Cell(NamedTuple):
    kind: str
    name: str  # from its metadata, if it still has any
    source: str
    printed: str = ""
    pictures: tuple[tuple[str, str, str], ...] = ()  # each one's name, media type and data


def read_cells(path: Path) -> list[Cell]:
    try:
        is_plain_file = path.is_file(follow_symlinks=False)
        if is_plain_file and path.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise Unreadable(
                gettext(words.FILE_TOO_LARGE).format(file=path.name, limit=MOST_MEGABYTES)
            )
        notebook = json.loads(path.read_bytes()) if is_plain_file else None
    except OSError, json.JSONDecodeError, UnicodeError, RecursionError:
        notebook = None
    match notebook:
        case {"cells": list(cells)}:
            return [as_cell(cell) for cell in cells if isinstance(cell, dict)]
    raise Unreadable(gettext(words.FILE_UNREADABLE).format(file=path.name))


def as_cell(cell: dict[str, Any]) -> Cell:
    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
    printed = "\n".join(_text(_mapping(output).get("text")) for output in outputs)
    pictures = tuple(
        (encodable(name), encodable(kind), _text(data))
        for name, bundle in _mapping(cell.get("attachments")).items()
        for kind, data in _mapping(bundle).items()
        if kind.startswith("image/")
    )
    source = _text(cell.get("source"))
    return Cell(_text(cell.get("cell_type")), name_of(cell), source, printed, pictures)


def encodable(text: str) -> str:
    """JSON and file names can hold half a character, which cannot be written again."""
    return text.encode(errors="replace").decode()


def _text(stored: object) -> str:
    lines = stored if isinstance(stored, list) else [stored]
    return encodable("".join(line for line in lines if isinstance(line, str))).replace("\r\n", "\n")


def _mapping(stored: object) -> dict[str, Any]:
    return stored if isinstance(stored, dict) else {}
