"""Coding exercises in the page, on a phone's screen, with the network blocked."""

import re

import pytest
from editing import PAGE, SOLUTION, STUB, Editor, ask_python
from playwright.sync_api import expect

from glmlib.teach.exercises.definition import labels, load
from tools.chapters import CHAPTERS, HTML
from tools.website.html_to_text import parse_page

CHANGED = "Your answer has changed. Press Check again."


@pytest.fixture
def editor(page):
    page.goto(PAGE)
    return Editor(page)


def test_python_loads_on_the_first_click_and_shows_its_progress(page):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(PAGE)
    editor = Editor(page)
    editor.expect_code(STUB)
    assert not [url for url in asked if "/python/" in url]
    editor.press("Check")
    expect(editor.box.get_by_role("progressbar")).to_be_visible()
    expect(editor.result).to_contain_text("Parts right: 0 of 3.")
    assert editor.box.locator("progress").evaluate("bar => bar.value") > 0.99
    assert "✓" not in editor.result.inner_text()
    assert [url for url in asked if "/python/" in url]


def test_wrong_right_and_broken_code(page, editor):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    expect(editor.check(SOLUTION.replace("<= 0", "< 0"))).to_contain_text(
        re.compile("on the hyperplane: wrong.*yours:.*expected:.*The input was", re.S)
    )
    expect(editor.check(SOLUTION)).to_contain_text("Parts right: 3 of 3.")
    # The functions of the last run must be forgotten.
    expect(editor.check("def trian(X, y, eta): return 0")).to_contain_text("Parts right: 0 of 3.")
    expect(editor.check("x = 1\ndef f(:")).to_contain_text(re.compile("line 2.*SyntaxError", re.S))
    expect(editor.check("import scipy")).to_contain_text("There is no scipy here")
    expect(editor.check("input()")).to_contain_text("Your code raised")
    assert len(workers) == 1, "Ordinary code must not make Python start again."


def test_a_verdict_shows_only_with_the_code_that_it_judged(page, editor):
    expect(editor.check(SOLUTION)).to_contain_text("3 of 3")
    editor.text.press("x")
    expect(editor.result).to_have_text(CHANGED)
    editor.text.press("Control+z")
    expect(editor.result).to_contain_text("3 of 3")

    other_tab = page.context.new_page()
    other_tab.goto(PAGE)
    Editor(other_tab).write("# from another tab")
    expect(editor.result).to_have_text(CHANGED)
    other_tab.close()

    expect(editor.check(SOLUTION)).to_contain_text("3 of 3")
    page.once("dialog", lambda dialog: dialog.accept())
    editor.press("Reset")
    expect(editor.result).to_be_empty()

    expect(editor.check(SOLUTION.replace("<= 0", "< 0"))).to_contain_text("expected:")
    editor.text.press("x")
    expect(editor.result).to_have_text(CHANGED)
    editor.box.get_by_text("What was wrong with the earlier answer").tap()
    expect(editor.box.get_by_text("expected:")).to_be_visible()


def test_an_edit_during_a_check_outdates_its_verdict(page, editor):
    waiting = []
    page.context.route("**/python/files.json", lambda route: waiting.append(route))
    with page.context.expect_event("request", lambda request: "files.json" in request.url):
        editor.check(SOLUTION)
    editor.write("# not the solution")
    waiting.pop().continue_()
    expect(editor.box.get_by_role("button", name="Check")).to_be_visible()
    assert editor.result.inner_text() == CHANGED


def test_one_check_leaves_nothing_to_the_next(editor):
    sees_no_change = "assert np.exp and np.geterr()['over'] == 'warn'\n"
    for code in "np.exp = None", "np.seterr(all='raise')", SOLUTION:
        expect(editor.check(sees_no_change + code)).to_contain_text(re.compile("Parts right|✗"))
        assert "Your code raised" not in editor.result.inner_text()
    expect(editor.result).to_contain_text("3 of 3")


def test_output_stays_text_and_is_bounded(editor):
    markup = "<img src=x onerror=alert(1)>"
    code = f"print('{markup}', end='')\nfor k in range(10**5): print(k)\nraise OSError('<b>b</b>')"
    expect(editor.check(code)).to_contain_text("<b>b</b>")
    expect(editor.printed).to_contain_text(markup)
    assert editor.result.locator("*").count() == editor.printed.locator("*").count() == 0
    assert len(editor.printed.inner_text()) < 2100
    flood = "import sys\nfor k in range(10**4): sys.stderr.write('x' * 100)"
    expect(editor.check(flood)).to_contain_text("Parts right")
    assert len(editor.printed.inner_text()) == 100_000


