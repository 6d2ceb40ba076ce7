"""Link each page to itself in the other language."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from glmlib.teach.language import ENGLISH, language
from tools.translation.catalogues import CHINESE
from tools.translation.edition import TAGS

# Each is written for a reader of that language, so neither is translated.
NAMES = {ENGLISH: "English", CHINESE: "中文"}


def add_switch(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if not app.config.has_other_edition:
        return
    other, folder = (CHINESE, CHINESE) if language() == ENGLISH else (ENGLISH, "..")
    url = context["pathto"](f"{folder}/{page}.html", 1)
    context["other_edition"] = {"url": url, "name": NAMES[other], "tag": TAGS[other]}
    app.add_js_file("language-switch.js", loading_method="defer")


def place_switch(app: Sphinx, config: Config) -> None:
    config.html_theme_options["article_header_end"] = ["language-switch", "article-header-buttons"]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", place_switch)
    app.add_config_value("has_other_edition", False, "html")  # `jupyter-book build` makes only one
    app.connect("html-page-context", add_switch)
