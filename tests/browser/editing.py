"""One exercise's editor, and the Python behind it, as the tests use them."""

import re

from playwright.sync_api import expect

from glmlib.teach.exercises.definition import load

LABEL = "ex-perceptron-implement"
PAGE = "book/01-perceptron.html"
SOLUTION, STUB = load(LABEL).solution, load(LABEL).stub
ASK_PYTHON = """async ([module, request]) => {
    window.python ??= new (await import("/_static/python.js")).Python();
    return python.call(module, request);
}"""


def ask_python(page, module, **request):
    """Call the Python of the pages directly, which spares loading each chapter."""
    if page.url == "about:blank":
        page.goto("book/progress.html")
    return page.evaluate(ASK_PYTHON, [module, request])


class Editor:
    def __init__(self, page, label=LABEL):
        self.page = page
        self.box = page.locator(f"#answer-{label}")
        self.text, self.result = self.box.get_by_role("textbox"), self.box.get_by_role("status")
        self.printed = self.box.locator(".exercise-printed")

    def press(self, name):
        self.box.get_by_role("button", name=name).tap()

    def expect_code(self, code):
        self.text.scroll_into_view_if_needed()  # the editor draws only the lines near the screen
        lines = [re.compile(f"^{re.escape(line)}$") for line in code.split("\n")]
        expect(self.text.locator(".cm-line")).to_have_text(lines)

    def write(self, code):
        self.text.press("Control+a")
        self.page.keyboard.insert_text(code)

    def check(self, code):
        self.write(code)
        self.press("Check")
        return self.result
