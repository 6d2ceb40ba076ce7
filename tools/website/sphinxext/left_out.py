"""Turn each link to a page that _toc.yml leaves out into plain text.

The page's source is read, so that a link to something which is not there still fails the build.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from nbformat.v4 import new_markdown_cell, new_notebook
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from tools.chapters import read
from tools.notebooks import myst
from tools.notebooks.plain_markdown import numbers
from tools.translation.anchors import headings
from tools.website.sphinxext.numbering import chapter_number
from tools.website.sphinxext.plain_sources import ONLY_WHEN_BUILT

LINKS_TO_LABELS = ("myst", "ref", "numref", "eq")  # {prf:ref} is a "ref" too


@dataclass
class LeftOutPage:
    headings: dict[str, str]  # by anchor; the first is the title
    names: dict[str, str]  # what the whole book calls each label, such as "Theorem 4.1"
    equations: dict[str, str]  # the LaTeX, by label


@cache
def read_page(path: Path) -> LeftOutPage:
    if path.suffix == ".md":
        text = ONLY_WHEN_BUILT.sub(r"\1", path.read_text("utf-8"))
        notebook = new_notebook(cells=[new_markdown_cell(text)])
    else:
        notebook = read(path)
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    page = LeftOutPage(headings(texts), {}, {})
    for block in (block for text in texts for block in myst.nested_blocks(text)):
        if isinstance(block, myst.Display) and block.label:
            page.equations[block.label] = block.latex
        elif isinstance(block, myst.Box) and "name" in block.options:
            page.names[block.options["name"]] = block.title
    page.names |= numbers(notebook, chapter_number(f"book/{path.stem}") or 0)
    return page


def left_out_paths(env: BuildEnvironment) -> dict[str, Path]:
    paths = [*env.srcdir.glob("book/*.md"), *env.srcdir.glob("book/*.ipynb")]
    pages = {f"book/{path.stem}": Path(path) for path in sorted(paths)}
    return {docname: path for docname, path in pages.items() if docname not in env.found_docs}


def page_with_label(env: BuildEnvironment, label: str) -> LeftOutPage | None:
    """The left-out page that has a label. An edited copy of it in the book comes first."""
    built = env.domaindata["std"]["anonlabels"], env.domaindata["math"]["objects"]
    if any(label in labels for labels in [*built, getattr(env, "proof_list", {})]):
        return None
    paths = left_out_paths(env).values()
    pages = map(read_page, paths)
    return next((page for page in pages if label in page.names), None)


class Unlink(SphinxPostTransform):
    default_priority = 8  # just before MyST and Sphinx resolve links, and warn of those they cannot

    def run(self, **_: Any) -> None:
        paths = left_out_paths(self.env)
        for link in list(self.document.findall(pending_xref)) if paths else []:
            name = self.name_of_target(link, paths)
            if name is not None:
                own_words = link.get("refexplicit") and link[0].children
                link.parent.replace(link, list(own_words or [nodes.Text(name)]))

    def name_of_target(self, link: pending_xref, paths: dict[str, Path]) -> str | None:
        """What the link leads to, if that is on a page which is left out."""
        target = link["reftarget"]
        if link.get("refdomain") == "doc":
            if target not in paths:
                return None
            titles = read_page(paths[target]).headings
            if anchor := link["reftargetid"]:
                # The warning that follows should name the anchor, since the page does exist.
                link["reftarget"] = f"{target}#{anchor}"
                return titles.get(anchor)
            return next(iter(titles.values()), target)
        if link["reftype"] in LINKS_TO_LABELS and (page := page_with_label(self.env, target)):
            return page.names[target]
        return None


def setup(app: Sphinx) -> None:
    app.add_post_transform(Unlink)
