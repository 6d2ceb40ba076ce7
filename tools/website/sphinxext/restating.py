"""The directive ``restate``: a chapter's equation on another page, under its own number."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from tools.website.sphinxext.equations import number_link
from tools.website.sphinxext.left_out import page_with_label

logger = logging.getLogger(__name__)
# The chapter's sentence may go on after its equation. A restated one ends a sentence.
LAST_COMMA = re.compile(r",(?=\s*(\\end\{aligned\}\s*)?\Z)")


class Restatement(nodes.Element):
    """Stands for the equation until every chapter has been read and numbered."""


class Restate(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        placeholder = Restatement(label=self.arguments[0])
        self.set_source_info(placeholder)
        return [placeholder]


def fill_restatements(app: Sphinx, doctree: nodes.document, page: str) -> None:
    equations = {
        entry.label: (chapter, entry)
        for chapter, metadata in app.env.metadata.items()
        for entry in metadata.get("equations", [])
    }
    for placeholder in list(doctree.findall(Restatement)):
        label = placeholder["label"]
        if label in equations:
            chapter, entry = equations[label]
            latex, number = entry.latex, number_link(app, page, chapter, label)
        elif (left_out := page_with_label(app.env, label)) and label in left_out.equations:
            # The sheet's sentences need the formula, so only the link goes.
            latex, number = left_out.equations[label], nodes.inline(text=left_out.names[label])
        else:
            logger.warning(f"no chapter has the equation {label}", location=placeholder)
            placeholder.replace_self([])
            continue
        maths = nodes.math_block(text=LAST_COMMA.sub(".", latex), nowrap=False, number=None)
        maths["classes"].append("restated")
        maths["original"] = number
        placeholder.replace_self(maths)


def setup(app: Sphinx) -> None:
    app.add_directive("restate", Restate)
    app.connect("doctree-resolved", fill_restatements)
