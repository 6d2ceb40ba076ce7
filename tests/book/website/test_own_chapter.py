"""An instructor's short chapter needs no exercises and no quiz."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.authors.execute import execute, main
from tools.chapters import ChapterError, read
from tools.teachers.handouts import handout


def write_chapter(folder, *cells):
    path = folder / "19-own.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Mine"), *cells]), path)
    return path


def test_it_is_run_and_handed_out_whole(tmp_path):
    path = write_chapter(tmp_path, new_code_cell("print(6 * 7)"), new_markdown_cell("The end."))
    execute(path)
    assert read(path).cells[1].outputs[0].text == "42\n"
    sources = [cell.source for cell in handout(path).cells]
    assert sources[1:] == ["# Mine", "print(6 * 7)", "The end."]


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("## Exercises"),
        new_markdown_cell(":::{exercise} Sums\n:label: ex-a\n:class: grade-hard\nAdd.\n:::"),
        new_markdown_cell(":::{solution} ex-a\nIt is 2.\n:::"),
        new_code_cell("2", metadata={"tags": ["solution"]}),
    ],
    ids=["heading", "exercise", "solution", "solution's code"],
)
def test_any_sign_of_exercises_still_calls_for_the_tag(tmp_path, cell):
    with pytest.raises(ChapterError, match="Add the tag `exercises-heading`"):
        handout(write_chapter(tmp_path, cell))


def test_a_number_in_place_of_a_path_is_refused(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["execute", "19"])
    with pytest.raises(SystemExit):
        main()
    assert "19 is not a notebook" in capsys.readouterr().err