def test_an_endless_loop_can_be_stopped_and_what_it_printed_stays(editor):
    endless = SOLUTION.replace("    for _ in", "    while True: print(eta)\n    for _ in")
    expect(editor.check(endless)).to_have_text("Checking…")
    expect(editor.printed).to_contain_text("... and more.")
    editor.press("Stop")
    expect(editor.result).to_contain_text("Stopped")
    expect(editor.printed).to_contain_text("train, on separable samples, in case 1:\n1.0\n1.0")
    expect(editor.check(SOLUTION)).to_contain_text("Parts right: 3 of 3.")


def test_lines_are_numbered_and_a_wrapped_one_keeps_its_indentation(editor):
    editor.write("def f():\n    if 1:\n        return " + " + ".join(["name"] * 20))
    expect(lines := editor.text.locator(".cm-line")).to_have_count(3)
    assert '"3"' in lines.last.evaluate("(line) => getComputedStyle(line, '::before').content")
    starts = lines.last.evaluate("""(line) => {
        const names = [...line.querySelectorAll(".tok-variableName")];
        const start = line.querySelector(".tok-keyword").getBoundingClientRect();
        const boxes = names.map((name) => name.getBoundingClientRect());
        return boxes.filter((box) => box.top > start.top + 5).map((box) => box.left - start.left);
    }""")
    assert starts and min(starts) > 0


def test_code_survives_a_reload_until_it_is_reset(page, editor):
    editor.write("# mine")
    page.reload()
    editor.expect_code("# mine")
    page.once("dialog", lambda dialog: dialog.dismiss())
    editor.press("Reset")
    editor.expect_code("# mine")
    page.once("dialog", lambda dialog: dialog.accept())
    editor.press("Reset")
    page.reload()
    editor.expect_code(STUB)


def test_an_answer_in_the_first_stored_format_opens(page, editor):
    page.evaluate("localStorage['glmlib:exercise:ex-perceptron-implement'] = 'x = \"é\"\\n'")
    page.reload()
    editor.expect_code('x = "é"\n')


def test_the_keyboard_is_enough_and_is_never_trapped(page, editor):
    check = editor.box.get_by_role("button", name="Check")
    editor.text.focus()
    page.keyboard.press("Tab")
    expect(check).to_be_focused()
    for key in "Shift+Tab", "Control+A":
        page.keyboard.press(key)
    page.keyboard.type("def f():\nif 1:\nx\n")
    page.keyboard.press("Shift+Tab")
    for key in "#", "Tab", "1", "ArrowLeft":  # on an arrow, the theme would turn the page
        page.keyboard.press(key)
    editor.expect_code("def f():\n    if 1:\n        x\n        #1")
    page.keyboard.press("Control+Enter")
    expect(editor.result).to_contain_text("Parts right")
    for key in "Escape", "Tab":
        page.keyboard.press(key)
    expect(check).to_be_focused()


@pytest.mark.parametrize("name", ["pyodide.asm.wasm", "numpy*", "files.json"])
def test_a_failed_download_is_reported_and_can_be_tried_again(page, editor, name):
    page.context.route(f"**/python/{name}", lambda route: route.abort())
    expect(editor.check(SOLUTION)).to_contain_text("Python could not run")
    page.context.unroute(f"**/python/{name}")
    expect(editor.check(SOLUTION)).to_contain_text("Parts right: 3 of 3.")


def test_every_solution_earns_all_in_the_browser(page):
    for label in labels():
        answer = ask_python(page, "code_check", label=label, code=load(label).solution)
        assert answer["report"].count("✓") == len(load(label).parts), label
        assert answer["solved"] and answer["reusable"]


def test_every_stub_is_in_its_page():
    shown = {
        box["id"]: box.select_one("pre").get_text().rstrip()
        for path in CHAPTERS
        for box in parse_page(HTML / f"book/{path.stem}.html").select(".exercise-stub")
    }
    assert shown == {f"answer-{label}": load(label).stub for label in labels()}


def test_a_page_opened_from_disk_says_how_to_run_the_exercise(browser):
    with browser.new_page() as page:
        page.goto((HTML / PAGE).as_uri())
        expect(Editor(page).box.get_by_text("open this chapter as a notebook")).to_be_visible()
        expect(Editor(page).text).to_have_count(0)
