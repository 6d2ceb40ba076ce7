"""Hand-outs read without MyST, run in a folder of their own, and hold no solution."""

import re
import sys

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from glmlib.teach import check
from tools import words
from tools.chapters import CHAPTERS, read
from tools.notebooks.cells import stub_label, tags
from tools.notebooks.exercises import exercises
from tools.notebooks.plain_copy import plain_copy
from tools.teachers.handouts import handout, main

every_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def text(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


@every_chapter
def test_a_handout_runs_alone_and_ticks_no_exercise(path, tmp_path, monkeypatch, capsys):
    main([path.name[:2], "--output", str(tmp_path)])
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")  # drawing is most of a notebook's time, and nbval has done it
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    names = {"__name__": "handout"}
    with plt.rc_context():
        for cell in read(tmp_path / path.name).cells:
            if cell.cell_type == "code":
                capsys.readouterr()
                exec(cell.source, names)
                assert not stub_label(cell) or "Parts right: 0 of" in capsys.readouterr().out


@every_chapter
@pytest.mark.parametrize("copy", [handout, plain_copy])
def test_no_myst_is_left_and_each_figure_has_its_caption(copy, path):
    notebook = copy(path)
    nbformat.validate(notebook)
    assert "install glmlib" in notebook.cells[0].source
    myst = r":::|\{[a-z:]+\}`|^:\w+:|\$\$ *\(|\]\([\w-]+\.(md|ipynb)"
    assert not re.search(myst, text(notebook), re.M)
    assert not any(cell.source.startswith("---") for cell in notebook.cells), "front matter"
    for cell, below in zip(notebook.cells, notebook.cells[1:], strict=False):
        assert "mystnb" not in cell.metadata or cell.metadata.mystnb.figure.caption in below.source
        assert not ("solution" in tags(cell) and cell.get("outputs"))


@every_chapter
def test_every_exercise_has_a_place_for_its_answer(path):
    sheet = handout(path)
    places = [c for c in sheet.cells if stub_label(c) or c.source == words.YOUR_ANSWER]
    assert len(places) == text(sheet).count("### Exercise ") == len(exercises(read(path)))


@every_chapter
def test_no_solution_leaks_when_its_tags_are_forgotten(path, tmp_path):
    chapter = read(path)
    for exercise in exercises(chapter):
        for cell in exercise.solution:
            cell.metadata, cell.source = {}, cell.source + "\n# SECRET"
    chapter.cells += [new_code_cell("SECRET = 1"), new_markdown_cell("SECRET")]
    nbformat.write(chapter, tmp_path / path.name)
    assert "SECRET" not in nbformat.writes(handout(tmp_path / path.name))


def test_a_solution_in_a_statement_or_in_the_lesson_does_not_leak(tmp_path):
    chapter, copy = read(CHAPTERS[1]), tmp_path / CHAPTERS[1].name
    solution = "\n\n:::{solution} ex-perceptron-order\nSECRET\n:::"
    exercises(chapter)[0].statement.source += solution
    nbformat.write(chapter, copy)
    with pytest.raises(ValueError, match="a cell of its own"):
        handout(copy)
    chapter.cells[0].source += solution
    nbformat.write(chapter, copy)
    with pytest.raises(ValueError, match="A solution stands before"):
        handout(copy)


@pytest.mark.parametrize(
    ("tag", "code", "titled"),
    [
        ("check", "# Check: the gradient.\nx = 1", "Check: the gradient\nx = 1"),
        ("check", "# Check: a\n# bound. Why.\nx", "Check: a bound\n# Check: a\n# bound. Why.\nx"),
        ("check", "x = 1  # one", "A check\nx = 1  # one"),
        ("imports", "import numpy", "The imports\nimport numpy"),
    ],
)
def test_a_folded_cell_has_a_title_that_says_what_it_holds(tag, code, titled):
    cell = new_code_cell(code, metadata={"tags": [tag, "hide-cell"]})
    assert plain_copy(CHAPTERS[1], [cell]).cells[-1].source == f"# @title {titled}"


def test_a_slip_in_a_handout_fails_its_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = nbformat.writes(plain_copy(CHAPTERS[1]))
    s = {"s_1": -1, "s_2": 1, "s_3": 1, "s_4": 3, "w_1": 1, "w_2": 1, "b": 1}
    (tmp_path / "a.ipynb").write_text(sheet, "utf-8")
    check.printed("eq-perceptron-xor", s)
    (tmp_path / "a.ipynb").unlink()
    (tmp_path / "b.ipynb").write_text(sheet.replace("= 2b.", "= 3b."), "utf-8")
    with pytest.raises(AssertionError, match="The sum of the scores"):
        check.printed("eq-perceptron-xor", s)


def test_with_no_file_colab_is_told_that_the_check_did_not_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    check.printed("eq-perceptron-xor", {})
    assert capsys.readouterr().out.startswith("○ Not run")


def test_the_repository_gives_the_install_command_and_the_links(monkeypatch):
    monkeypatch.setenv("BOOK_REPOSITORY", "https://github.com/owner/name")
    sheet = text(handout(CHAPTERS[2], beside=["01-perceptron.ipynb"]))
    assert "glmlib[teach] @ git+https://github.com/owner/name" in sheet
    assert "](01-perceptron.ipynb)" in sheet and "name/blob/main/book/05-kernels.ipynb)" in sheet


@pytest.mark.parametrize(("arguments", "said"), [(["--help"], "usage"), (["99"], "not a chapter")])
def test_the_command_reads_its_arguments(arguments, said, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert said in "".join(capsys.readouterr())


def test_a_handout_has_the_chapters_ids_and_is_the_same_each_time():
    ids = [cell.id for cell in handout(CHAPTERS[1]).cells]
    assert ids == [cell.id for cell in handout(CHAPTERS[1]).cells]
    assert {each.statement.id for each in exercises(read(CHAPTERS[1]))} <= set(ids)
