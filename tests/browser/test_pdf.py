"""The PDF, as `make site` leaves it."""

import re
import subprocess
import sys
import unicodedata
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tools.chapters import CHAPTERS, HTML, PDF
from tools.website.maths.katex import sources_only
from tools.website.pdf.document import read_page


@pytest.fixture(scope="module")
def pdf():
    return PdfReader(PDF)


@pytest.fixture(scope="module")
def pages(pdf):
    return [squeezed(page.extract_text()) for page in pdf.pages]


@pytest.fixture(scope="module", params=[HTML, HTML / "zh"], ids=["en", "zh"])
def edition(request):
    return PdfReader(request.param / PDF.name)


def squeezed(text):
    """Without its spaces, which a PDF does not keep reliably."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


def test_the_bookmarks_and_the_contents_lead_to_each_chapter(edition):
    def text(start, stop):
        return squeezed("".join(page.extract_text() for page in edition.pages[start:stop]))

    parts = [entry for entry in edition.outline if isinstance(entry, list)]
    marks = [mark for part in parts for mark in part if not isinstance(mark, list)]
    chapters = [mark for mark in marks if mark.title[0].isdigit()]
    assert len(chapters) == len(CHAPTERS)
    contents = text(0, edition.get_destination_page_number(marks[0]))
    for mark in chapters:
        title, index = squeezed(mark.title), edition.get_destination_page_number(mark)
        assert title in text(index, index + 1)
        assert f"{title}{index + 1}" in contents
        assert title in text(index + 1, index + 2), "The running head is missing."


def test_a_revision_sheet_takes_at_most_two_pages(edition):
    parts = [entry for entry in edition.outline if isinstance(entry, list)]
    marks = [mark for part in parts for mark in part if not isinstance(mark, list)]
    lengths = [
        edition.get_destination_page_number(following) - edition.get_destination_page_number(mark)
        for mark, following in pairwise(marks)
        if mark.title.startswith(("Revision", "复习提纲"))
    ]
    assert len(lengths) == 3 and max(lengths) <= 2


def test_no_bookmark_holds_tex(pdf):
    def titles(entries):
        return [t for e in entries for t in (titles(e) if isinstance(e, list) else [e.title])]

    assert [title for title in titles(pdf.outline) if re.search(r"[\\$]", title)] == []


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_suits_paper(path):
    article = BeautifulSoup(sources_only(read_page(HTML, f"book/{path.stem}").html), "html.parser")
    for caption in article.select(".glmlib-live figcaption"):
        assert re.match(r"Still \d+\.\d+ ", caption.get_text())
    assert not re.search(r"\b([Ss]lider|[Pp]ress Play|[Dd]rag)\b", article.get_text())
    code = "\n".join(cell.get_text() for cell in article.select(".cell_input pre"))
    undefined = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", "-"]
    done = subprocess.run(undefined, input=code, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


def test_maths_is_typeset_and_solutions_and_chinese_are_printed(pages):
    text = "".join(pages).replace(
        r"\frac{1}{1+e^{-2s}}", "", 1
    )  # the notation page says to type it
    assert "\\begin{" not in text and "\\frac" not in text
    assert "Solution" in text and "Showsolution" not in text
    assert "感知机" in text


def test_nothing_that_works_only_on_a_screen_is_offered(pages):
    text = "".join(pages)
    assert "Seethecheck" not in text
    assert text.count("fold_answer") <= 1  # its entry in the API reference


def test_no_link_leads_to_the_machine_that_printed_it(pdf):
    links = [link.get_object() for page in pdf.pages for link in page.get("/Annots", [])]
    assert any("/Dest" in link for link in links)
    for link in links:
        if "/A" in link:
            assert not re.match(r"file:|http://127", link["/A"]["/URI"])
