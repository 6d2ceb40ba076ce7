"""Every exercise that is marked by hand has a short rubric."""

import tomllib

import pytest

from tools.chapters import CHAPTERS, RUBRICS, read
from tools.notebooks.exercises import exercises


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_written_answer_has_two_or_three_criteria(path):
    rubrics = tomllib.loads((RUBRICS / f"{path.name[:2]}.toml").read_text("utf-8"))
    assert list(rubrics) == [each.label for each in exercises(read(path)) if not each.stub]
    assert all(len(criteria) in (2, 3) for criteria in rubrics.values())
