"""The check on hidden data, as nbgrader would call it."""

import pytest

from glmlib.teach.exercises.hidden import grade_on_hidden_seeds, read_secret
from glmlib.teach.failure import CheckFailed
from tools.teachers.grading import secret

LABEL = "ex-perceptron-visit"


@pytest.fixture
def fails(tmp_path, monkeypatch):
    def run(visit, student="07", course="a"):
        (folder := tmp_path / course / "autograded" / student / "week").mkdir(0o700, True, True)
        secret.keep(tmp_path / course, course)
        monkeypatch.setenv("GLMLIB_PRIVATE", str(tmp_path / course / "private"))
        monkeypatch.chdir(folder)
        with pytest.raises(CheckFailed) as failure:
            grade_on_hidden_seeds(LABEL, 1, {"visit": visit})
        return failure.value

    return run


def test_the_data_depend_on_the_student_and_the_secret_alone(fails):
    seen = []
    for student, course in ("07", "a"), ("07", "a"), ("08", "a"), ("07", "b"):
        fails(lambda *case: seen.append(str(case)), student, course)
    assert seen[0] == seen[1] and len(set(seen)) == 3


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_neither_printing_nor_an_error_shows_a_case(fails, capsys, error):
    def visit(*case):
        print(case)
        raise error(case)

    failure = fails(visit)
    assert error.__name__ in str(failure) and "array" not in str(failure)
    assert failure.__context__ is None and not capsys.readouterr().out


@pytest.mark.parametrize("stored", ["", '{"version": 2, "secret": "a"}'])
def test_a_secret_that_is_not_understood_is_refused(tmp_path, stored):
    (tmp_path / "secret.json").write_text(stored)
    with pytest.raises(ValueError, match="damaged, or a later glmlib"):
        read_secret(tmp_path)
