"""In a graded class, judge a part on seeds that differ for each student, and show none of them."""

import hmac
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from glmlib.teach.console import say
from glmlib.teach.exercises.definition import load
from glmlib.teach.exercises.judge import NOT_ATTEMPTED, RIGHT, title_of
from glmlib.teach.exercises.on_screen import verdicts
from glmlib.teach.failure import CheckFailed
from glmlib.teach.language import gettext

HIDDEN_SEEDS = 3  # for each part, so that memorised outputs earn nothing
SECRET_FILE, SECRET_VERSION = "secret.json", 1  # in the course's folder `private`


def read_secret(private: Path) -> str:
    path = private / SECRET_FILE
    try:
        stored = json.loads(path.read_bytes())
    except ValueError:
        stored = None
    match stored:
        case {"version": version, "secret": str(secret)} if version == SECRET_VERSION:
            return secret
    raise ValueError(f"{path} is damaged, or a later glmlib wrote it.")


def seeds(secret: str, student: str, exercise: str, part: int) -> list[int]:
    messages = (json.dumps([student, exercise, part, k]) for k in range(HIDDEN_SEEDS))
    return [int.from_bytes(hmac.digest(secret.encode(), m.encode(), "sha256")) for m in messages]


def grade_on_hidden_seeds(exercise: str | Path, part: int, names: Mapping[str, Any]) -> None:
    """Like ``exercises.grade``, in a notebook that nbgrader runs."""
    secret = read_secret(Path(os.environ["GLMLIB_PRIVATE"]))
    student = Path.cwd().parent.name  # nbgrader runs it in autograded/STUDENT/ASSIGNMENT
    own_seeds = seeds(secret, student, Path(exercise).stem, part)
    try:
        with capture_output():  # the student's code may print its arguments
            fault = _fault(exercise, part, names, own_seeds)
    except BaseException as error:  # a traceback, even at the time limit, may quote the solution
        fault = gettext("The check on hidden data ended with {error}.")
        fault = fault.format(error=type(error).__name__)
    if fault:
        raise CheckFailed(fault)
    say(f"{RIGHT} " + gettext("Right on hidden data."))


def _fault(exercise: str | Path, part: int, names: Mapping[str, Any], own_seeds: list[int]) -> str:
    parts = [load(exercise).parts[part - 1]]
    for seed in own_seeds:
        [verdict] = verdicts(parts, names, seed)
        if verdict.mark == NOT_ATTEMPTED:
            return verdict.text.partition("\n")[0]
        if not verdict.right:
            text = gettext("{title}: wrong on hidden data. {reason}")
            return text.format(title=title_of(parts[0]), reason=verdict.harmless)
    return ""
