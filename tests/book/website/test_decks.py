"""The rules of docs/slides.md that need no browser."""

import re

import pytest
from bs4 import BeautifulSoup

from tools.chapters import CHAPTERS, DECK_SOURCES, read
from tools.website.slides.chapter import Chapter
from tools.website.slides.page import render
from tools.website.slides.source import DeckError, lectures, slides

LECTURE_MINUTES = 75
MOST_WORDS = 45
DECIMAL = re.compile(r"\d+\.\d+")
OPENING = "# Title\n\n> 1 min.\n\n## One\n\n"


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_deck_is_a_lecture(path):
    text = (DECK_SOURCES / f"{path.stem}.md").read_text("utf-8")
    for lecture in lectures(slides(text)):
        assert sum(slide.minutes for slide in lecture) == LECTURE_MINUTES
        votes = [slide for slide in lecture if re.search(r"\(quiz-| ✓", " ".join(slide.blocks))]
        assert len(votes) >= 3
    for slide in slides(text):
        own_words = re.sub(r"\$.+?\$", "x", " ".join(slide.blocks))
        assert len(re.findall(r"\S*[A-Za-z]\S*", own_words)) <= MOST_WORDS, slide.title
    for label in Chapter(path).items:
        assert not label.startswith("live-") or f"![]({label})" in text

    cells = read(path).cells
    printed = [out.get("text", "") for cell in cells for out in cell.get("outputs", [])]
    known = DECIMAL.findall(" ".join([*printed, *(cell.source for cell in cells)]))
    without_places = re.sub(r"([Ee]xercise|[Ss]ection)s? [\d.]+( and [\d.]+)?", "", text)
    assert set(DECIMAL.findall(without_places)) <= set(known)


@pytest.fixture(scope="module")
def chapter():
    return Chapter(CHAPTERS[1])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (OPENING + "![](eq-perceptron-gone)\n\n> 2 min.", "line 5: .* nothing labelled eq-percep"),
        (OPENING + "See ![](eq-perceptron-xor)\n\n> 2 min.", "line 5: write .* alone"),
        (OPENING + "$$\na = b\n$$\n\n> 2 min.", "line 5: take a displayed equation from"),
        (OPENING + "$\\alpah$\n\n> 2 min.", "line 5: .*alpah"),
        (OPENING + "Words.", "line 5: end the slide with its notes"),
        (OPENING, "line 5: end the slide with its notes"),
        ("", "line 1: a deck starts with"),
    ],
)
def test_a_fault_stops_the_build_and_names_its_line(chapter, text, said):
    with pytest.raises(DeckError, match=said):
        render(text, chapter)


def test_a_slide_has_the_chapters_equation_and_shows_it_row_by_row(chapter):
    text = OPENING + "<b>Words</b>\n\n![](eq-perceptron-xor)\n\n> 2 min."
    slide = BeautifulSoup(render(text, chapter), "html.parser").select(".page")[1]
    assert (
        slide.annotation.text.split()[:20] == chapter.items["eq-perceptron-xor"].latex.split()[:20]
    )
    assert [part["data-fragment-index"] for part in slide.select(".fragment")] == ["1", "2", "2"]
    assert "<b>Words</b>" in slide.text
