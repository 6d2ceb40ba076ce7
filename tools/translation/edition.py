"""A chapter, a page, a deck or a rubric in the current language.

A passage whose English has changed since it was translated stays in English.
"""

import re
import tomllib
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from glmlib.teach.language import ENGLISH, LANGUAGES, language, use_language
from tools.chapters import HTML, WELCOME, read
from tools.notebooks.cells import is_for_student
from tools.notebooks.stubs_and_captions import regenerate
from tools.translation import displays
from tools.translation.catalogues import Passage, in_current_language, name_of, path_of
from tools.translation.moving_figures import translate_stored
from tools.translation.pages import rewrite_notebook, rewrite_page

TAGS = {ENGLISH: "en", "zh": "zh-CN"}  # as HTML names the languages
# An item that is only a formula or code is no passage, but it ends as its neighbours do.
WORDLESS_ITEM = re.compile(r"^( *(?:\d+\.|-) (?:\$[^$\n]+\$|`[^`\n]+`))\.(?=( ✓)?$)", re.MULTILINE)


def add_language_option(parser: ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, default=ENGLISH, help="zh is Chinese")


def site_folder(site: Path = HTML) -> Path:
    """English is at the top of the site, and another language is in a folder of its own."""
    return site if language() == ENGLISH else site / language()


def language_code() -> str:
    """The lines with which a notebook asks for its verdicts in the current language."""
    name = use_language.__name__
    lines = f'from {use_language.__module__} import {name}\n\n{name}("{language()}")\n\n'
    return "" if language() == ENGLISH else lines


def notebook(path: Path) -> NotebookNode:
    chapter = read(path)
    if language() == ENGLISH or not path_of(name_of(path)).exists():  # a teacher's own has none
        return chapter
    rewrite_notebook(chapter, partial(in_current_language, name_of(path)))
    if path.name != WELCOME.name:
        regenerate(chapter)
    code = [cell for cell in chapter.cells if cell.cell_type == "code"]
    for cell in code[:1]:
        cell.source = language_code() + cell.source
    for cell in code:
        _translate_outputs(cell)
    for cell in chapter.cells:
        if cell.cell_type == "markdown":
            cell.source = _full_stops(displays.rewrite_displays(cell.source, _word_of_display))
    return chapter


def _translate_outputs(cell: NotebookNode) -> None:
    if is_for_student(cell):  # its stored verdict only says "not attempted", in English
        cell.outputs, cell.execution_count = [], None
    for data in (output.get("data", {}) for output in cell.outputs):
        if "glmlib-live" in data.get("text/html", ""):
            data["text/html"] = translate_stored(data["text/html"])


def _full_stops(text: str) -> str:
    return WORDLESS_ITEM.sub(r"\1。", text)


def _word_of_display(english: str) -> str:
    return in_current_language(displays.CATALOGUE, Passage(english))


def page(path: Path) -> str:
    """The Markdown of a page or of a deck."""
    text, name = path.read_text("utf-8-sig"), name_of(path)
    if language() == ENGLISH:
        return text
    return _full_stops(rewrite_page(name, text, partial(in_current_language, name)))


def rubrics(path: Path) -> dict[str, list[str]]:
    return {
        label: [in_current_language(name_of(path), Passage(each, label)) for each in criteria]
        for label, criteria in tomllib.loads(path.read_text("utf-8")).items()
    }
