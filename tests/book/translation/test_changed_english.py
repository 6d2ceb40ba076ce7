"""What an author meets after changing the English."""

import shutil

import nbformat
import pytest

from glmlib.teach.language import use_language
from tools.chapters import CHAPTERS, read
from tools.translation import catalogues, edition, sources
from tools.translation.__main__ import main

NAME = "book/01-perceptron"
OLD, NEW = "The code tries both tests.", "The code below tries both tests."


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    """A copy of chapter 1 and of its catalogue, which the tools take for the book's."""
    (tmp_path / "book").mkdir()
    shutil.copy(catalogues.path_of(NAME), tmp_path / "book")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    path = shutil.copy(CHAPTERS[1], tmp_path / "book" / CHAPTERS[1].name)
    monkeypatch.setattr(sources, "pages", lambda: [path])
    yield path
    catalogues.loaded.cache_clear()


def edit(path, old, new):
    notebook = read(path)
    [cell] = [cell for cell in notebook.cells if old in cell.source]
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def chinese_text(path):
    catalogues.loaded.cache_clear()
    use_language("zh")
    text = "\n".join(cell.source for cell in edition.notebook(path).cells)
    use_language("en")
    return text


def listed(capsys, *options):
    with pytest.raises(SystemExit) as end:
        main([NAME, *options])
    return end.value.code, capsys.readouterr().out


def test_a_changed_passage_is_listed_and_shown_in_english_until_it_is_translated(chapter, capsys):
    [chinese] = [text for (old, _), text in catalogues.finished(NAME).items() if old == OLD]
    before = chinese_text(chapter)
    edit(chapter, OLD, NEW)
    for options in [], ["--update"], ["--update"], []:
        failed, report = listed(capsys, *options)
        assert failed and "Passages to translate: 1." in report
        assert f"was  {OLD}\n  now  {NEW}\n  zh   {chinese}" in report
        assert chinese_text(chapter) == before.replace(chinese, NEW)
    file = catalogues.path_of(NAME)
    file.write_text(file.read_text("utf-8").replace("#, fuzzy\n", ""), "utf-8")
    assert not listed(capsys)[0]
    assert chinese_text(chapter) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"T \le \left(\frac{R}", r"T < 1 + \left(\frac{R}"),
        ("w_guess, b_guess = np.array([1, 1]), -3", "w_guess, b_guess = np.array([1, 1]), -4"),
    ],
)
def test_a_changed_display_or_code_needs_no_translator(chapter, capsys, old, new):
    edit(chapter, old, new)
    assert not listed(capsys)[0]
    assert new in chinese_text(chapter)


def test_new_line_breaks_change_nothing(chapter, capsys):
    before = chinese_text(chapter)
    edit(chapter, OLD, OLD.replace(" tries ", "\ntries "))
    assert not listed(capsys)[0]
    assert chinese_text(chapter) == before


def test_an_update_of_a_current_catalogue_changes_no_byte(chapter, capsys):
    before = catalogues.path_of(NAME).read_bytes()
    assert not listed(capsys, "--update")[0]
    assert catalogues.path_of(NAME).read_bytes() == before
