"""The directive ``progress``: each chapter with a link to each of its questions and exercises."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode
from sphinx_exercise.nodes import exercise_enumerable_node

from tools import words
from tools.website.sphinxext.numbering import chapter_number
from tools.words import gettext


class ProgressList(nodes.Element):
    """Stands for the list until every chapter has been read."""


class Progress(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return [ProgressList()]


def note_tasks(app: Sphinx, doctree: nodes.document) -> None:
    questions = [box for box in doctree.findall(nodes.admonition) if "quiz" in box["classes"]]
    exercises = doctree.findall(exercise_enumerable_node)
    app.env.metadata[app.env.docname]["tasks"] = {
        "question": [box["ids"][0] for box in questions],
        "exercise": [box["ids"][0] for box in exercises],
    }


def chapter_item(app: Sphinx, page: str, chapter: str) -> nodes.list_item:
    title = nodes.strong(text=f"{chapter_number(chapter)}. {app.env.titles[chapter].astext()}")
    item = nodes.list_item("", nodes.paragraph("", "", title))
    for kind, labels in app.env.metadata[chapter]["tasks"].items():
        name = nodes.inline(text=gettext(words.PROGRESS_KINDS[kind]), classes=["progress-kind"])
        line = nodes.paragraph("", "", name)
        for number, label in enumerate(labels, 1):
            link = make_refnode(app.builder, page, chapter, label, nodes.Text(str(number)))
            link["classes"].append(f"progress-{kind}")
            line += [nodes.Text(" "), link]
        if labels:
            item += line
    return item


def fill_list(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for placeholder in list(doctree.findall(ProgressList)):
        chapters = [name for name in sorted(app.env.found_docs) if chapter_number(name) is not None]
        chapters = [name for name in chapters if any(app.env.metadata[name]["tasks"].values())]
        items = nodes.bullet_list("", *(chapter_item(app, page, name) for name in chapters))
        placeholder.replace_self(nodes.container("", items, classes=["progress-list"]))


def setup(app: Sphinx) -> None:
    app.add_directive("progress", Progress)
    app.connect("doctree-read", note_tasks)
    app.connect("doctree-resolved", fill_list)
