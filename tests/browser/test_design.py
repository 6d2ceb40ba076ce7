"""The measures of a comfortable page, on a chapter that has every kind of box."""

import pytest

CHAPTER = "book/01-perceptron.html"
BOXES = [".aims", ".theorem", ".algorithm", ".warning", ".exercise", ".solution"]

TEXT = """() => {
    const paragraph = document.querySelector("article h2 + p");
    const { left, right, width } = paragraph.getBoundingClientRect();
    const sidebar = document.querySelector(".bd-sidebar-primary").getBoundingClientRect();
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.font = getComputedStyle(paragraph).font;
    const words = paragraph.innerText;
    return {
        margin: Math.min(left - Math.max(sidebar.right, 0), innerWidth - right),
        characters: (width * words.length) / pen.measureText(words).width,
        code: parseFloat(getComputedStyle(document.querySelector(".cell_input pre")).fontSize),
    };
}"""
SHAPE = """(box) => {
    const style = getComputedStyle(box);
    return [style.borderStyle, style.borderWidth, style.borderRadius].join();
}"""


@pytest.mark.parametrize(("width", "margin"), [(390, 16), (1280, 32)])
def test_the_text_has_margins_short_lines_and_legible_code(page, width, margin):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(CHAPTER)
    text = page.evaluate(TEXT)
    assert text["margin"] >= margin
    assert 35 <= text["characters"] <= 85
    assert text["code"] >= 13
    page.locator("article figure img").first.wait_for()
    assert page.locator("article figure img").first.bounding_box()["y"] < 600


def test_each_kind_of_box_is_known_without_its_colour(page):
    page.goto(CHAPTER)
    for media in "screen", "print":
        page.emulate_media(media=media)
        shapes = {page.locator(f".admonition{box}").first.evaluate(SHAPE) for box in BOXES}
        assert len(shapes) == len(BOXES)
