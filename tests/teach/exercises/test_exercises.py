"""Every coding exercise tells right answers from wrong ones, on any seed.

tests/exercises holds the answers to try. Each is a whole program, or an edit of the solution.
"""

import functools
import itertools
import tomllib
from pathlib import Path

import numpy as np
import pytest

from glmlib.teach.exercises.definition import labels, load
from glmlib.teach.exercises.judge import NOT_ATTEMPTED, WRONG, judge, report

ANSWERS = {
    label: answers
    for path in (Path(__file__).parents[2] / "exercises").glob("*.toml")
    for label, answers in tomllib.loads(path.read_text("utf-8")).items()
}
SEEDS = range(5)

pytestmark = pytest.mark.parametrize("label", labels())


def program(label, answer):
    if isinstance(answer, str):
        return answer
    old, new = answer
    assert old in load(label).solution
    return load(label).solution.replace(old, new)


def verdicts(label, code, seed=0):
    names = {"np": np}
    exec(code, names)
    return (judge(part, names, seed) for part in load(label).parts)


def results(part, seed):
    return [part.function(**case) for case in part.cases(np.random.default_rng(seed))]


def test_the_blank_earns_nothing(label):
    assert {verdict.mark for verdict in verdicts(label, load(label).stub)} == {NOT_ATTEMPTED}


def test_the_solution_and_other_right_answers_earn_all(label):
    others = [program(label, answer) for answer in ANSWERS[label]["right"].values()]
    assert others
    for code, seed in itertools.product([load(label).solution, *others], SEEDS):
        found = list(verdicts(label, code, seed))
        assert all(verdict.right for verdict in found), f"seed {seed}\n{code}\n{report(found)}"


def test_typical_wrong_answers_are_caught(label):
    assert len(ANSWERS[label]["wrong"]) >= 2
    for (slip, answer), seed in itertools.product(ANSWERS[label]["wrong"].items(), SEEDS):
        marks = (verdict.mark for verdict in verdicts(label, program(label, answer), seed))
        assert WRONG in marks, f"{slip}, on seed {seed}"


def test_a_constant_earns_nothing(label):
    for part in load(label).parts:
        for constant in [0, *results(part, 0)]:
            names = {part.function.__name__: functools.partial(lambda c, *_: c, constant)}
            assert judge(part, names).mark == WRONG, part.title


def test_the_visible_answers_earn_nothing_on_other_seeds(label):
    for part, seed in itertools.product(load(label).parts, SEEDS[1:]):
        learnt = itertools.cycle(results(part, 0))
        names = {part.function.__name__: functools.partial(lambda c, *_: next(c), learnt)}
        assert judge(part, names, seed).mark == WRONG, part.title


def test_borrowing_the_solution_earns_nothing(label):
    exercise = load(label)
    for part in exercise.parts:
        assert "It calls glmlib" in judge(part, vars(exercise.module)).text
