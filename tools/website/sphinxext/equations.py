"""Match each displayed equation with the cell that runs it, and warn where there is none."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes
from IPython.core.inputtransformer2 import TransformerManager
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.nodes import make_refnode
from sphinx_exercise.nodes import exercise_enumerable_node, solution_node

from glmlib.teach.latex.source import Equation
from glmlib.teach.latex.symbols import matches
from glmlib.teach.latex.tokens import tokenise
from tools import words
from tools.website.sphinxext.numbering import chapter_number
from tools.words import gettext

logger = logging.getLogger(__name__)
PREFIXES = ("eq-", "def-")


class Entry(NamedTuple):
    """What the index says of an equation: where its check is, and the fragments that it binds."""

    label: str
    latex: str
    anchor: str = ""
    bound: tuple[str, ...] = ()


def printed_labels(code: ast.AST) -> Iterator[str]:
    """The equations that a cell names in calls like ``check.printed("eq-label", …)``."""
    for node in ast.walk(code):
        match node:
            case ast.Call(ast.Attribute(ast.Name("check"), name), [ast.Constant(label), *_]) if (
                name in ("printed", "problem")
            ):
                yield str(label)


def bound_fragments(code: ast.AST, latex: str) -> tuple[str, ...]:
    """The keys of the cell's dicts that the equation uses, with any letter as an index."""
    dicts = (node for node in ast.walk(code) if isinstance(node, ast.Dict))
    keys = [key.value for each in dicts for key in each.keys if isinstance(key, ast.Constant)]
    symbols = {key: key for key in keys if isinstance(key, str) and tokenise(key)}
    indices = {index for call in ast.walk(code) for index in _declared_indices(call)}
    symbols = {key: key for key in symbols if key not in indices}
    return tuple(dict.fromkeys(m.meaning for m in matches(tokenise(latex), symbols, indices)))


def _declared_indices(node: ast.AST) -> list[str]:
    match node:
        case ast.keyword("indices", ast.Dict(keys)):
            return [str(key.value) for key in keys if isinstance(key, ast.Constant)]
    return []


def inside(node: nodes.Element, kinds: tuple[type, ...]) -> bool:
    return node.parent is not None and (
        isinstance(node.parent, kinds) or inside(node.parent, kinds)
    )


def labelled_equations(doctree: nodes.document) -> dict[str, nodes.math_block]:
    equations = {}
    for equation in doctree.findall(nodes.math_block):
        if not (label := equation.get("label")):
            formula = " ".join(equation.astext().split())
            logger.warning(f"a displayed equation has no label: {formula}", location=equation)
        elif not label.startswith(PREFIXES):
            logger.warning(f"the label {label} must start with eq- or def-", location=equation)
        else:
            equations[label] = equation
            if not Equation(equation.astext()).name:
                logger.warning(f"{label} has no comment that names it", location=equation)
    return equations


def number_link(app: Sphinx, page: str, chapter: str, label: str) -> nodes.reference:
    """An equation's number, such as (7.3), as a link to it from another page."""
    anchor = nodes.make_id(f"equation-{label}")
    number = "({}.{})".format(*app.env.toc_fignumbers[chapter]["displaymath"][anchor])
    return make_refnode(app.builder, page, chapter, anchor, nodes.Text(number))


def checks_note(labels: list[str]) -> nodes.paragraph:
    """The line "Checks (7.3), (7.4)", whose numbers Sphinx fills in later."""
    note = nodes.paragraph(text=gettext(words.CHECKS), classes=["checks"])
    for k, label in enumerate(labels):
        note += nodes.Text(", " if k else " ")
        link = addnodes.pending_xref(refdomain="math", reftype="eq", reftarget=label)
        link += nodes.Text(label)
        note += link
    return note


def add_tick(equation: nodes.math_block, anchor: str) -> None:
    """Give the equation a ✓ that links to its check. ``formulas.py`` writes it."""
    equation["classes"].append("checked")
    equation["check_anchor"] = anchor
    equation["check_title"] = gettext(words.CHECKED).format(name=Equation(equation.astext()).name)


def _fault(entry: Entry) -> str:
    """Whatever its label, a display is checked, or is quoted, or says why it is not run."""
    equation = Equation(entry.latex)
    is_excused = equation.excuse or equation.quoted_from
    if entry.anchor and is_excused:
        return f"{entry.label} says that it is quoted or not run, so no cell may give it a ✓"
    if not (entry.anchor or is_excused):
        return (
            f"no cell checks {entry.label} (a solution's cells count only for an exercise). "
            "If it derives nothing, say so in a comment: `% not run: …` or `% quoted: …`"
        )
    return ""


def match_checks(app: Sphinx, doctree: nodes.document) -> None:
    docname = app.env.docname
    if app.env.doc2path(docname).endswith(".md"):
        if chapter_number(docname) is not None:
            logger.warning("a chapter must be a notebook, so that it can be run", location=docname)
        return
    equations = labelled_equations(doctree)
    entries = {label: Entry(label, equation.astext()) for label, equation in equations.items()}
    for cell in list(doctree.findall(nodes.container)):
        if cell.get("nb_element") != "cell_code":
            continue
        source = cell.next_node(nodes.literal_block).astext()
        code = ast.parse(TransformerManager().transform_cell(source))
        named = set(printed_labels(code))
        for label in named - equations.keys():
            logger.warning(f"a check names {label}, which is not on this page", location=cell)
        labels = [label for label in equations if label in named]
        if not labels:
            continue
        note = checks_note(labels)
        anchor = f"check-{cell['cell_index']}"
        note["ids"] = [anchor]
        cell.parent.insert(cell.parent.index(cell), note)
        for label in labels:
            # The hand-outs have no solutions, and their text must stay checked.
            counts = "tag_solution" not in cell["classes"] or inside(
                equations[label], (exercise_enumerable_node, solution_node)
            )
            if counts and not entries[label].anchor:
                bound = bound_fragments(code, Equation(entries[label].latex).in_english().latex)
                entries[label] = entries[label]._replace(anchor=anchor, bound=bound)
                add_tick(equations[label], anchor)
    for label, entry in entries.items():
        if fault := _fault(entry):
            logger.warning(fault, location=equations[label])
    # Sphinx stores this with the page, and drops it when the page changes.
    app.env.metadata[docname]["equations"] = list(entries.values())


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", match_checks)
