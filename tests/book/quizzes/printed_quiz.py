"""The quizzes as the chapters print them, for the tests that compute their answers."""

import re
from functools import cache

import numpy as np

from glmlib.teach.exercises.pencil.definition import Blank
from glmlib.teach.exercises.pencil.evaluation import value
from tools.chapters import CHAPTERS, read
from tools.notebooks.quiz import questions


@cache
def _questions():
    return {each.label: each for path in CHAPTERS for each in questions(read(path))}


def question(label):
    return _questions()[label]


def right(label):
    """The text of the option that has the ✓."""
    return next(option.text for option in question(label).options if option.is_right)


def chosen(label, computed, point=None, tol=1e-6):
    """Assert that the option with the ✓ has this value, and that no other has.

    An option's value is that of its last formula, after any `=`, with the symbols in ``point``.
    """
    for option in question(label).options:
        latex = re.findall(r"\$(.+?)\$", option.text)[-1].rpartition("=")[2]
        printed = value(Blank("option", "", "", latex), latex, point or {})
        agrees = printed.shape == np.shape(computed) and np.allclose(printed, computed, tol, tol)
        assert agrees == option.is_right, f"{label}: {option.text}, against {computed}"
