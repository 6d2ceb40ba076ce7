"""What each chapter's file lists for a blank. test_pencil_bank.py tries it."""

from collections.abc import Callable
from typing import NamedTuple


class Trial(NamedTuple):
    truth: Callable  # the value at a point, found without the solution's formula
    right: list[str]  # three or more forms, as students would type them
    wrong: list[str]  # two or more typical wrong answers, and the thing asked for
    tol: float = 1e-6  # between `truth` and the solution, relative to the largest entry
