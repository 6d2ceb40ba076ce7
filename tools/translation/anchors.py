"""The anchors of a page's headings. A translated page keeps those of the English."""

from markdown_it.tree import SyntaxTreeNode
from myst_parser.mdit_to_docutils.base import compute_unique_slug

from tools.notebooks import myst


def headings(texts: list[str]) -> dict[str, str]:
    """The Markdown of each heading in these cells, by its anchor."""
    found: dict[str, str] = {}
    for text in texts:
        for node in SyntaxTreeNode(myst.PARSER.parse(text)).children:
            if node.type == "heading":
                found[compute_unique_slug(node, found)] = node.children[0].content
    return found


def with_targets(texts: list[str], english: list[str]) -> list[str]:
    """Put the English anchor above each heading, as a target to which JupyterLab can link."""
    anchors = iter(headings(english))
    marked = []
    for text in texts:
        lines = text.split("\n")
        for token in myst.PARSER.parse(text):
            if token.type == "heading_open" and token.level == 0 and token.map:
                lines[token.map[0]] = f"({next(anchors)})=\n{lines[token.map[0]]}"
        marked.append("\n".join(lines))
    return marked
