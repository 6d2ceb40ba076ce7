"""The page of progress, and the file that takes a reader's work to another browser."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from editing import LABEL, PAGE, SOLUTION, Editor
from playwright.sync_api import expect

from tools.chapters import CHAPTERS, read
from tools.notebooks.exercises import exercises
from tools.notebooks.quiz import questions

PROGRESS = "book/progress.html"
KEY = f"glmlib:exercise:{LABEL}"
# One of each kind of key, as version 1 of the file has them.
WORK = {
    KEY: '# <b>"é"</b> 中\n\tx = 1\n',
    f"glmlib:draft:{LABEL}:k3j9x": "# a rival",
    "glmlib:exercise:ex-soft-units.price": "C/a^2",
    "glmlib:solved:ex-soft-units": "checked",
    "glmlib:solved:ex-of-another-teacher": "self",
    f"glmlib:quiz:{questions(read(CHAPTERS[1]))[0].label}": "later",
}
STORED = "Object.fromEntries(Object.entries(localStorage).filter(([k]) => /^glmlib:/.test(k)))"


def work_file(items=WORK, **changes):
    return json.dumps({"format": "glmlib-work", "version": 1, "items": items} | changes).encode()


def load(page, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a file").press("Enter")
    status = page.locator("#work-file").get_by_role("status")
    with TemporaryDirectory() as folder:
        (path := Path(folder, "work.json")).write_bytes(content)
        chooser.value.set_files(path)
        expect(status).not_to_be_empty()
    return status.inner_text()


@pytest.fixture
def progress(page):
    page.goto(PROGRESS)
    return page


def test_the_page_lists_the_course_and_follows_what_is_solved(progress):
    chapters = [read(path) for path in CHAPTERS]
    labels = [each.label for c in chapters for each in [*questions(c), *exercises(c)]]
    links = progress.locator(".progress-list a")
    assert links.evaluate_all("links => links.map((a) => a.hash.slice(1))") == labels
    chapter = progress.context.new_page()
    chapter.goto(PAGE)
    expect(Editor(chapter).check(SOLUTION.replace("<= 0", "< 0"))).to_contain_text("Parts right")
    expect(progress.locator(".progress-total")).to_contain_text("solved 0 of")
    Editor(chapter).check(SOLUTION)
    chapter.locator("#ex-perceptron-convex").get_by_role("checkbox").press("Space")
    expect(progress.locator(".progress-total")).to_contain_text("solved 2 of")
    link = progress.locator(f"a.is-solved[href$={LABEL}]")
    expect(link).to_have_accessible_name(f"exercise {link.inner_text()}, solved")


def test_work_moves_to_another_browser_whole(progress, browser, site):
    progress.evaluate("work => Object.assign(localStorage, work, { other: 'x' }) && 0", WORK)
    with progress.expect_download() as download:
        progress.get_by_role("button", name="Save my work").tap()
    saved = download.value.path().read_bytes()
    assert json.loads(saved) == json.loads(work_file())
    with browser.new_page(base_url=site) as other:
        other.goto(PROGRESS)
        for _ in range(2):
            assert load(other, saved) == "Your work is loaded."
            assert other.evaluate(STORED) == WORK
        expect(other.locator("a.is-solved")).to_have_count(2)


def test_loading_replaces_no_answer(progress):
    progress.evaluate("key => localStorage.setItem(key, '# mine')", KEY)
    assert "differ from those here: 1" in load(progress, work_file({KEY: "# loaded"}))
    assert load(progress, work_file({KEY: "# loaded"})) == "Your work is loaded."
    progress.goto(PAGE)
    Editor(progress).expect_code("# mine")
    expect(Editor(progress).box.locator(".exercise-versions pre")).to_have_text(["# loaded"])


def test_a_bad_file_is_refused_and_changes_nothing(progress):
    progress.evaluate("key => localStorage.setItem(key, '# mine')", KEY)
    bad_files = [
        (b"", "damaged"),
        (b"null", "not saved from this page"),
        (work_file()[:-9], "damaged"),
        (work_file().replace(b"rival", b"\xff"), "damaged"),
        (CHAPTERS[0].read_bytes(), "not saved from this page"),
        (work_file(version=2), "another version"),
        (work_file([]), "damaged"),
        (work_file(WORK | {"mode": "dark"}), "damaged"),
        (work_file(WORK | {"glmlib:exercise:ex-a": 1}), "damaged"),
        (work_file(WORK | {"glmlib:quiz:quiz-a": "<img src=x>"}), "damaged"),
        (work_file(WORK | {"glmlib:exercise:ex-a": "x" * 6_000_000}), "storage is full"),
        (b" " * 32_000_001, "larger than 32 MB"),
    ]
    for content, reason in bad_files:
        said = load(progress, content)
        assert "refused" in said and reason in said
        assert progress.evaluate(STORED) == {KEY: "# mine"}
