"""The playground on a phone's screen, by mouse, by touch and by keyboard."""

import re

import pytest
from editing import LABEL, SOLUTION, ask_python
from playground_checks import assert_agrees, request
from playwright.sync_api import expect

from glmlib.teach.exercises.definition import load

PAGE = "book/playground.html"
HURRY = "{ const wait = setTimeout; setTimeout = (then, ms) => wait(then, Math.min(ms, 1000)) }"
TWO_POINTS = "#v=1&model=hard&points=1,0,1;-1,0,2"


class Playground:
    def __init__(self, page, address=""):
        self.page = page
        page.goto(PAGE + address)
        self.form = page.get_by_role("form", name="Playground")
        self.points = self.form.locator(".point")
        self.words = self.form.get_by_role("status")
        self.facts = self.form.locator("dl")

    def pixel(self, x, y):
        plane = self.form.locator(".plane svg")
        plane.scroll_into_view_if_needed()
        box = plane.bounding_box()
        return box["x"] + box["width"] * (0.5 + x / 8.8), box["y"] + box["height"] * (0.5 - y / 8.8)

    def expect_margin(self, margin):
        expect(self.facts).to_contain_text(f"geometric margin{margin:.3f}")

    def expect_address(self, ending):
        expect(self.page).to_have_url(re.compile(re.escape(ending) + "$"))


def test_the_pages_python_agrees_with_the_estimators(page):
    for model in "perceptron", "hard", "soft", "kernel", "logistic", "softmax":
        for seed in range(3):
            asked = request(model, seed)
            assert_agrees(asked, ask_python(page, "playground", **asked))


def test_points_are_added_moved_and_deleted_in_three_ways(page):
    play = Playground(page, TWO_POINTS)
    play.expect_margin(1)
    expect(play.points.first).to_have_accessible_name(re.compile(r"circle at \(1, 0\) α = 0.500"))

    page.mouse.move(*play.pixel(1, 0))
    page.mouse.down()
    page.mouse.move(*play.pixel(3, 0), steps=10)
    page.mouse.up()
    play.expect_margin(2)
    page.mouse.click(*play.pixel(2, 0))
    play.expect_margin(1.5)

    touch = page.context.new_cdp_session(page)
    scrolled = page.evaluate("scrollY")
    for kind, place in ("Start", (-1, 0)), ("Move", (-1, 2)), ("Move", (0, 0)), ("End", None):
        fingers = [dict(zip("xy", play.pixel(*place), strict=True))] if place else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    play.expect_margin(1)
    assert page.evaluate("scrollY") == scrolled
    page.touchscreen.tap(*play.pixel(-3, 0))
    expect(play.words).to_contain_text("No line separates these classes")
    expect(play.form.locator(".boundary")).to_have_count(0)
    play.form.get_by_role("button", name="Delete the point").tap()
    play.expect_margin(1)

    for key in "Delete", "n", "Shift+ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    play.expect_address("points=3.875,0,1;0,0,2")
    play.form.get_by_role("radio", name="triangle").press("Space")
    play.form.get_by_role("button", name="Add a point").press("Enter")
    page.keyboard.press("Shift+ArrowRight")
    play.form.get_by_role("combobox").select_option("soft")
    play.form.get_by_role("slider", name="price").press("ArrowRight")
    play.expect_address("#v=1&model=soft&C=3&points=3.875,0,1;0,0,2;1,0,2")
    expect(play.form).to_have_attribute("aria-busy", "false")
    facts = play.facts.inner_text()
    page.reload()
    expect(play.facts).to_have_text(facts, use_inner_text=True)


def test_a_point_follows_the_hand_while_python_is_not_answering(page):
    page.context.route("**/python/files.json", lambda route: None)
    play = Playground(page, TWO_POINTS)
    play.points.first.press("ArrowUp")
    expect(play.points.first).to_have_accessible_name("circle at (1, 0.125)")
    expect(play.words).to_have_text("Loading Python…")


