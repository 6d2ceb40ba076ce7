"""The Chinese pages: their anchors, words and type, and the switch between the languages."""

import re

import pytest
from playwright.sync_api import expect

from tools.chapters import CHAPTERS, HTML, read
from tools.website.html_to_text import parse_page

PAGES = sorted(path.name for path in HTML.glob("book/*.html"))
PLACES = "article :is(section, figure, .admonition, div.math)[id]:not([id^=id])"
ALWAYS_ENGLISH = "pre, code, script, style, .math, .cell_output, .headerlink, a[href*='#cite-']"
ENGLISH_SENTENCE = re.compile(r"(?:\b[A-Za-z]{2,} ){5}")
ENGLISH_LABELS = re.compile(r"\b(Solution|Proof|Exercise|Theorem|Algorithm|Show|Fig|Contents)\b")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_the_english_anchors_and_chinese_words(name):
    english, chinese = parse_page(HTML / "book" / name), parse_page(HTML / "zh/book" / name)
    if name != "rubrics.html":  # whose sections are generated
        assert [t["id"] for t in chinese.select(PLACES)] == [
            t["id"] for t in english.select(PLACES)
        ]
    assert english.select_one("a.language-switch")["href"] == f"../zh/book/{name}"
    assert chinese.select_one("a.language-switch")["href"] == f"../../book/{name}"
    assert "语言模型" in chinese.select_one(".bd-footer-content").get_text()
    for tag in chinese.select(ALWAYS_ENGLISH):
        tag.extract()
    # A term's English and a figure's labels stand in brackets.
    text = re.sub("（.*?）|“.*?”", "", chinese.select_one("article").get_text())
    if name not in ("api.html", "references.html", "glossary.html"):
        assert ENGLISH_LABELS.findall(text) == []
        assert ENGLISH_SENTENCE.findall(text) == []


def test_the_switch_leads_to_the_same_place_and_back(page):
    page.goto("book/02-dual-perceptron.html")
    place = page.locator("#equation-eq-dual-update")
    place.evaluate("(equation) => equation.scrollIntoView()")
    for name, language in ("中文", "zh-CN"), ("English", "en"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("html")).to_have_attribute("lang", language)
        expect(place).to_be_in_viewport()


@pytest.mark.parametrize("folder", ["", "zh/"])
def test_a_small_phone_has_room_for_the_whole_header(page, folder):
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto(f"{folder}book/02-dual-perceptron.html")
    header = page.locator(".bd-header-article")
    frame = header.bounding_box()
    for control in header.locator("a:visible, button:visible").all():
        box = control.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= frame["width"]
        assert box["y"] >= frame["y"] and box["y"] + box["height"] <= frame["y"] + frame["height"]


def test_the_switch_keeps_a_search(page):
    page.goto("search.html?q=SMO")
    page.get_by_role("link", name="中文", exact=True).click()
    expect(page).to_have_url(re.compile(r"/zh/search\.html\?q=SMO"))
    expect(page.locator("#search-results li").first).to_contain_text("序列最小最优化")


def test_no_chinese_character_is_slanted(page):
    page.goto("zh/book/02-dual-perceptron.html")
    styles = page.evaluate("""() => [...document.querySelectorAll("article *:not(.katex *)")]
        .filter((each) => /\\p{Script=Han}/u.test(each.textContent))
        .map((each) => getComputedStyle(each).fontSynthesisStyle)""")
    assert set(styles) == {"none"}


def test_the_themes_controls_are_in_chinese(page):
    page.goto("zh/book/notation.html")
    page.locator(".bd-header-article .primary-toggle").hover()
    expect(page.get_by_role("tooltip")).to_have_text("全书目录")
    expect(page.locator("input[name=q]").first).to_have_attribute("placeholder", "搜索本书")


def test_a_download_is_in_chinese():
    notebook = read(HTML / "zh/_sources/book" / CHAPTERS[1].name)
    assert "安装 glmlib" in notebook.cells[0].source
    assert notebook.cells[1].source.startswith("# 感知机\n")
    assert (HTML / "zh/_sources/book/notation.md").read_text("utf-8").startswith("# 符号表")
