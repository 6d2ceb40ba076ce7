"""Judge the code that a notebook shows, and not what its kernel remembers of earlier runs."""

from collections.abc import Mapping
from typing import Any

from glmlib.teach.exercises.cells import followed
from glmlib.teach.exercises.definition import Part
from glmlib.teach.exercises.judge import Verdict, judge
from glmlib.teach.language import gettext


def verdicts(
    parts: list[Part], names: Mapping[str, Any], seed: int = 0, same_cell: bool = False
) -> list[Verdict]:
    """Judge the parts, with the names that no cell defines any longer put aside for the while.

    With ``same_cell``, the parts' own functions must come from the cell that is running.
    """
    cells = followed()
    if cells is None or not cells.own(names):
        return [judge(part, names, seed) for part in parts]
    left_over = gettext(
        "The {name} that Python remembers is from code that has since been changed or deleted, so "
        "it does not count. Define {name} again, and run that cell."
    )
    not_here = gettext(
        "The {name} that Python remembers is from an earlier run or another cell, so it does not "
        "count. Define {name} in this cell, above the check."
    )
    advice = dict.fromkeys(cells.left_over(), left_over)
    if same_cell:
        asked_for = [part.function.__name__ for part in parts]
        advice |= dict.fromkeys(cells.from_elsewhere(asked_for), not_here)
    namespace = cells.shell.user_ns
    advice = {name: text for name, text in advice.items() if name in namespace}
    put_aside = {name: namespace.pop(name) for name in advice}
    try:
        return [_explained(judge(part, names, seed), advice) for part in parts]
    finally:
        namespace.update(put_aside)


def _explained(verdict: Verdict, advice: dict[str, str]) -> Verdict:
    """The verdict, with the reason if it misses a name that was put aside."""
    for name, text in advice.items():
        name_error = f"name '{name}' is not defined"  # Python's own words, in any language
        if verdict.missing == name or name_error in verdict.text:
            return verdict._replace(text=f"{verdict.text}\n    {text.format(name=name)}")
    return verdict
