"""What the Check button of the HTML book runs, in the reader's browser."""

import linecache
import traceback
from typing import Any

import numpy as np

from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.judge import describe, judge, report
from glmlib.teach.exercises.printing import HeadedOutput
from glmlib.teach.language import gettext

FILE = "your code"
MOST_CHARACTERS = 20_000


class Unrunnable(Exception):
    """The editor's text stopped before its functions could be judged."""


def run(label: str, code: str) -> str:
    """Judge the functions that the editor's text defines."""
    try:
        names = defined_by(code)
    except Unrunnable as reason:
        return f"✗ {reason}"
    return report([judge(part, names) for part in load(label).parts])


def defined_by(code: str) -> dict[str, Any]:
    """Run the editor's text with fresh names, and return them."""
    if len(code) > MOST_CHARACTERS:
        text = gettext("Your code is longer than {most:,} characters.")
        raise Unrunnable(text.format(most=MOST_CHARACTERS))
    code = code.translate(str.maketrans("‘’“”", "''\"\""))  # as a phone's keyboard curls them
    linecache.cache[FILE] = (len(code), None, code.splitlines(keepends=True), FILE)
    names = {"__name__": "__main__", "np": np}
    try:
        with HeadedOutput(gettext("--- Printed before the checks:")):
            exec(compile(code, FILE, "exec"), names)
    except SyntaxError as error:
        place = "".join(traceback.format_exception_only(error))
        raise Unrunnable(gettext("Python cannot read your code.") + f"\n{place}") from None
    except ModuleNotFoundError as error:
        text = gettext("There is no {library} here. Write it yourself, with NumPy alone.")
        raise Unrunnable(text.format(library=error.name)) from None
    except (Exception, SystemExit) as error:
        text = gettext("Your code raised {error}")
        raise Unrunnable(text.format(error=describe(error, FILE))) from None
    return names
