"""Answers in mathematics, typed in the page on a phone's screen."""

import pytest
from editing import ask_python
from playwright.sync_api import expect

from glmlib.teach.exercises.pencil.definition import labels, load

PAGE, LABEL = "book/04-soft-margin.html", "ex-soft-units"
KEY = f"glmlib:exercise:{LABEL}.price"


@pytest.fixture
def box(page):
    page.goto(PAGE)
    return page.locator(f"#answer-{LABEL}")


def test_an_answer_is_typeset_judged_marked_and_kept(page, box):
    field, result = box.get_by_role("textbox"), box.get_by_role("status")
    solved = page.locator(f"#{LABEL}").get_by_role("checkbox")
    field.press("Enter")
    expect(result).to_contain_text("not attempted")
    page.keyboard.type("C/sqrt(a)")
    expect(box.locator(".blank-preview annotation")).to_contain_text(r"C' = C/\sqrt{a}")
    expect(result).to_contain_text("has changed")
    page.keyboard.press("ArrowLeft")  # on an arrow, the theme would turn the page
    page.keyboard.press("Enter")
    expect(result).to_contain_text("At a = 10, C = 3, yours is 0.9487, and should be 0.03")
    expect(solved).not_to_be_checked()

    field.fill("")
    box.get_by_role("button", name="C", exact=True).tap()
    page.keyboard.type("/a^2")
    box.get_by_role("button", name="Check").tap()
    expect(result).to_contain_text("✓")
    expect(solved).to_be_checked()

    for markup in "<img src=x onerror=alert(1)>", r"\href{javascript:1}{C}", "C" * 301:
        field.fill(markup)
        field.press("Enter")
        expect(result).to_contain_text("cannot be marked")
        assert box.locator("img, .blank-preview *, [role=status] *").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    field.fill("C/a")
    page.reload()
    expect(field).to_have_value("C/a")
    expect(solved).to_be_checked()
    page.once("dialog", lambda dialog: dialog.accept())
    box.get_by_role("button", name="Reset").tap()
    expect(field).to_have_value("")
    expect(solved).not_to_be_checked()


def test_a_typed_answer_in_the_first_stored_format_opens_and_follows_another_tab(page, box):
    other = page.context.new_page()
    other.goto("book/progress.html")
    other.evaluate("key => localStorage.setItem(key, 'λ/2')", KEY)
    expect(box.get_by_role("textbox")).to_have_value("λ/2")


def test_every_solution_is_right_in_the_browser_and_can_be_typeset(page):
    for label in labels():
        typed = {name: blank.solution for name, blank in load(label).items()}
        for marked in ask_python(page, "typed_answers", label=label, typed=typed).values():
            assert marked["right"], marked
            render = (
                "async (x) => (await import('/_static/katex/katex.js')).default.renderToString(x)"
            )
            assert "katex" in page.evaluate(render, marked["latex"])
