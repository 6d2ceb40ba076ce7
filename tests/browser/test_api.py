"""The built API reference, against the classes that it describes."""

import inspect
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sklearn.base import BaseEstimator

import glmlib
from glmlib.maths import losses
from tools.chapters import HTML

ESTIMATORS = [name for name in glmlib.__all__ if inspect.isclass(getattr(glmlib, name))]
LAPTOP = {"width": 1400, "height": 800}
TOO_WIDE = """() => [...document.querySelectorAll("article .katex .base")]
    .filter((e) => e.getBoundingClientRect().width > e.closest("p").clientWidth)
    .map((e) => e.textContent)"""


def parse():
    return BeautifulSoup((HTML / "book/api.html").read_bytes(), "html.parser").article


@pytest.fixture(scope="module")
def article():
    return parse()


def entry(article, name):
    return article.find(id=f"glmlib.{name}").find_next_sibling("dd")


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_lists_every_public_method_and_property(article, name):
    public = {member for member in dir(getattr(glmlib, name)) if not member.startswith("_")}
    routing = {member for member in public if re.fullmatch(r"set_\w+_request", member)}
    listed = [sig["id"].split(".")[-1] for sig in entry(article, name).select("dt.sig[id]")]
    assert sorted(listed) == sorted(public - routing - set(dir(BaseEstimator)))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_lists_every_parameter(article, name):
    heading = entry(article, name).select_one(".field-list > dt")
    assert heading.text.startswith("Parameters")
    listed = ", ".join(bold.text for bold in heading.find_next_sibling("dd").select("strong"))
    assert set(listed.split(", ")) == set(inspect.signature(getattr(glmlib, name)).parameters)


def test_one_sentence_covers_what_scikit_learn_adds(article):
    text = article.find(id="estimators").p.text
    assert all(words in text for words in ("get_params", "set_params", "metadata routing"))


@pytest.mark.parametrize("name", glmlib.__all__)
def test_an_entry_has_an_example_a_formula_and_a_chapter(article, name):
    body = entry(article, name)
    assert "Examples" in [rubric.text for rubric in body.select(".rubric")]
    assert ">>>" in body.select_one(".doctest").text
    assert body.select(".math")
    assert body.find_parent("section").find("a", href=re.compile(r"^\d\d-[\w-]+\.html"))


def test_no_entry_is_empty(article):
    signatures = article.select("dt.sig[id]")
    assert [sig["id"] for sig in signatures if not sig.find_next_sibling("dd").text.strip()] == []


def test_every_mean_of_a_loss_is_described(article):
    names = [
        name for name, loss in inspect.getmembers(losses, inspect.isclass) if "mean" in dir(loss)
    ]
    assert names
    for name in names:
        assert entry(article, f"maths.losses.{name}.mean").select(".math")


def test_gamma_is_tied_to_the_width_in_the_book(article):
    gamma = entry(article, "SVM").find("strong", string="gamma").parent
    assert r"1 / (2 \sigma^2)" in gamma.text


@pytest.mark.parametrize("name", ["LogisticRegression", "MaxEnt"])
def test_the_log_probability_reads_on_its_own(article, name):
    assert entry(article, f"{name}.predict_log_proba").text.startswith("The logarithm of")


def test_no_raw_tex_shows():
    prose = parse()
    for literal in prose.select("pre, code, .math, .sig"):
        literal.extract()
    raw = r".{0,30}(?:[\\$^`]|_\{|:math:|\b\w_\w{1,2}\b).{0,30}"
    assert re.findall(raw, prose.text) == []


def test_each_formula_is_typeset_and_fits_a_phone(page, article):
    page.goto("book/api.html")
    assert page.locator("article .katex").count() == len(article.select(".math"))
    assert page.evaluate(TOO_WIDE) == []


def test_the_contents_list_the_estimators_before_any_scrolling(page):
    page.set_viewport_size(LAPTOP)
    page.goto("book/api.html")
    contents = page.locator(".bd-sidebar-secondary")
    for name in glmlib.__all__:
        expect(contents.get_by_role("link", name=name, exact=True)).to_be_in_viewport()
