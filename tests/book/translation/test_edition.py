"""The Chinese chapters are the English ones, but for their words."""

import re

import numpy as np
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook, writes

from glmlib.teach import check
from glmlib.teach.failure import CheckFailed
from glmlib.teach.language import use_language
from glmlib.teach.latex.source import Equation
from tools.chapters import CHAPTERS, ROOT, WELCOME, read
from tools.notebooks import myst
from tools.notebooks.cells import is_for_student
from tools.notebooks.exercises import GRADE_SEPARATOR, exercises, statement
from tools.notebooks.plain_markdown import numbers
from tools.notebooks.quiz import questions
from tools.teachers import handouts, quizzes
from tools.translation import edition, notebooks
from tools.translation.displays import rewrite_displays
from tools.translation.passages import rewritten

HAN = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module")
def chinese():
    use_language("zh")
    found = {path: edition.notebook(path) for path in [WELCOME, *CHAPTERS]}
    use_language("en")
    return found


def formulas(notebook):
    """Each display as its check reads it."""
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    blocks = [block for text in texts for block in myst.nested_blocks(text)]
    displays = [block for block in blocks if isinstance(block, myst.Display)]
    as_read = {each.label: Equation(each.latex).in_english() for each in displays}
    return {label: (e.name, re.sub(r" *%.*\n", "", e.latex)) for label, e in as_read.items()}


@pytest.mark.parametrize("path", [WELCOME, *CHAPTERS], ids=lambda path: path.stem)
def test_the_code_the_outputs_and_the_displays_are_the_english_ones(chinese, path):
    english, translated = read(path), chinese[path]
    assert formulas(translated) == formulas(english)
    assert numbers(translated, 1) == numbers(english, 1)
    for theirs, ours in zip(english.cells, translated.cells, strict=True):
        assert ours.id == theirs.id
        if ours.cell_type == "code" and not is_for_student(ours):
            assert ours.source.split('use_language("zh")\n\n')[-1] == theirs.source
            assert ours.outputs == theirs.outputs or "live." in ours.source


def keys(chapter):
    return [[option.is_right for option in each.options] for each in questions(chapter)]


def test_each_quiz_keeps_its_key_and_the_length_of_an_option_does_not_give_it_away(chinese):
    assert [keys(chinese[path]) for path in CHAPTERS] == [keys(read(path)) for path in CHAPTERS]
    asked = [each for path in CHAPTERS for each in questions(chinese[path])]
    for choose in max, min:
        hits = 0
        for question in asked:
            length = choose(len(option.text) for option in question.options)
            tied = [option.is_right for option in question.options if len(option.text) == length]
            hits += sum(tied) / len(tied)
        assert hits <= len(asked) / 3


def test_the_schedules_call_each_exercise_by_its_title(chinese):
    titles = {
        f"{int(path.name[:2])}.{k} {statement(each.statement).title.rsplit(GRADE_SEPARATOR)[0]}"
        for path in CHAPTERS
        for k, each in enumerate(exercises(chinese[path]), 1)
    }
    use_language("zh")
    named = set(re.findall(r"\*(\d+\.\d+ [^*]+)\*", edition.page(ROOT / "book/schedules.md")))
    assert len(named) > 50 and named <= titles, named - titles


def test_a_hand_out_and_a_quiz_are_in_chinese_and_hold_no_solution(tmp_path, chinese):
    handouts.main(["3", "--language", "zh", "--output", str(tmp_path)])
    sheet = read(tmp_path / CHAPTERS[3].name)
    texts = [cell.source for cell in sheet.cells if cell.cell_type == "markdown"]
    assert all(map(HAN.search, texts)) and "### 习题 3.1：" in "".join(texts)
    solutions = {cell.id for each in exercises(chinese[CHAPTERS[3]]) for cell in each.solution}
    assert solutions and solutions.isdisjoint(cell.id for cell in sheet.cells)
    assert 'use_language("zh")' in "".join(cell.source for cell in sheet.cells)
    assert (tmp_path / "notation.md").read_text("utf-8").startswith("# 符号表")
    quizzes.main(["3", "--language", "zh", "--output", str(tmp_path / "quiz.txt")])
    options = re.findall(r"^[=~].*", (tmp_path / "quiz.txt").read_text("utf-8"), re.MULTILINE)
    assert len(options) == 20 and all(map(HAN.search, options))


def test_a_chapter_with_no_catalogue_stays_in_english(tmp_path):
    path = tmp_path / "19-own.ipynb"
    path.write_text(writes(new_notebook(cells=[new_markdown_cell("# Mine\n\nMy\nwords.")])))
    use_language("zh")
    assert edition.notebook(path) == read(path)


def test_the_notebooks_never_replace_a_students_work(tmp_path, capsys):
    with pytest.raises(SystemExit):
        notebooks.main(["--output", str(tmp_path)])
    assert "may hold your work" in capsys.readouterr().err


def test_a_check_reads_the_chinese_display_as_it_is_printed(chinese, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = writes(chinese[CHAPTERS[1]])
    printed = r"\\text{距离} = \\frac{|w \\cdot x + b|}"
    symbols = {r"\text{distance}": 2.4, "w": np.array([3, 4]), "x": np.array([2, 1]), "b": 2}
    (tmp_path / "chapter.ipynb").write_text(text, "utf-8")
    check.printed("eq-perceptron-distance", symbols)
    (tmp_path / "chapter.ipynb").write_text(
        text.replace(printed, printed.replace("+", "-")), "utf-8"
    )
    with pytest.raises(CheckFailed):
        check.printed("eq-perceptron-distance", symbols)


@pytest.mark.parametrize(
    "text",
    [
        "Title\n=====\n\n> quoted\nlazily  \nand broken\n",
        "-\tafter a tab\n\n\tand indented by one\n\n1) one\n   - two\\\n     three\n",
        "| a \\| b | `c \\| d` | twice | twice |\n|---|---|---|---|\n| short row |\n",
        "::::{note} A title\n:class: tip\n\n:::{warning}\nInside.\n:::\n::::\n",
        "$$ x \\text{ if } y $$ (eq-a)\n\n```python\nwords = 1\n```\n\n<!-- a comment -->\n",
    ],
)
def test_markdown_that_the_book_does_not_use_is_no_obstacle(text):
    assert rewritten(text, lambda english: english) == text
    marked = rewrite_displays(rewritten(text, lambda _: "字"), lambda _: "若")
    kinds = [[token.type for token in myst.PARSER.parse(each)] for each in (text, marked)]
    assert kinds[0] == kinds[1]
