"""Links land on their targets, with motion on, and Back and a reload keep the reader's place."""

import re

import pytest
from playwright.sync_api import expect

from tools.website.browser import WATCH_SHIFTS

CHAPTER = "07-logistic-regression.html"
EQUATION = "#equation-eq-logistic-gradient"
NEAR = 120  # pixels: a check leaves room above itself
WIDTHS = pytest.mark.parametrize("width", [390, 1280])
BELOW_HEADER = """(element) => element.getBoundingClientRect().top
    - document.querySelector(".bd-header-article").getBoundingClientRect().bottom"""
AT_THE_END = "scrollY + innerHeight >= document.documentElement.scrollHeight - 1"
AT_REST = """async () => {
    const state = () => `${scrollY} ${document.documentElement.scrollHeight}`;
    for (let still = 0, last; still < 6; last = state()) {
        await new Promise(requestAnimationFrame);
        still = state() === last ? still + 1 : 0;
    }
}"""


@pytest.fixture(autouse=True)
def motion(page):
    page.emulate_media(reduced_motion="no-preference")


def settle(page):
    page.wait_for_load_state()
    page.evaluate(AT_REST)


def below_header(element):
    return element.evaluate(BELOW_HEADER)


def assert_landed(page):
    settle(page)
    target = page.locator(":target")
    expect(target).to_be_visible()
    expect(target).to_be_in_viewport()
    assert below_header(target) >= 0
    assert below_header(target) < NEAR or page.evaluate(AT_THE_END)


def open_page(page, address, width=390):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(address)


def follow_from(page, source, link, width):
    open_page(page, source, width)
    page.locator(link).first.click()
    page.wait_for_url(f"**/{CHAPTER}#*")


def hold_back(page, pattern):
    """Keep these files from the page, until the function that is returned is called."""
    waiting = []
    page.route(pattern, lambda route: waiting.append(route))

    def release():
        page.route(pattern, lambda route: route.continue_())
        assert waiting
        for route in waiting:
            route.continue_()

    return release


def read_on(page, pixels):
    page.mouse.move(page.viewport_size["width"] / 2, 400)
    start = page.evaluate("scrollY")
    page.mouse.wheel(0, pixels)
    page.wait_for_function("start => scrollY !== start", arg=start)
    page.evaluate(AT_REST)


@WIDTHS
@pytest.mark.parametrize(
    ("source", "link"),
    [
        ("book/equations.html", f"a[href='{CHAPTER}{EQUATION}']"),
        ("book/equations.html", f".entry:has([href$='{EQUATION}']) a[href*='#check-']"),
        ("book/glossary.html", f"tr:has-text('log-likelihood') a[href^='{CHAPTER}#']"),
        ("search.html?q=gradient descent", f"#search-results a[href*='{CHAPTER}#']"),
    ],
    ids=["index", "check", "glossary", "search"],
)
def test_a_link_from_another_page_lands(page, source, link, width):
    follow_from(page, source, link, width)
    assert_landed(page)


@WIDTHS
def test_links_in_a_page_land_and_back_returns(page, width):
    open_page(page, f"book/{CHAPTER}{EQUATION}", width)
    assert_landed(page)
    equation, tick = page.locator(EQUATION), page.locator(f"{EQUATION} a.tick")
    read_on(page, -200)
    before = below_header(equation)
    tick.click()
    assert_landed(page)
    page.go_back()
    settle(page)
    assert below_header(equation) == pytest.approx(before, abs=2)
    for _ in range(2):  # the second click changes no address
        tick.click()
        assert_landed(page)
        read_on(page, 900)


@WIDTHS
def test_a_link_opens_a_solution_which_still_folds(page, width):
    page.goto(f"book/{CHAPTER}", wait_until="domcontentloaded")
    name = page.locator(".solution div.math[id]").first.get_attribute("id")
    equation, solution = page.locator(f"#{name}"), page.locator(f".solution:has(#{name})")
    follow_from(page, "book/equations.html", f"a[href='{CHAPTER}#{name}']", width)
    assert_landed(page)
    solution.locator("summary").click()
    expect(equation).to_be_hidden()
    solution.locator("summary").click()
    expect(equation).to_be_visible()

    solution.locator("summary").click()
    page.evaluate("location.hash = 'exercises'")
    page.evaluate("name => location.hash = name", name)
    assert_landed(page)


@WIDTHS
@pytest.mark.parametrize(
    "address",
    [
        "index.html",
        "equations.html#chapter-9",
        CHAPTER,
        f"{CHAPTER}#fig-logistic-three-ways",
        f"{CHAPTER}#answer-ex-logistic-probabilities",
    ],
)
def test_nothing_moves_once_it_is_drawn(page, address, width):
    page.add_init_script(WATCH_SHIFTS)
    release = hold_back(page, re.compile(r"/_images/|\.woff2?$"))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"book/{address}", wait_until="domcontentloaded")
    page.evaluate(AT_REST)
    release()
    settle(page)
    assert page.evaluate("shifts") == []
    if "#" in address:
        assert_landed(page)


@WIDTHS
def test_back_returns_to_the_same_entry_of_the_index(page, width):
    open_page(page, "book/equations.html#chapter-7", width)
    settle(page)
    link = page.locator(f"a[href='{CHAPTER}{EQUATION}']")
    link.scroll_into_view_if_needed()
    read_on(page, 50)
    before = below_header(link)
    link.click()
    page.wait_for_url(f"**/{CHAPTER}#*")
    page.go_back()
    settle(page)
    assert below_header(link) == pytest.approx(before, abs=2)


@WIDTHS
def test_a_reload_and_back_keep_the_place_and_what_was_unfolded(page, width):
    open_page(page, f"book/{CHAPTER}{EQUATION}", width)
    settle(page)
    solution = page.locator(".solution").nth(2)
    solution.locator("summary").click()
    read_on(page, 150)
    before = below_header(solution)
    page.reload()
    settle(page)
    assert below_header(solution) == pytest.approx(before, abs=2)
    page.goto("book/references.html")
    page.go_back()
    settle(page)
    assert below_header(solution) == pytest.approx(before, abs=2)
    expect(solution.locator("section")).to_be_visible()
