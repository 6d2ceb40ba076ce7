"""Cut a page into the entries that search finds: its opening, its sections and its API items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx_exercise.nodes import exercise_enumerable_node, solution_node

from glmlib.teach.latex.source import Equation
from tools.website.plain_maths import plain_maths

LONGEST_DISPLAY = 60  # characters; a longer one would fill a snippet, so its name stands for it
CLOSING_SECTIONS = 4  # the summary, the further reading, the quiz and the exercises
SPACED_PUNCTUATION = re.compile(r" ?([，。、；：？！（）]) ?")  # Chinese marks have their own space
SKIPPED_NODES = nodes.raw, nodes.comment, nodes.literal_block, nodes.doctest_block, solution_node
SKIPPED_CLASSES = {"cell", "exercise-stub", "toctree-wrapper", "checks", "tick", "equation-index"}
SKIPPED_CLASSES |= {"exercise-blanks", "progress-list", "marking"}
SKIPPED_CLASSES |= {"quiz"}  # most options of a quiz are false


class Entry(NamedTuple):
    url: str
    title: str
    page: str  # its title, unless the entry is the page's opening
    kind: str  # search.js gives each kind a weight
    text: str
    topics: str  # the titles of its boxes and subsections, and its bold words


def entries(
    doctree: nodes.document, docname: str, kind: str, numbers: dict[str, tuple[int, ...]]
) -> Iterator[Entry]:
    """``numbers`` has the number of each section, by its anchor."""

    def heading(section: nodes.Element, anchor: str) -> str:
        return "".join(f"{n}." for n in numbers.get(anchor, ())) + " " + text_of(section[0])

    top = doctree.next_node(nodes.section)
    if top is None:
        return
    page = heading(top, "").strip()
    sections = [child for child in top.children if isinstance(child, nodes.section)]
    has_exercises = sections and sections[-1].next_node(exercise_enumerable_node)
    closing = sections[-CLOSING_SECTIONS:] if has_exercises else []

    opening = [child for child in top.children[1:] if not isinstance(child, nodes.section)]
    yield Entry(f"{docname}.html", page, "", kind, text_of(*opening), _topics(opening))
    for section in sections:
        anchor, body = "#" + section["ids"][0], section.children[1:]
        title = heading(section, anchor).strip()
        own_kind = "recap" if section in closing else kind
        yield Entry(f"{docname}.html{anchor}", title, page, own_kind, text_of(*body), _topics(body))
    for item in top.findall(addnodes.desc):
        for name in item[0]["ids"][:1]:
            yield Entry(f"{docname}.html#{name}", name, page, "api", text_of(item[-1]), "")


def text_of(*parts: nodes.Node) -> str:
    """The prose, with its formulas in Unicode."""
    return SPACED_PUNCTUATION.sub(r"\1", " ".join("".join(map(_text, parts)).split()))


def _text(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        return node.astext()
    if _is_skipped(node):
        return ""
    if isinstance(node, nodes.math):
        return plain_maths(node.astext())
    if isinstance(node, nodes.math_block):
        formula, name = plain_maths(node.astext()), Equation(node.astext()).name
        return f" {formula} " if len(formula) <= LONGEST_DISPLAY or not name else f" [{name}] "
    text = "".join(map(_text, node.children))
    return text if isinstance(node, nodes.Inline) else f" {text} "


def _is_skipped(node: nodes.Element) -> bool:
    is_own_entry = isinstance(node, addnodes.desc)
    has_class = not SKIPPED_CLASSES.isdisjoint(node["classes"])
    return is_own_entry or has_class or isinstance(node, SKIPPED_NODES)


def _topics(parts: list[nodes.Node]) -> str:
    found = []
    for part in parts:
        if isinstance(part, nodes.title | nodes.strong):
            found.append(text_of(part))
        elif isinstance(part, nodes.Element) and not _is_skipped(part):
            found.append(_topics(part.children))
    return " ".join(filter(None, found))
