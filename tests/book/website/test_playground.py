"""The playground's Python, against glmlib's estimators and against what its tasks say."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from playground_checks import assert_agrees, request
from scipy.optimize import linprog

from glmlib.teach.exercises.definition import load
from tools.chapters import CHAPTERS, ROOT
from tools.website.in_page.playground import respond, sentences
from tools.website.in_page.playground.separation import gap_sign

PAGE = (ROOT / "book/playground.md").read_text("utf-8")
MODELS = "perceptron", "hard", "soft", "kernel", "logistic", "softmax"
OWN = {"perceptron": "ex-perceptron-implement", "hard": "ex-smo-implement"}


@pytest.mark.parametrize("model", MODELS)
def test_it_shows_what_the_estimator_finds(model):
    for seed in range(8):
        asked = request(model, seed)
        assert_agrees(asked, respond(**asked))


def test_separation_is_judged_as_a_linear_programme_judges_it():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(300):
        X = rng.integers(-2, 3, (rng.integers(2, 7), 2)) / 8
        y = rng.permutation(np.resize([1, -1], len(X)))
        A = -y[:, None] * np.c_[X, np.ones(len(X))]
        free = {"bounds": (None, None)}
        strict = linprog(np.zeros(3), A, -np.ones(len(X)), **free).success
        weak = linprog(np.zeros(3), A, np.zeros(len(X)), [A.sum(axis=0)], [-1], **free).success
        assert gap_sign(X, y > 0) == int(strict) + int(weak) - 1
        seen.add((strict, weak))
    assert len(seen) == 3


@pytest.mark.parametrize("model", MODELS)
def test_any_few_points_get_a_picture_or_a_sentence(model):
    rng = np.random.default_rng(1)
    for _ in range(40):
        points = rng.integers(0, 3, (rng.integers(0, 6), 3)).tolist()
        lam = 0.001 if model == "softmax" else rng.choice([0, 1])
        answer = respond(model, points, rng.choice([0.01, 100]), 0.25, lam)
        assert answer["words"] and len(answer["notes"]) == len(points)
        assert "nan" not in str(answer) and "stopped short" not in answer["words"]


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft", "kernel"])
def test_a_students_solver_runs_and_shows_its_steps(model):
    asked = request(model, 0) | {"code": load(OWN.get(model, OWN["hard"])).solution}
    answer = respond(**asked)
    assert answer["steps"] > 1
    assert respond(**asked, step=1)["shapes"] != answer["shapes"]
    if model == "perceptron":
        assert answer["facts"]["misclassified"] == "0"
    else:
        assert_agrees(asked, answer)


def test_a_students_solver_must_pass_and_may_fail():
    asked, code = request("perceptron", 0), load(OWN["perceptron"]).solution
    for wrong in "", "def (", code.replace("<= 0", "< 0"):
        assert respond(**asked, code=wrong)["words"] == sentences.NOT_PASSED
    fragile = code.replace("    w, b = np.z", "    1 / (len(X) - 40)\n    w, b = np.z")
    assert "your code raised ZeroDivisionError" in respond(**asked, code=fragile)["words"]


def test_a_solver_that_stops_short_says_so():
    points = [[4, 4, 0], [-4, -3.875, 0], [3.875, 3.875, 1], [4, -4, 1]]
    assert "stopped short" in respond("perceptron", points, 1, 1, 0)["words"]


def task(title, moved=None, **settings):
    """The answer for a task's own points. ``moved`` maps old places to new ones, or to None."""
    section = PAGE.partition(f"## {title}")[2]
    given = dict(parse_qsl(re.search('data-state="(.+?)"', section)[1].replace("&amp;", "&")))
    points = [[*map(float, point.split(","))] for point in given["points"].split(";")]
    places = [((moved or {}).get((x, y), (x, y)), kind - 1) for x, y, kind in points]
    usual = {"C": given.get("C", 1), "sigma": given.get("sigma", 1), "lam": given.get("lambda", 1)}
    numbers = {name: float(value) for name, value in usual.items()} | settings
    return respond(given["model"], [[*place, kind] for place, kind in places if place], **numbers)


def test_the_perceptrons_task():
    title = "Make the perceptron work hard"
    assert task(title)["facts"]["updates"] == "3"
    assert task(title, {(1, 1.5): (0, -1)})["facts"]["updates"] == "57"
    assert task(title, {(1, 1.5): (-0.5, -1)})["words"] == sentences.PERCEPTRON_NEVER_STOPS


def test_the_hard_margins_task():
    title = "Move a point without moving the line"
    start = task(title)
    assert [note.get("tag") for note in start["notes"]].count("0.250") == 2
    assert (start["facts"]["w"], start["facts"]["b"]) == ("(0.500, 0.500)", "−2.000")
    assert task(title, {(-1, 0): (4, -2.125)})["facts"] == start["facts"]
    margin = lambda moved: float(task(title, moved)["facts"]["geometric margin"])  # noqa: E731
    assert margin({(-1, 0): (4, -1.5)}) < margin({})
    assert min(margin({(3, 3): None}), margin({(1, 1): None})) > margin({})


def test_the_soft_margins_task():
    stray = {C: task("Give up one point", C=C)["notes"][0]["text"] for C in (100, 4.01, 3, 1)}
    assert stray[100] == stray[4.01] == "α = 4.000, functional margin 1.000"
    assert stray[3].startswith("α = 3.000, functional margin 0.")
    assert stray[1].startswith("α = 1.000, functional margin −")


def test_the_kernels_task():
    assert task("Make an island")["notes"][0]["text"].count("−") == 1
    for change in {"sigma": 0.5}, {"C": 10}:
        answer = task("Make an island", **change)
        [boundary] = [shape for shape in answer["shapes"] if shape["style"] == "boundary"]
        rings = [np.reshape(path, (-1, 2)) for path in boundary["paths"] if path[:2] == path[-2:]]
        around = [ring for ring in rings if np.allclose(ring.mean(axis=0), (2, 0), atol=0.3)]
        assert answer["facts"]["misclassified"] == "0" and around


def test_the_logistic_task():
    title = "Make the best model disappear"
    weights = [task(title, {(2, 0): (x, 0)})["facts"]["w"] for x in (2, 1.5, 1.25, 1.125)]
    assert (np.diff([float(w[1:].split(",")[0]) for w in weights]) > 0).all()
    assert task(title, {(2, 0): (1, 0)})["words"] == sentences.NO_ESTIMATE
    assert "w" in task(title, {(2, 0): (1, 0)}, lam=0.001)["facts"]


def test_the_softmax_task():
    between = task("Split a class in two", {(-1, 1): (0, 0), (1, -1): (0.5, 0.5)})
    region, *_ = [shape for shape in between["shapes"] if shape["style"] == "tint class-2"]
    assert len(region["paths"]) == 1 and between["facts"]["misclassified"] != "0"


@pytest.mark.parametrize("chapter", [1, 3, 4, 5, 7, 12])
def test_a_chapter_opens_its_task(chapter):
    path = CHAPTERS[chapter]
    [title] = re.findall(rf"## (.+)\n\n\*After \[chapter {chapter}\]\({path.name}\)", PAGE)
    assert f"(playground.md#{title.lower().replace(' ', '-')})" in path.read_text("utf-8")
