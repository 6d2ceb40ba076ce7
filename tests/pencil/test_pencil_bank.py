"""Every typed answer in the book is true, and its check tells right answers from wrong ones."""

import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from glmlib.teach.exercises.judge import NOT_ATTEMPTED, WRONG
from glmlib.teach.exercises.pencil.definition import labels, load
from glmlib.teach.exercises.pencil.evaluation import value
from glmlib.teach.exercises.pencil.marking import mark

TRIALS = {
    label: trials
    for path in sorted(Path(__file__).parent.glob("chapter_*.py"))
    for label, trials in import_module(path.stem).TRIALS.items()
}
SEEDS = range(3)
FEWEST_POINTS = 4

pytestmark = pytest.mark.parametrize(
    ("label", "name"), [(label, name) for label in labels() for name in load(label)]
)


def test_the_solution_agrees_with_an_independent_computation(label, name):
    blank, trial = load(label)[name], TRIALS[label][name]
    points = blank.draw()
    assert len(points) >= FEWEST_POINTS or points == [{}]
    for point in points:
        ours, truth = value(blank, blank.solution, point), np.asarray(trial.truth(point), float)
        assert ours.shape == truth.shape
        np.testing.assert_allclose(ours, truth, 0, trial.tol * (np.abs(truth).max() or 1))


def test_three_right_forms_pass(label, name):
    blank, trial = load(label)[name], TRIALS[label][name]
    assert len(set(trial.right) - {blank.solution}) >= 3
    for seed in SEEDS:
        for typed in [blank.solution, *trial.right]:
            verdict = mark(blank, typed, seed).verdict
            assert verdict.right, f"{typed}, on seed {seed}: {verdict.text}"


def test_the_blank_and_wrong_answers_fail(label, name):
    blank, trial = load(label)[name], TRIALS[label][name]
    assert mark(blank, " ").verdict.mark == NOT_ATTEMPTED
    assert len(trial.wrong) >= 2
    for seed in SEEDS:
        for typed in [blank.asked, *trial.wrong]:
            assert mark(blank, typed, seed).verdict.mark == WRONG, f"{typed}, on seed {seed}"


def test_each_slip_gets_its_own_hint(label, name):
    blank = load(label)[name]
    for seed in SEEDS:
        for slip, hint in blank.slips.items():
            assert mark(blank, slip, seed).verdict.text.endswith(hint), slip


def test_the_words_are_plain_text(label, name):
    blank = load(label)[name]
    assert name.isidentifier() and name.isascii()
    assert not re.search(r"[$\\]", " ".join([blank.title, *blank.slips.values()]))
