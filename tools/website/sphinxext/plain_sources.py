"""Keep the sources readable where MyST or Sphinx is missing."""

import re

import nbformat
from sphinx.application import Sphinx
from sphinx.util import logging

from tools.chapters import ChapterError
from tools.notebooks.plain_copy import plain_copy
from tools.website.sphinxext.numbering import chapter_number

logger = logging.getLogger(__name__)
# JupyterLab would show a red box for each directive that only Sphinx knows.
ONLY_WHEN_BUILT = re.compile(r"^<!-- when built\n(.*?)\n-->$", re.MULTILINE | re.DOTALL)


def reveal_directives(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = ONLY_WHEN_BUILT.sub(r"\1", source[0])


def replace_downloads(app: Sphinx, error: Exception | None) -> None:
    """The download button gives a copy in plain Markdown."""
    for docname in app.env.found_docs:
        name = f"{docname}.ipynb"
        if error or chapter_number(docname) is None or not (app.srcdir / name).exists():
            continue
        try:
            nbformat.write(plain_copy(app.srcdir / name), app.outdir / "_sources" / name)
        except ChapterError as fault:
            logger.warning(str(fault), location=docname)


def setup(app: Sphinx) -> None:
    app.connect("source-read", reveal_directives)
    app.connect("build-finished", replace_downloads)
