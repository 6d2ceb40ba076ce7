"""Keep punctuation with the formula before it, and send each citation to its own entry."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)
REFERENCES = "book/references"
PUNCTUATION = re.compile(r"[.,;:!?)’”，。；：！？）、]+")
CITATION = re.compile(r".+ \(\d{4}[a-z]?\)")


def bind_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        k = parent.index(formula)
        after = parent[k + 1] if k + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (marks := PUNCTUATION.match(after)):
            pair = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["unbroken"])
            parent[k : k + 2] = [pair, nodes.Text(after[marks.end() :])]


def _anchor(citation: str) -> str:
    return nodes.make_id(f"cite {citation}")


def anchor_entries(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == REFERENCES:
        for entry in doctree.findall(nodes.list_item):
            entry["ids"].append(_anchor(entry.next_node(nodes.strong).astext()))
        entries = doctree.findall(nodes.list_item)
        app.env.metadata[REFERENCES]["anchors"] = {entry["ids"][-1] for entry in entries}


def link_citations(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for link in doctree.findall(nodes.reference):
        if link.get("refuri") == "references.html" and "anchorname" not in link:
            text = " ".join(link.astext().split())
            if _anchor(text) in app.env.metadata[REFERENCES]["anchors"]:
                link["refuri"] += f"#{_anchor(text)}"
            elif CITATION.fullmatch(text):
                logger.warning(f"the references have no entry {text!r}", location=docname)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", anchor_entries)
    app.connect("doctree-resolved", link_citations)
    app.connect("doctree-resolved", bind_punctuation, priority=600)  # after the index is filled
