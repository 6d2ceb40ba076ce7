"""Let a chapter open with its idea and its picture, by moving the imports below them."""

from docutils import nodes
from sphinx.application import Sphinx


def move_imports(app: Sphinx, doctree: nodes.document) -> None:
    """The notebook must run them first. The page shows them just before its first section."""
    for cell in list(doctree.findall(nodes.container)):
        if "tag_imports" in cell["classes"]:
            chapter = cell.parent
            chapter.remove(cell)
            first_section = chapter.first_child_matching_class(nodes.section)
            chapter.insert(len(chapter) if first_section is None else first_section, cell)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", move_imports)
