"""Read and mark the answers that a student types in a page."""

from typing import Any

from glmlib.teach.exercises.pencil.definition import load
from glmlib.teach.exercises.pencil.marking import mark


def respond(label: str, typed: dict[str, str]) -> dict[str, Any]:
    """For each blank that is named: its verdict, and its answer as LaTeX if that could be read."""
    blanks = load(label)
    marked = {name: mark(blanks[name], text) for name, text in typed.items()}
    return {
        name: {"text": f"{verdict.mark} {verdict.text}", "right": verdict.right, "latex": latex}
        for name, (verdict, latex) in marked.items()
    }
