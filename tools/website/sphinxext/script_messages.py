"""Give the pages' scripts the edition's language, and their messages in it."""

import json

from sphinx.application import Sphinx

from glmlib.teach.language import ENGLISH, language
from tools.translation import catalogues

CATALOGUE = "scripts"
TABLE = "edition.js"  # a classic script, since a page that is opened from disk can fetch nothing
FIRST = 480  # before any script of ours


def write_table(app: Sphinx) -> None:
    translated = {} if language() == ENGLISH else catalogues.finished(CATALOGUE)
    messages = {passage.english: text for passage, text in translated.items()}
    edition = json.dumps({"language": language(), "messages": messages}, ensure_ascii=False)
    path = app.outdir / "_static" / TABLE
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"const edition = {edition};\n", "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_table)
    for script in TABLE, "gettext.js":
        app.add_js_file(script, priority=FIRST)
