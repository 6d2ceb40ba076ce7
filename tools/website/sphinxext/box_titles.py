"""Word the boxes of sphinx-proof and sphinx-exercise, whose own translations are incomplete."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx_exercise.nodes import solution_node
from sphinx_proof.nodes import proof_node

from tools import words
from tools.website.sphinxext.translating import LANGUAGE_IS_CHOSEN
from tools.words import gettext


def set_formats(app: Sphinx, config: Config) -> None:
    config.numfig_format["exercise"] = gettext(words.BOXES["exercise"]) + " %s"
    config.proof_title_format = gettext(words.THEOREM_TITLE).format(title="%t")


def word_boxes(app: Sphinx, doctree: nodes.document) -> None:
    for solution in doctree.findall(solution_node):
        solution["title"] = gettext(words.SOLUTION)
    for proof in doctree.findall(proof_node):
        opening = proof.next_node(nodes.Text)
        worded = opening.replace(words.PROOF_OPENING, gettext(words.PROOF_OPENING), 1)
        opening.parent.replace(opening, nodes.Text(worded))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", set_formats, priority=LANGUAGE_IS_CHOSEN)
    app.connect("doctree-read", word_boxes)