def test_a_chapter_leads_to_its_task_and_every_task_opens(page):
    page.goto("book/03-hard-margin.html")
    page.locator("article a[href^='playground.html#']").click()
    task = page.locator("#move-a-point-without-moving-the-line")
    expect(task.locator("h2")).to_be_in_viewport()
    expect(task.locator("dl")).to_contain_text("(0.500, 0.500)")
    for slot in page.locator(".playground-slot").all():
        slot.get_by_role("button", name="Set up").tap()
        expect(slot.locator("form")).to_have_attribute("aria-busy", "false")
        expect(slot.locator(".boundary").first).to_be_attached()
    page.locator(".point").first.press("ArrowUp")
    expect(page).to_have_url(re.compile("task=split-a-class-in-two"))
    page.reload()
    expect(page.locator("#split-a-class-in-two .plane")).to_be_in_viewport()


def test_a_bad_address_is_refused_and_stays_text(page):
    page.context.route("**/python/files.json", lambda route: None)
    play = Playground(page)
    usual = play.points.count()
    for address, reason in [
        ("v=2&model=hard", "another version"),
        ("v=1&model=<img src=x onerror=alert(1)>", "no model"),
        ("v=1&model=constructor", "no model"),
        ("v=1&model=hard&code=print(1)", "unknown or repeated"),
        ("v=1&model=soft&C=2", "C is not one of"),
        ("v=1&model=softmax&lambda=0", "lambda is not one of"),
        ("v=1&model=hard&points=1,1,1;1,", "two numbers and a class"),
        ("v=1&model=hard&points=9,0,1", "a multiple of 0.125"),
        ("v=1&model=hard&points=" + "0,0,1;" * 60 + "0,0,1", "more than 60 points"),
        ("v=1&model=hard&task=" + "x" * 2000, "longer than 2000"),
    ]:
        page.evaluate("address => location.hash = address", address)
        expect(play.form.get_by_role("alert")).to_contain_text(reason)
        assert play.points.count() == usual and play.form.locator("img").count() == 0
    page.goto(f"{PAGE}#v=1&model=hard&task=<b>&points=" + ";".join(["-3.875,-3.875,1"] * 60))
    play.form.get_by_role("button", name="Add a point").tap()
    expect(play.form.get_by_role("alert")).to_contain_text("at most 60 points")


@pytest.mark.parametrize(("model", "label"), [("perceptron", LABEL), ("hard", "ex-smo-implement")])
def test_a_students_own_solver_runs_once_it_passes(page, model, label):
    play = Playground(page, f"#v=1&model={model}&points=3,3,1;4,3,1;1,1,2;3,1,2")
    own = play.form.get_by_role("checkbox", name="Run my own code")
    own.check()
    expect(play.words).to_contain_text("does not pass its exercise yet")
    store = "([label, code]) => localStorage.setItem(`glmlib:exercise:${label}`, code)"
    page.evaluate(store, [label, load(label).solution])
    play.points.first.press("ArrowRight")
    expect(play.facts).to_contain_text("geometric margin")
    play.form.get_by_role("slider", name="steps").press("Home")
    expect(play.words).to_contain_text("This is step 1 of")


def test_an_endless_solver_is_stopped(page):
    page.add_init_script(HURRY)
    play = Playground(page, TWO_POINTS.replace("hard", "perceptron"))
    play.expect_margin(1)
    endless = SOLUTION + "\nwhile True: pass"
    page.evaluate(
        "([key, code]) => localStorage[key] = code", [f"glmlib:exercise:{LABEL}", endless]
    )
    play.form.get_by_role("checkbox").check()
    expect(play.form.get_by_role("alert")).to_contain_text("did not finish")
    expect(play.form).to_have_attribute("aria-busy", "false")
    expect(play.form.get_by_role("checkbox")).not_to_be_checked()
