"""Show the stubs of coding exercises, and word the titles of exercises and of folded cells."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import exercise_enumerable_node

from tools import words
from tools.chapters import RUNTIME
from tools.notebooks.cells import CHECK_CALL, FOLD


def show_stubs(app: Sphinx, doctree: nodes.document) -> None:
    """Replace each stub's cell, whose stored output only says that nothing is attempted."""
    for cell in list(doctree.findall(nodes.container)):
        if "tag_exercise" in cell["classes"]:
            source = cell.next_node(nodes.literal_block).astext()
            stub, label, _ = CHECK_CALL.split(source)
            box = nodes.container(ids=[f"answer-{label}"], classes=["exercise-stub"])
            box += nodes.literal_block(stub.rstrip(), stub.rstrip(), language="python")
            box += nodes.paragraph(text=words.HOW_TO_RUN)
            cell.parent[cell.parent.index(cell)] = box


def hide_fold_calls(app: Sphinx, doctree: nodes.document) -> None:
    """The call that folds a solution's output means something only in Jupyter."""
    for code in doctree.findall(nodes.literal_block):
        if code.rawsource.startswith(FOLD):
            code.rawsource = code.rawsource.removeprefix(FOLD)
            code[:] = [nodes.Text(code.rawsource)]


def add_editors(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "exercise-stub" in context.get("body", "") and (app.outdir / RUNTIME.name).is_dir():
        # A browser refuses a module from disk, where no worker could run, and the stub stays.
        app.add_js_file("exercises.js", type="module")


def name_prompts(app: Sphinx, doctree: nodes.document) -> None:
    """Say what a folded cell holds, so that nobody opens a solution by accident."""
    for cell in doctree.findall(nodes.container):
        if "tag_solution" in cell["classes"]:
            cell["prompt_show"] = words.SHOW_SOLUTION
            cell["prompt_hide"] = words.HIDE_SOLUTION
        elif "tag_check" in cell["classes"]:
            cell["prompt_show"] = words.SHOW_CHECK
            cell["prompt_hide"] = words.HIDE_CHECK
        elif "tag_imports" in cell["classes"]:
            cell["prompt_show"] = words.SHOW_IMPORTS
            cell["prompt_hide"] = words.HIDE_IMPORTS


def unwrap_titles(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Drop the brackets that sphinx-exercise puts round a title."""
    for exercise in doctree.findall(exercise_enumerable_node):
        exercise[0].children = exercise[0].children[1:-1]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", show_stubs)
    app.connect("doctree-read", hide_fold_calls)
    app.connect("doctree-read", name_prompts)
    app.connect("doctree-resolved", unwrap_titles)
    app.connect("html-page-context", add_editors)
    app.add_css_file("exercises.css")
