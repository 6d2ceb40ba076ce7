"""The directive ``equation-index``: every labelled equation, with a link to its check."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from glmlib.teach.latex.source import Equation
from tools import words
from tools.website.sphinxext.equations import Entry, number_link
from tools.website.sphinxext.numbering import chapter_number
from tools.words import gettext


class Placeholder(nodes.Element):
    """Stands for the index until every chapter has been read and numbered."""


class EquationIndex(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return [Placeholder()]


def chapter_section(app: Sphinx, page: str, chapter: str) -> nodes.section:
    number = chapter_number(chapter)
    section = nodes.section(ids=[f"chapter-{number}"], classes=["equation-index"])
    section += nodes.title(text=f"{number}. {app.env.titles[chapter].astext()}")
    section += [entry_box(app, page, chapter, e) for e in app.env.metadata[chapter]["equations"]]
    return section


def numbered_name(app: Sphinx, page: str, chapter: str, entry: Entry) -> nodes.paragraph:
    name = Equation(entry.latex).name
    link = number_link(app, page, chapter, entry.label)
    return nodes.paragraph("", "", link, nodes.Text(f" {name[:1].upper()}{name[1:]}. "))


def why_not_run(entry: Entry) -> str:
    equation = Equation(entry.latex)
    if equation.quoted_from:
        return gettext(words.QUOTED).format(source=equation.quoted_from)
    return gettext(words.NOT_RUN).format(reason=equation.excuse)


def entry_box(app: Sphinx, page: str, chapter: str, entry: Entry) -> nodes.container:
    heading = numbered_name(app, page, chapter, entry)
    maths = nodes.math_block(text=entry.latex, nowrap=False, number=None)
    box = nodes.container("", heading, maths, classes=["entry"])
    if entry.anchor:
        heading += make_refnode(
            app.builder, page, chapter, entry.anchor, nodes.Text(gettext(words.SEE_CHECK))
        )
        if entry.bound:
            # One formula makes a far lighter page than one for each fragment.
            fragments = nodes.math(text=r";\allowbreak\ ".join(entry.bound))
            box += nodes.paragraph("", f"{gettext(words.GIVEN)} ", fragments, classes=["given"])
    else:
        heading += nodes.emphasis(text=why_not_run(entry))
    return box


def overview(app: Sphinx, page: str, chapters: list[str]) -> list[nodes.Node]:
    """The counts, a link to each chapter's part, and the equations that are not run."""
    entries = [(name, e) for name in chapters for e in app.env.metadata[name]["equations"]]
    excused = [(name, e) for name, e in entries if not e.anchor]
    contents = nodes.paragraph(text=gettext(words.CHAPTERS))
    for number in map(chapter_number, chapters):
        contents += [nodes.Text(" "), nodes.reference("", str(number), refid=f"chapter-{number}")]
    run = len(entries) - len(excused)
    counts = gettext(words.EQUATION_COUNTS).format(total=len(entries), run=run)
    reasons = nodes.bullet_list()
    for name, entry in excused:
        line = numbered_name(app, page, name, entry)
        line += nodes.Text(why_not_run(entry))
        reasons += nodes.list_item("", line)
    if not excused:
        return [nodes.paragraph(text=counts), contents]
    return [nodes.paragraph(text=counts), reasons, contents]


def fill_index(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for placeholder in list(doctree.findall(Placeholder)):
        chapters = sorted(name for name in app.env.found_docs if chapter_number(name) is not None)
        chapters = [name for name in chapters if app.env.metadata[name].get("equations")]
        sections = [chapter_section(app, page, name) for name in chapters]
        placeholder.replace_self([*overview(app, page, chapters), *sections])


def setup(app: Sphinx) -> None:
    app.add_directive("equation-index", EquationIndex)
    app.connect("doctree-resolved", fill_index)
