"""Fold each box of the class ``dropdown``, such as a solution, as a ``<details>`` inside it."""

from docutils import nodes
from sphinx.application import Sphinx


def _html(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="html")


def fold_boxes(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for box in list(doctree.findall(nodes.Admonition)):
        if isinstance(box, nodes.Element) and "dropdown" in box["classes"]:
            title, *body = box.children
            summary = [_html("<details><summary>"), *title.children, _html("</summary>")]
            box[:] = [*summary, *body, _html("</details>")]


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", fold_boxes, priority=700)  # after the titles are worded
    app.add_css_file("dropdowns.css")
