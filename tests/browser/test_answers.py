"""No answer is lost: to another tab, to Reset, or to a storage that is full or cleared."""

import pytest
from editing import LABEL, PAGE, STUB, Editor
from playwright.sync_api import expect

KEY = f"glmlib:exercise:{LABEL}"
FIRST, SECOND = "# <b>the first tab's</b>", "# the second tab's"
# As in a tab that is frozen, or in the back/forward cache.
MISS_EVENTS = """for (const name of ["storage", "focus", "visibilitychange"]) {
    addEventListener(name, (event) => event.stopImmediatePropagation(), true);
}"""
FILL_STORAGE = """() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size) } catch {}
    }
}"""
FORBID_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } });
}"""


@pytest.fixture
def open_tab(page):
    def open_tab(script=""):
        tab = page.context.new_page()
        tab.add_init_script(script)
        tab.goto(PAGE)
        editor = Editor(tab)
        expect(editor.text).to_be_visible()
        return editor

    return open_tab


@pytest.fixture
def answered_and_stale(open_tab):
    """A tab with an answer, and one that still shows the stub."""
    first, second = open_tab(), open_tab(MISS_EVENTS)
    first.write(FIRST)
    wait_until_stored(second, FIRST)
    second.expect_code(STUB)
    return first, second


def wait_until_stored(editor, text):
    is_stored = "([key, text]) => localStorage.getItem(key) === text"
    editor.page.wait_for_function(is_stored, arg=[KEY, text])


def other_versions(editor):
    return editor.box.locator(".exercise-versions pre")


def asks_before_leaving(editor):
    return editor.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_a_second_tab_follows_the_first(open_tab):
    first, second = open_tab(), open_tab()
    first.write(FIRST)
    second.expect_code(FIRST)
    second.text.press("Control+End")
    second.text.press("Space")
    first.expect_code(FIRST + " ")
    second.page.once("dialog", lambda dialog: dialog.accept())
    second.press("Reset")
    first.expect_code(STUB)
    wait_until_stored(first, None)


def test_a_tab_that_is_shown_again_catches_up(answered_and_stale):
    _, second = answered_and_stale
    second.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    second.expect_code(FIRST)


def test_reset_in_a_stale_tab_shows_the_answer_and_keeps_it(answered_and_stale):
    _, second = answered_and_stale
    second.press("Reset")
    second.expect_code(FIRST)
    wait_until_stored(second, FIRST)


def test_reset_spares_what_was_written_while_it_asked(open_tab):
    first, second = open_tab(), open_tab()
    second.write(SECOND)
    first.expect_code(SECOND)

    def write_then_accept(dialog):
        first.write(FIRST)
        wait_until_stored(open_tab(), FIRST)
        dialog.accept()

    second.page.once("dialog", write_then_accept)
    second.press("Reset")
    second.expect_code(FIRST)
    wait_until_stored(first, FIRST)


@pytest.mark.parametrize("chooser", [0, 1], ids=["in the first tab", "in the second tab"])
@pytest.mark.parametrize("chosen", [0, 1], ids=["the first", "the second"])
def test_two_versions_are_kept_until_the_reader_chooses(answered_and_stale, chooser, chosen):
    tabs, texts = answered_and_stale, (FIRST, SECOND)
    tabs[1].write(SECOND)
    for tab, own, other in zip(tabs, texts, reversed(texts), strict=True):
        expect(other_versions(tab)).to_have_text([other])
        tab.expect_code(own)
    tabs[chooser].press("Keep the version above" if chosen == chooser else "Keep this version")
    tabs[chooser].expect_code(texts[chosen])
    expect(other_versions(tabs[0])).to_have_count(0)
    tabs[0].expect_code(texts[chosen])
    wait_until_stored(tabs[0], texts[chosen])


def test_both_versions_outlast_their_tabs(answered_and_stale, open_tab):
    first, second = answered_and_stale
    second.write(SECOND)
    second.page.keyboard.type("!")
    second.page.close()
    first.page.close()
    later = open_tab()
    later.expect_code(FIRST)
    expect(other_versions(later)).to_have_text([SECOND + "!"])


def test_an_open_tab_puts_its_answer_back_in_a_cleared_storage(open_tab):
    first, second = open_tab(), open_tab(MISS_EVENTS)
    first.write(FIRST)
    wait_until_stored(second, FIRST)
    second.page.evaluate("localStorage.clear()")
    wait_until_stored(second, FIRST)


def test_an_answer_cleared_unnoticed_is_not_replaced_by_a_new_one(answered_and_stale):
    first, second = answered_and_stale
    first.page.evaluate("localStorage.clear()")  # a tab gets no event for its own change
    wait_until_stored(second, None)
    second.write(SECOND)
    expect(other_versions(first)).to_have_text([SECOND])
    first.expect_code(FIRST)


def test_a_full_storage_is_reported_until_there_is_room(open_tab):
    editor = open_tab()
    editor.write(FIRST)
    editor.page.evaluate(FILL_STORAGE)
    editor.write(FIRST + SECOND)
    expect(editor.box.get_by_role("alert")).to_contain_text("has not kept your answer")
    assert asks_before_leaving(editor)
    wait_until_stored(editor, FIRST)
    editor.page.evaluate("localStorage.removeItem('filler')")
    editor.page.keyboard.type("!")
    expect(editor.box.get_by_role("alert")).to_have_count(0)
    assert not asks_before_leaving(editor)
    wait_until_stored(editor, FIRST + SECOND + "!")


def test_with_no_storage_the_editor_works_and_asks_before_leaving(browser, site):
    # Not the usual tab: the theme's own scripts throw without storage.
    with browser.new_context(base_url=site) as context:
        page = context.new_page()
        page.add_init_script(FORBID_STORAGE)
        page.goto(PAGE)
        editor = Editor(page)
        editor.text.click()
        editor.write(FIRST)
        expect(editor.box.get_by_role("alert")).to_contain_text("has not kept your answer")
        with page.expect_event("dialog") as question:
            page.close(run_before_unload=True)
        question.value.dismiss()
        editor.expect_code(FIRST)
