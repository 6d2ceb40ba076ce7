"""Show the stubs and blanks of exercises, and word the titles of exercises and of folded cells."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import exercise_enumerable_node

from glmlib.teach import language
from glmlib.teach.exercises.pencil import definition as pencil
from tools import words
from tools.notebooks.cells import ANSWER_CALL, CHECK_CALL, FOLD
from tools.words import gettext


def show_stubs(app: Sphinx, doctree: nodes.document) -> None:
    """Replace each stub's cell, whose stored output only says that nothing is attempted."""
    for cell in list(doctree.findall(nodes.container)):
        if "tag_exercise" in cell["classes"]:
            source = cell.next_node(nodes.literal_block).astext()
            stub, label, _ = CHECK_CALL.split(source)
            box = nodes.container(ids=[f"answer-{label}"], classes=["exercise-stub"])
            box += nodes.literal_block(stub.rstrip(), stub.rstrip(), language="python")
            box += nodes.paragraph(text=gettext(words.HOW_TO_RUN))
            cell.parent[cell.parent.index(cell)] = box


def show_blanks(app: Sphinx, doctree: nodes.document) -> None:
    """Replace each cell of typed answers by what it asks for."""
    for cell in list(doctree.findall(nodes.container)):
        if "tag_blanks" in cell["classes"]:
            [label] = ANSWER_CALL.findall(cell.next_node(nodes.literal_block).astext())
            box = nodes.container(ids=[f"answer-{label}"], classes=["exercise-blanks"])
            box += [_blank(label, blank) for blank in pencil.load(label).values()]
            box += nodes.paragraph(text=gettext(words.HOW_TO_ANSWER))
            cell.parent[cell.parent.index(cell)] = box


def _blank(label: str, blank: pencil.Blank) -> nodes.container:
    box = nodes.container(ids=[f"blank-{label}.{blank.name}"], classes=["blank"])
    box += nodes.paragraph(text=language.gettext(blank.title), classes=["blank-title"])
    box += nodes.paragraph("", "", nodes.math(text=f"{blank.asked} ="), classes=["blank-line"])
    if symbols := [nodes.math(text=symbol) for symbol in blank.symbols]:
        box += nodes.paragraph("", gettext(words.MAY_USE), *symbols, classes=["blank-symbols"])
    return box


def hide_fold_calls(app: Sphinx, doctree: nodes.document) -> None:
    """The call that folds a solution's output means something only in Jupyter."""
    for code in doctree.findall(nodes.literal_block):
        if code.rawsource.startswith(FOLD):
            code.rawsource = code.rawsource.removeprefix(FOLD)
            code[:] = [nodes.Text(code.rawsource)]


def name_prompts(app: Sphinx, doctree: nodes.document) -> None:
    """Say what a folded cell holds, so that nobody opens a solution by accident."""
    for cell in doctree.findall(nodes.container):
        if "tag_solution" in cell["classes"]:
            cell["prompt_show"] = gettext(words.SHOW_SOLUTION)
            cell["prompt_hide"] = gettext(words.HIDE_SOLUTION)
        elif "tag_check" in cell["classes"]:
            cell["prompt_show"] = gettext(words.SHOW_CHECK)
            cell["prompt_hide"] = gettext(words.HIDE_CHECK)
        elif "tag_imports" in cell["classes"]:
            cell["prompt_show"] = gettext(words.SHOW_IMPORTS)
            cell["prompt_hide"] = gettext(words.HIDE_IMPORTS)
        elif "prompt_show" in cell:
            cell["prompt_show"] = gettext(words.SHOW_CODE)
            cell["prompt_hide"] = gettext(words.HIDE_CODE)


def unwrap_titles(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Drop the brackets that sphinx-exercise puts round a title."""
    for exercise in doctree.findall(exercise_enumerable_node):
        exercise[0].children = exercise[0].children[1:-1]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", show_stubs)
    app.connect("doctree-read", show_blanks)
    app.connect("doctree-read", hide_fold_calls)
    app.connect("doctree-read", name_prompts)
    app.connect("doctree-resolved", unwrap_titles)
    app.add_css_file("exercises.css")
