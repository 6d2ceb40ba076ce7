"""Search finds the section that teaches what a student asks for."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from playwright.sync_api import expect
from searching import FIND, answers, assert_answered

from tools.chapters import HTML
from tools.website.html_to_text import parse_page, plain_text
from tools.website.search.names import CHINESE

QUERIES = tomllib.loads(Path(__file__).with_name("search_queries.toml").read_text("utf-8"))
FIRST_THREE_BY_NAME = """async (queries) => {
    const { findByName } = await import("./_static/search-ranking.js");
    const first = (query) => findByName(query).slice(0, 3).map((hit) => hit.meta.url);
    return Object.fromEntries(queries.map((query) => [query, first(query)]));
}"""


@pytest.fixture(scope="module")
def search_page(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site}/search.html")
        yield page


@pytest.fixture
def find(search_page):
    """The first hits of many queries, on one page."""
    return lambda queries, most: search_page.evaluate(FIND, [list(queries), most])


def hits(page, query):
    page.goto(f"search.html?q={query}")
    expect(page.locator("#search-results [role=status]")).to_be_visible()
    return [link.get_attribute("href") for link in page.locator("#search-results a").all()]


def glossary():
    page = parse_page(HTML / "book/glossary.html")
    for row in page.select("article tbody tr"):
        english, chinese, _, place = row.select("td")
        yield plain_text(english), plain_text(chinese), f"book/{place.a['href']}"


@pytest.mark.parametrize("name", QUERIES)
def test_what_students_type_finds_its_answer(search_page, name):
    assert_answered(search_page, name, QUERIES[name])


def test_every_term_and_every_chinese_word_finds_its_section(search_page):
    terms, words = [], defaultdict(set)
    for english, chinese, url in glossary():
        assert "#" in url, f"The glossary must name the section that teaches {english}."
        terms += [(name, url) for name in (english, chinese, *re.findall(r"\((\w+)\)", english))]
        for run in CHINESE.findall(chinese):
            for size in 1, 2, 3:
                for start in range(len(run) - size + 1):
                    words[run[start : start + size]].add(url)
    urls = search_page.evaluate(FIRST_THREE_BY_NAME, [*dict(terms), *words])
    assert len(terms) > 400
    assert [name for name, url in terms if url not in urls[name]] == []
    assert [word for word, places in words.items() if places.isdisjoint(urls[word])] == []


def test_the_first_hit_is_where_the_word_is_taught(find):
    places = {
        "KKT": "3#inequality-constraints",
        "SVM": "3",
        "kernal": "5",
        "perceptorn": "1",
        "Novikoff": "1",
    }
    places |= {"SMO": "6", "感知机": "1", "核": "5"}
    for query, [first] in find(places, 1).items():
        assert answers(first, places[query]), query


def test_nonsense_finds_nothing(find):
    nonsense = ["asdfgh", "qwertyuiop", "pzzqx", "kxkxkx kqq", "banana", "what is a giraffe", "?!"]
    assert [query for query, found in find(nonsense, 1).items() if found] == []


def test_a_correction_is_announced_and_snippets_are_prose(page):
    hits(page, "kernal giraffe")
    results = page.locator("#search-results")
    expect(results.get_by_role("status")).to_contain_text(
        "does not have “giraffe”. Showing sections about “kernel”"
    )
    assert not re.search(r"\\|\$|\bplt\.|\bax\.\w", results.inner_text())


def test_a_query_stays_text(page):
    hits(page, "<img src=x>kernal")
    expect(page.locator("#search-results")).to_contain_text("<img src=x>kernal")


def test_opened_from_disk_it_finds_pages_and_throws_nothing(browser):
    errors = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((HTML / "search.html").as_uri() + "?q=Novikoff")
        expect(page.locator("#search-results a[href*='01-perceptron']").first).to_be_visible()
        expect(page.locator("#search-results")).to_contain_text("Search finished")
    assert errors == []
