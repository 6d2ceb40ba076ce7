"""Tags and options give a chapter its structure, in any language."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import words
from tools.chapters import ChapterError
from tools.notebooks.cells import EXERCISES_HEADING
from tools.notebooks.exercises import exercises
from tools.notebooks.stubs_and_captions import regenerate
from tools.teachers.course import from_chapter
from tools.teachers.handouts import handout

STATEMENT = ":::{exercise} 求和\n:label: ex-a\n:class: grade-hard\n相加。\n:::"


def chapter(statement=STATEMENT):
    cells = [
        new_markdown_cell("# 感知机"),
        new_code_cell("draw()", id="line", metadata={"mystnb": {"figure": {"caption": "直线。"}}}),
        new_markdown_cell("## 习题", metadata={"tags": [EXERCISES_HEADING]}),
        new_markdown_cell(statement),
        new_markdown_cell(":::{solution} ex-a\n:class: dropdown\nSECRET\n:::"),
    ]
    return new_notebook(cells=cells)


def test_an_edition_changes_the_words_and_keeps_the_structure(tmp_path, monkeypatch):
    notebook = chapter()
    regenerate(notebook)
    assert exercises(notebook)[0].statement.source.startswith(":::{exercise} 求和 · hard\n")
    monkeypatch.setitem(words.GRADES, "hard", "难")
    monkeypatch.setitem(words.BOXES, "exercise", "习题")
    monkeypatch.setattr(words, "CAPTION", "**图** {caption}")
    regenerate(notebook)
    path = tmp_path / "01-a.ipynb"
    nbformat.write(notebook, path)
    sources = [cell.source for cell in handout(path).cells]
    assert sources[3:6] == ["**图** 直线。", "## 习题", "### 习题 1.1: 求和 · 难\n\n相加。"]
    assert "SECRET" not in "".join(sources)
    assert from_chapter(path).cells[-1].metadata.nbgrader.points == 6


def test_the_option_decides_the_grade_and_the_title_follows():
    notebook = chapter(STATEMENT.replace("求和", "Sums · routine"))
    regenerate(notebook)
    [exercise] = exercises(notebook)
    assert exercise.grade == "hard" and "Sums · hard\n" in exercise.statement.source


def test_a_caption_keeps_its_id_when_its_text_changes():
    notebook = chapter()
    regenerate(notebook)
    notebook.cells[2].id = "older"
    notebook.cells[1].metadata.mystnb.figure.caption = "Another."
    regenerate(notebook)
    assert notebook.cells[2].id == "older" and notebook.cells[2].source.endswith("Another.")


def test_a_statement_may_hold_a_hint():
    hinted = f":{STATEMENT}".replace("相加。", "\n:::{tip}\nCarry.\n:::") + ":"
    assert [exercise.label for exercise in exercises(chapter(hinted))] == ["ex-a"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (STATEMENT.replace("grade-hard", "grade-easy"), "Give ex-a exactly one of"),
        (STATEMENT.replace("grade-hard", "grade-hard grade-routine"), "Give ex-a exactly one of"),
        (STATEMENT.replace(":label: ex-a\n", ""), "needs a label"),
        (f"{STATEMENT}\n\n```\nSECRET\n```", "a cell of its own"),
        (f":{STATEMENT}:".replace("相加。", "\n:::{solution} ex-a\nSECRET\n:::"), "of its own"),
    ],
    ids=["unknown grade", "two grades", "no label", "code below", "solution inside"],
)
def test_a_faulty_statement_is_refused(statement, message):
    with pytest.raises(ChapterError, match=message):
        exercises(chapter(statement))


def test_two_headings_are_refused():
    notebook = chapter()
    notebook.cells[0].metadata.tags = [EXERCISES_HEADING]
    with pytest.raises(ChapterError, match="2 cells have it"):
        exercises(notebook)
