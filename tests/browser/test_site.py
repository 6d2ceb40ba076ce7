"""The built book in a real browser, on a phone's screen, with the network blocked."""

from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from tools.chapters import HTML, ROOT
from tools.website.html_to_text import parse_page

PAGES = sorted(path.stem for path in ROOT.glob("book/*") if path.suffix in (".md", ".ipynb"))


@cache
def parse(path):
    return parse_page(path)


@cache
def anchors(path):
    return {tag["id"] for tag in parse(path).select("[id]")}


@pytest.mark.parametrize("name", PAGES)
def test_no_internal_link_is_dead(name):
    path = HTML / "book" / f"{name}.html"
    for link in parse(path).select("a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), link
            assert not url.fragment or unquote(url.fragment) in anchors(target), link


def test_the_front_door_leads_to_a_menu_that_opens(page):
    page.goto("/")
    page.wait_for_url("**/book/index.html")
    link = page.locator(".bd-sidebar-primary a[href='01-perceptron.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".bd-header-article .primary-toggle").click()
    link.click()
    expect(page.locator("article h1")).to_contain_text("1. ")


def test_a_tick_opens_its_check_and_so_does_the_index(page):
    page.goto("book/07-logistic-regression.html")
    code = page.locator("pre", has_text='"eq-logistic-gradient"').first
    expect(code).to_be_hidden()
    page.locator("#equation-eq-logistic-gradient a.tick").click()
    expect(code).to_be_in_viewport()
    page.goto("book/equations.html")
    page.locator(".entry:has(a[href$='equation-eq-logistic-gradient'])").get_by_text("✓").click()
    expect(code).to_be_visible()


def test_figures_keep_their_white_ground_in_dark_mode(page):
    page.emulate_media(color_scheme="dark")
    page.goto("book/01-perceptron.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    figure = page.locator("figure:not(.glmlib-live) img").first
    expect(figure).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(figure).to_have_css("filter", "none")


def test_the_contents_drawer_closes_on_a_tap(page):
    page.goto("book/03-hard-margin.html")
    page.locator(".bd-header-article .secondary-toggle").click()
    link = page.locator("dialog[open] a", has_text="Penguins")
    link.click()
    expect(link).to_be_hidden()
    expect(page.locator("h2", has_text="Penguins")).to_be_in_viewport()


def test_the_keyboard_enlarges_a_figure_and_opens_what_is_folded(page):
    page.goto("book/03-hard-margin.html")
    (figure := page.locator("button.enlarge").first).press("Enter")
    assert page.locator("dialog.enlarged img").bounding_box()["width"] > 1.3 * 390
    page.keyboard.press("Escape")
    expect(figure).to_be_focused()
    (solution := page.locator(".solution").first).locator("summary").press("Enter")
    expect(solution.locator("section")).to_be_visible()
    page.locator("a.tick").first.press("Enter")
    expect(page.locator(".tag_check details[open]")).to_have_count(1)


def test_punctuation_stays_with_its_formula():
    formulas = parse(HTML / "book/03-hard-margin.html").select("span.math")
    followed = [formula for formula in formulas if str(formula.next_sibling)[0] in ".,;:"]
    assert followed and all(formula.parent.get("class") == ["unbroken"] for formula in followed)


def test_a_screen_reader_is_given_mathml(page):
    page.goto("book/index.html")
    formula = page.locator("div.math").first
    expect(formula.get_by_role("math")).to_have_count(1)
    expect(formula.locator(".katex-html")).to_have_attribute("aria-hidden", "true")


def test_a_citation_opens_its_own_entry():
    link = parse(HTML / "book/06-smo.html").find("a", string="Platt (1998)")
    entry = parse(HTML / "book/references.html").find(id=urlsplit(link["href"]).fragment)
    assert entry.get_text().startswith("Platt (1998)")


def test_there_is_one_pdf_control():
    header = parse(HTML / "book/01-perceptron.html").select_one(".article-header-buttons")
    controls = [tag for tag in header.select("a, button") if "pdf" in tag.get_text().lower()]
    assert [tag["href"] for tag in controls] == ["../glmlib.pdf"]
