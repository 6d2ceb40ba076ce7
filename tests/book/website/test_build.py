"""The Sphinx extension, on a book of one chapter built with the real configuration."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.chapters import ROOT
from tools.notebooks.cells import FOLD
from tools.notebooks.normal_form import normalise
from tools.website.html_to_text import parse_page

TOC = """format: jb-book
root: book/equations
chapters:
  - file: book/00-tools
  - file: book/sheet
"""
QUOTED = "% the claim\n% quoted: Vapnik (1995).\n"


def maths(label, comments="% the claim\n"):
    return f"$$\n{comments}x = y_i\n$$" + (f" ({label})" if label else "")


def build(folder, cells, restated, repository=""):
    shutil.copytree(ROOT / "book/_static", folder / "book/_static")
    shutil.copy(ROOT / "book/equations.md", folder / "book")
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text(TOC)
    (folder / "book/sheet.md").write_text(f"# Sheet\n\n:::{{restate}} {restated}\n:::\n")
    notebook = new_notebook(cells=[new_markdown_cell("# Tools\n\n## Slopes"), *cells])
    normalise(notebook)
    nbformat.write(notebook, folder / "book/00-tools.ipynb")
    command = [
        Path(sys.executable).with_name("jupyter-book"),
        "build",
        folder,
        "-Wn",
        "--keep-going",
    ]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "BOOK_REPOSITORY": repository}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def page(folder, name):
    return parse_page(folder / f"_build/html/book/{name}.html")


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    (folder / "_build/html").mkdir(parents=True)
    (folder / "_build/html/glmlib.pdf").touch()
    excuse = "% a limit\n% not run: it has no value.\n"
    cells = [
        new_markdown_cell(f"{maths('def-a', QUOTED)}\n\n{maths('eq-b')}"),
        new_code_cell(
            'check.printed("eq-b", {"x": 1, "y_j": y, "z": 0}, indices={"i": 2, "j": 2})',
            metadata={"tags": ["check", "hide-cell"]},
        ),
        new_markdown_cell(f":::{{prf:proof}}\nThus\n\n{maths('eq-d', excuse)}\n:::"),
        new_markdown_cell(":::{exercise} Sums (hard)\n:label: ex-a\nAdd.\n:::"),
        new_markdown_cell(f":::{{solution}} ex-a\n{maths('eq-c')}\n:::"),
        new_code_cell(
            FOLD + 'check.problem("eq-c", p)', metadata={"tags": ["solution", "hide-cell"]}
        ),
    ]
    done = build(folder, cells, "eq-b", "https://github.com/owner/name")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    labels = ["eq-unchecked", "eq-in-comment", "eq-in-solution", "eq-copied", "def-dual"]
    labels += ["bare", None]
    cells = [
        new_markdown_cell("\n\n".join([*map(maths, labels), maths("def-nameless", "")])),
        new_markdown_cell(maths("eq-quoted", QUOTED)),
        new_markdown_cell(r"A slip: $\alhpa$."),
        new_code_cell('check.equal("eq-copied", 1, 1)\ncheck.printed("eq-quoted", {})'),
        new_code_cell('# check.printed("eq-in-comment", {})\ncheck.printed("eq-unknown", {})'),
        new_code_cell('check.printed("eq-in-solution", {})', metadata={"tags": ["solution"]}),
    ]
    return folder, build(folder, cells, "eq-missing")


def test_numbers_start_from_the_chapters_own(published):
    text = page(published, "00-tools").article.text
    for number in ("0. Tools", "0.1. Slopes", "Checks (0.2)", "Exercise 0.1 Sums (hard)"):
        assert number in text


def test_a_folded_cell_says_what_it_is(published):
    check, solution = page(published, "00-tools").article.select("summary")
    assert "Show the check" in check.text and "Show solution code" in solution.text


def test_the_site_has_the_licences_of_what_it_serves(published):
    text = (published / "_build/html/licences.txt").read_text("utf-8")
    for notice in "Khan Academy", "SIL Open Font License", "Copyright 2022 Pagefind":
        assert notice in text


def test_a_solution_is_shown_without_the_call_that_folds_it(published):
    code = page(published, "00-tools").select_one(".cell.tag_solution pre").text
    assert code.strip() == 'check.problem("eq-c", p)'


def test_a_tick_links_each_checked_equation_to_its_check(published):
    chapter = page(published, "00-tools")
    boxes = chapter.select(".checked")
    assert [box["id"] for box in boxes] == ["equation-eq-b", "equation-eq-c"]
    target = chapter.select_one(boxes[0].select_one("a.tick")["href"])
    assert 'check.printed("eq-b"' in target.find_next("pre").text


def test_the_index_names_each_equation_and_links_to_its_check(published):
    index = page(published, "equations")
    entries = index.select(".entry")
    assert [entry.p.text for entry in entries] == [
        "(0.1) The claim. Quoted, and not checked: Vapnik (1995).",
        "(0.2) The claim. ✓ See the check",
        "(0.3) A limit. Not run: it has no value.",
        "(0.4) The claim. ✓ See the check",
    ]
    assert "Of the 4 displayed equations, 2 are run as printed." in index.text
    assert entries[1].select_one(".given").text == r"Given: x;\allowbreak\ y_j"
    name, anchor = entries[1].select("a")[1]["href"].split(".html#")
    assert 'check.printed("eq-b"' in page(published, name).find(id=anchor).find_next("pre").text


def test_a_restated_equation_is_the_chapters_own_and_links_to_it(published):
    restated = page(published, "sheet").select_one(".restated")
    assert (restated.a.text, restated.a["href"]) == ("(0.2)", "00-tools.html#equation-eq-b")
    original = page(published, "00-tools").find(id="equation-eq-b")
    assert restated.annotation.text == original.annotation.text


@pytest.mark.parametrize(
    "message",
    [
        "no cell checks eq-unchecked",
        "no cell checks eq-in-comment",
        "no cell checks eq-in-solution",
        "no cell checks eq-copied",
        "no cell checks def-dual",
        "eq-quoted says that it is quoted or not run, so no cell may give it a",
        "def-nameless has no comment that names it",
        "a check names eq-unknown",
        "the label bare must start with eq- or def-",
        "a displayed equation has no label",
        r"Undefined control sequence: \alhpa",
        "no chapter has the equation eq-missing",
    ],
)
def test_a_fault_fails_the_build(faulty, message):
    _, done = faulty
    assert done.returncode != 0
    assert message in done.stderr


@pytest.mark.parametrize(
    "link",
    [
        "https://mybinder.org/v2/gh/owner/name/main?urlpath=lab/tree/book/00-tools.ipynb",
        "https://github.com/owner/name",
        "../glmlib.pdf",
    ],
)
def test_a_published_book_links_to_binder_the_source_and_the_pdf(published, link):
    assert page(published, "00-tools").find("a", href=link)


def test_an_unpublished_book_has_none_of_those_links(faulty):
    folder, _ = faulty
    links = [link["href"] for link in page(folder, "00-tools").select("a[href]")]
    assert not [link for link in links if link.startswith("http") or link.endswith(".pdf")]
