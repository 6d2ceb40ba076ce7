"""Search in the Chinese edition, whose words have no spaces between them."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect
from searching import FIND, answers, assert_answered

from tools.chapters import HTML

QUERIES = tomllib.loads(Path(__file__).with_name("search_queries_zh.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def search_page(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site}/zh/search.html")
        yield page


@pytest.mark.parametrize("name", QUERIES)
def test_what_students_type_finds_its_answer(search_page, name):
    assert_answered(search_page, name, QUERIES[name])


def test_other_names_and_english_words_find_their_chapters(search_page):
    places = {"感知器": "1", "逻辑回归": "7", "核": "5", "SMO": "6", "perceptorn": "1"}
    for query, [first] in search_page.evaluate(FIND, [list(places), 1]).items():
        assert answers(first, places[query]), query


def test_nonsense_finds_nothing(search_page):
    found = search_page.evaluate(FIND, [["长颈鹿", "什么是香蕉", "为什么", "？！", "asdfgh"], 1])
    assert [query for query, hits in found.items() if hits] == []


def test_a_question_gets_a_chinese_sentence_and_readable_snippets(page):
    page.goto("zh/search.html?q=什么是感知机")
    results = page.locator("#search-results")
    expect(results.get_by_role("status")).to_have_text("与“什么是感知机”有关的章节：")
    assert "/zh/book/01-perceptron" in results.locator("a").first.get_attribute("href")
    assert set(results.locator("mark").all_inner_texts()) >= {"感知机"}
    snippets = "\n".join(results.locator(".context").all_inner_texts())
    assert not re.search(r"感 知|[，。] | [，。]|\$|\\", snippets)


def test_opened_from_disk_it_finds_a_name_and_throws_nothing(browser):
    errors = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((HTML / "zh/search.html").as_uri() + "?q=Novikoff")
        expect(page.locator("#search-results a[href*='01-perceptron']").first).to_be_visible()
    assert errors == []
