"""Give Sphinx each page in the build's language, with the anchors of the English page."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform

from glmlib.teach.language import ENGLISH, language, use_language
from tools import words
from tools.chapters import read
from tools.translation import edition
from tools.translation.anchors import headings
from tools.website.sphinxext import api
from tools.website.sphinxext.plain_sources import ONLY_WHEN_BUILT
from tools.words import gettext

FIRST, LAST = 100, 950  # among the handlers of an event, whose usual priority is 500
BEFORE_THE_THEME = 485  # among the scripts; just after gettext.js
LANGUAGE_IS_CHOSEN = LAST + 1


def choose_language(app: Sphinx, config: Config) -> None:
    use_language(config.language.partition("_")[0])
    config.html_title = gettext(config.html_title)
    config.author = gettext(config.author)
    config.html_context["licences_link"] = gettext(words.LICENCES)
    for document in config.external_site_map.values():
        for part in document.subtrees:
            part.caption = part.caption and gettext(part.caption)
    if language() != ENGLISH:
        app.add_css_file(f"{language()}.css", priority=LAST)
        app.add_js_file("theme-words.js", priority=BEFORE_THE_THEME, loading_method="defer")
        config.html_context["translation_note"] = gettext(words.TRANSLATED_BY)


def move_work_folder(app: Sphinx) -> None:
    """MyST-NB works beside the output's folder, which for a translation is inside the site."""
    if language() != ENGLISH:
        settings = vars(app.env)["mystnb_config"]
        settings.output_folder = str(app.doctreedir / "outputs")


def translate_source(app: Sphinx, docname: str, source: list[str]) -> None:
    if language() == ENGLISH:
        return
    path = Path(app.env.doc2path(docname))
    source[0] = edition.page(path) if path.suffix == ".md" else json.dumps(edition.notebook(path))
    if docname == api.PAGE:
        below_title = source[0].partition("\n")[2]
        source[0] = f"# {gettext(words.API)}\n\n{gettext(words.API_IN_ENGLISH)}\n{below_title}"


def translate_downloads(app: Sphinx, error: Exception | None) -> None:
    """Sphinx has copied the English files. The chapters' downloads are replaced later."""
    for docname in app.env.found_docs if language() != ENGLISH and not error else []:
        path = Path(app.env.doc2path(docname))
        copy = app.outdir / "_sources" / f"{docname}{path.suffix}"
        if path.suffix == ".md":
            copy.write_text(edition.page(path), "utf-8")
        else:
            nbformat.write(edition.notebook(path), copy)


def _is_heading(node: nodes.Node) -> bool:
    return isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)


class KeepAnchors(SphinxTransform):
    """So that links, bookmarks and the switch between the languages need only one address."""

    default_priority = 200  # before anything refers to a section

    def apply(self, **_: Any) -> None:
        if language() == ENGLISH:
            return
        slugs = self.env.metadata[self.env.docname]["myst_slugs"]
        sections = [title.parent for title in self.document.findall(_is_heading)]
        if self.env.docname == api.PAGE:
            sections = sections[:1]  # only its title is translated
        english_headings = self.english_headings().items()
        # The page of rubrics gets further sections as it is built.
        for section, (slug, english) in zip(sections, english_headings, strict=False):
            anchor = nodes.make_id(english)
            if not anchor or anchor in self.document.ids:  # a teacher's own heading, or a repeat
                anchor = section["ids"][-1]
            for name in section["names"]:
                self.document.nameids[name] = anchor
            self.document.ids[anchor] = self.document.ids.pop(section["ids"][-1])
            section["ids"][-1] = anchor  # on the API page, a module's id stands before it
            slugs[slug] = section.line, anchor, section[0].astext()

    def english_headings(self) -> dict[str, str]:
        path = Path(self.env.doc2path(self.env.docname))
        if path.suffix == ".md":
            return headings([ONLY_WHEN_BUILT.sub(r"\1", path.read_text("utf-8"))])
        return headings([cell.source for cell in read(path).cells if cell.cell_type == "markdown"])


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose_language, priority=LAST)  # after _toc.yml is read
    app.connect("builder-inited", move_work_folder, priority=LAST)
    app.connect("source-read", translate_source, priority=FIRST)
    app.connect("build-finished", translate_downloads, priority=FIRST)
    app.add_transform(KeepAnchors)
