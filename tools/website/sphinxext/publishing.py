"""Show the links that need something outside the pages, only once that thing exists.

BOOK_REPOSITORY, such as ``https://github.com/owner/name``, is the one place where the repository's
address is set. It turns on the Binder buttons and the link to the source.
"""

import os
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from glmlib.teach.language import ENGLISH, language
from tools import words
from tools.chapters import PDF, SLIDES
from tools.website.sphinxext.translating import LANGUAGE_IS_CHOSEN
from tools.words import gettext


def link_repository(app: Sphinx, config: Config) -> None:
    if url := os.environ.get("BOOK_REPOSITORY"):
        binder = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
        config.html_theme_options.update(
            repository_url=url, use_repository_button=True, launch_buttons=binder
        )
        if language() != ENGLISH:  # Binder's postBuild writes the notebooks to this folder
            config.html_theme_options["path_to_docs"] = language()


def link_pdf(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    # The theme's own ".pdf" prints one page, with its code cut and its solutions open.
    for group in context.get("header_buttons", []):
        if "buttons" in group:
            buttons = group["buttons"]
            buttons[:] = [b for b in buttons if b.get("label") != "download-pdf-button"]
    if app.config.pdf_follows:
        url = context["pathto"](PDF.name, 1)
        tooltip = gettext(words.DOWNLOAD_BOOK)
        button = {"type": "link", "url": url, "text": "PDF", "tooltip": tooltip, "label": "pdf"}
        context["header_buttons"].insert(0, button)


def link_slides(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    deck = f"{SLIDES.name}/{page.removeprefix('book/')}.html"
    if (app.outdir / deck).exists():
        url = context["pathto"](deck, 1)
        button = {"type": "link", "url": url, "text": gettext(words.SLIDES), "label": "slides"}
        context["header_buttons"].insert(0, button | {"tooltip": gettext(words.OPEN_SLIDES)})


def setup(app: Sphinx) -> None:
    app.add_config_value("pdf_follows", False, "html")  # it is printed from these very pages
    app.connect("config-inited", link_repository, priority=LANGUAGE_IS_CHOSEN)
    app.connect("html-page-context", link_pdf, priority=600)  # after the theme's own buttons
    app.connect("html-page-context", link_slides, priority=600)
