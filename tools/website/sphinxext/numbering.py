"""Number each chapter as its file is numbered, since Sphinx cannot count from 0."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector


def chapter_number(docname: str) -> int | None:
    match = re.fullmatch(r"book/(\d\d)-.*", docname)
    return int(match[1]) if match else None


def number_chapters(app: Sphinx, env: BuildEnvironment) -> list[str]:
    for docname, toc in env.tocs.items():
        if (chapter := chapter_number(docname)) is None:
            continue
        env.toc_secnumbers[docname] = {"": (chapter,)}
        if not toc.next_node(nodes.list_item):
            continue  # Sphinx warns that the chapter has no title
        # An entry of the contents is a link, then a list of the entries below it.
        title, *below = toc.next_node(nodes.list_item).children
        sections = [entry for entries in below for entry in entries.children]
        numbered = [(title, [chapter])] + [(s, [chapter, k]) for k, s in enumerate(sections, 1)]
        env.titles[docname]["secnumber"] = [chapter]
        for entry, number in numbered:
            link = entry.next_node(nodes.reference)
            link["secnumber"] = number
            env.toc_secnumbers[docname][link["anchorname"]] = tuple(number)
        for link in toc.findall(nodes.reference):
            env.toc_secnumbers[docname].setdefault(link["anchorname"], ())
    # Equations, figures, theorems and exercises take their numbers from the chapter's.
    return TocTreeCollector().assign_figure_numbers(env)


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", number_chapters, priority=600)  # after Sphinx's own numbering
