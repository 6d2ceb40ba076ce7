"""The Sphinx extension, on a tiny book built with the real configuration."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import yaml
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
  - file: book/glossary
  - file: book/progress
  - file: book/19-own
"""
GLOSSARY = """# Glossary

| Term | 中文 | Meaning | Section |
|---|---|---|---|
| slope | 斜率 | A rate. | [0.1](00-tools.ipynb#slopes) |
| slack | 松弛 | A shortfall. | [4.1](04-left-out.ipynb#slack) |
"""
REPOSITORY = "https://github.com/owner/name"
QUOTED = "% the claim\n% quoted: Vapnik (1995).\n"


def maths(label, comments="% the claim\n"):
    return f"$$\n{comments}x = y_i\n$$" + (f" ({label})" if label else "")


def write_chapter(path, cells):
    notebook = new_notebook(cells=cells)
    normalise(notebook)
    nbformat.write(notebook, path)


def write_other_pages(book):
    """The contents leave out two of these. One has a label that chapter 0 has too."""
    theorem = ":::{prf:theorem} Slack\n:label: thm-slack\nIt is small.\n:::"
    texts = ["# Soft margin\n\n## Slack", maths("eq-b"), "$$\nu = v,\n$$ (eq-slack)", theorem]
    write_chapter(book / "04-left-out.ipynb", [*map(new_markdown_cell, texts)])
    (book / "left-out.md").write_text("# Notes\n\n<!-- when built\n## Hidden part\n-->\n")
    (book / "glossary.md").write_text(GLOSSARY, "utf-8")
    shutil.copy(ROOT / "book/progress.md", book)


def build(folder, cells, restated, links, own, repository="", **settings):
    shutil.copytree(ROOT / "book/_static", folder / "book/_static")
    shutil.copy(ROOT / "book/equations.md", folder / "book")
    config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    config["sphinx"]["config"] |= settings
    (folder / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")
    (folder / "_toc.yml").write_text(TOC)
    boxes = "".join(f":::{{restate}} {label}\n:::\n\n" for label in restated)
    (folder / "book/sheet.md").write_text(f"# Sheet\n\n{links}\n\n{boxes}")
    opening = new_markdown_cell("# Tools\n\n## Slopes")
    write_chapter(folder / "book/00-tools.ipynb", [opening, *cells])
    write_chapter(folder / "book/19-own.ipynb", [new_markdown_cell(own)])
    write_other_pages(folder / "book")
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
    links = (
        "[*Soft* $C$](04-left-out.ipynb), [](04-left-out.ipynb), [a](04-left-out.ipynb#slack), "
        "[b](left-out.md#hidden-part), {prf:ref}`thm-slack`, {prf:ref}`c <thm-slack>`, "
        "{eq}`eq-slack`, {eq}`eq-b`, [d](00-tools.ipynb#slopes)."
    )
    own = "# Mine\n\nIt follows [chapter 4](04-left-out.ipynb)."
    done = build(folder, cells, ["eq-b", "eq-slack"], links, own, REPOSITORY, pdf_follows=True)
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
    links = "[a](05-absent.ipynb), [b](04-left-out.ipynb#slick), {prf:ref}`thm-absent`"
    own = "No title, and another chapter's {eq}`eq-copied`."
    return folder, build(folder, cells, ["eq-missing", "thm-slack"], links, own)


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


def test_a_link_to_what_is_left_out_becomes_plain_text(published):
    line = page(published, "sheet").article.p
    assert line.em.text == "Soft" and line.annotation.text == "C"
    assert line.text.endswith(", Soft margin, a, b, Theorem 4.1, c, (4.2), (0.2), d.")
    assert [link.text for link in line.select("a")] == ["(0.2)", "d"]


def test_an_equation_from_a_left_out_chapter_is_restated_with_no_link(published):
    restated = page(published, "sheet").select(".restated")[1]
    assert restated.annotation.text.strip() == "u = v."
    assert restated.select_one(".eqno").text == "(4.2)" and not restated.a


def test_the_glossary_keeps_a_left_out_term_and_search_leads_only_to_built_pages(published):
    assert "A shortfall." in page(published, "glossary").article.text
    names = json.loads((published / "_build/html/pagefind/names.json").read_bytes())
    assert [name["meta"]["url"] for name in names] == ["book/00-tools.html#slopes"]


def test_a_chapter_with_no_tasks_has_a_page_and_a_download_but_no_progress(published):
    assert "19. Mine" in page(published, "19-own").article.h1.text
    downloads = (published / "_build/html/_sources/book").glob("*.ipynb")
    assert sorted(path.stem for path in downloads) == ["00-tools", "19-own"]
    listed = page(published, "progress").select(".progress-list strong")
    assert [title.text for title in listed] == ["0. Tools"]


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
        "no chapter has the equation thm-slack",
        "05-absent.ipynb",
        "book/04-left-out#slick",
        "label 'thm-absent' not found",
        "'book/19-own' that doesn't have a title",
        "WARNING: Nothing in this chapter has the label eq-copied",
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


def test_the_chinese_edition_takes_a_teachers_own_chapter_and_leaves_one_out(tmp_path):
    links = "[a](04-left-out.ipynb#slack), [b](00-tools.ipynb#slopes), [c](19-own.ipynb#第二节)"
    own = "# 我的一章\n\n## 第一节\n\n## 第二节\n\n## Again\n\n## Again"
    done = build(tmp_path, [], [], links, own, REPOSITORY, language="zh_CN")
    assert done.returncode == 0, done.stderr
    anchors = [section["id"] for section in page(tmp_path, "19-own").select("article section")]
    assert len(set(anchors)) == 5 and all(anchors)
    assert page(tmp_path, "sheet").select(f"article a[href='19-own.html#{anchors[2]}']")
    binder = page(tmp_path, "00-tools").select_one("a[href*='mybinder.org']")["href"]
    assert binder.endswith("urlpath=lab/tree/zh/book/00-tools.ipynb")
