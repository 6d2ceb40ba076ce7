"""Give each page the scripts that its exercises, quiz, playground or list of progress need."""

from typing import Any

from sphinx.application import Sphinx

from glmlib.teach.language import ENGLISH, language
from tools.chapters import RUNTIME

BEFORE_OURS = 490  # the usual priority is 500
SHARED = "../../_static/"  # the English edition's scripts, from those of another
# By the class that calls for them. These also work in a book that is opened from disk.
SCRIPTS = {
    "quiz admonition": ["quiz.js"],
    "exercise grade-": ["solved.js"],
    "progress-list": ["work-file.js", "progress.js"],
}
# These need Python in the page. A browser refuses a module from disk, where no worker could run.
MODULES = {
    "exercise-stub": "exercises.js",
    "exercise-blanks": "blanks.js",
    "playground-slot": "playground/playground.js",
}


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    def has(name: str) -> bool:
        return f'class="{name}' in context.get("body", "")

    if any(map(has, [*SCRIPTS, *MODULES])):
        app.add_js_file("marks.js", priority=BEFORE_OURS, loading_method="defer")
    for name in filter(has, SCRIPTS):
        for script in SCRIPTS[name]:
            app.add_js_file(script, loading_method="defer")
    # Every edition loads these from the English one, beside which are Python and the editor.
    site, folder = (app.outdir, "") if language() == ENGLISH else (app.outdir.parent, SHARED)
    if (site / RUNTIME.name).is_dir():
        for name in filter(has, MODULES):
            app.add_js_file(folder + MODULES[name], type="module")
    if has("playground-slot"):
        app.add_css_file("playground/playground.css")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_scripts)
