"""Apply a function to each passage of a notebook, a page or a deck, and leave all else as it is.

The same walk lists the passages, and writes the translation.
"""

import ast
import re
from collections.abc import Callable
from functools import partial

from nbformat import NotebookNode

from glmlib.teach.latex.source import ENGLISH_NAME
from tools.notebooks import myst
from tools.notebooks.cells import CAPTION, QUIZ, stub_label, tags
from tools.notebooks.quiz import TITLE as QUIZ_TITLE
from tools.translation.catalogues import Passage
from tools.translation.passages import rewritten

type Render = Callable[[Passage], str]

EQUATION_NAME = re.compile(r"(?<=\$\$\n)( *% )(.+)")
BOX_END = "\n:::"
GLOSSARY_NAMES = re.compile(r"^\|[^|]+\|[^|]+(?=\|)", re.MULTILINE)
CITATION = re.compile(r"\*\*[^*]+ \(\d{4}[a-z]?\)\.\*\*")
FIGURE_WORDS = ("figure", "caption"), ("image", "alt")


def rewrite_notebook(notebook: NotebookNode, render: Render) -> None:
    """Copies of captions and the titles of a quiz are left, for `regenerate` to write."""
    above = notebook.cells[0]
    for cell in notebook.cells:
        own = partial(_in_cell, render, cell.id)
        if cell.cell_type == "markdown" and CAPTION not in tags(cell):
            text = QUIZ_TITLE.sub(r"\1", cell.source) if QUIZ in tags(cell) else cell.source
            cell.source = _rewrite_names(rewritten(text, own), own)
        elif stub_label(cell):
            _describe_functions(above, cell.source, own)
        for group, key in FIGURE_WORDS:
            if key in (options := cell.metadata.get("mystnb", {}).get(group, {})):
                options[key] = own(options[key])
        above = cell


def _in_cell(render: Render, cell_id: str, english: str) -> str:
    return render(Passage(english, cell_id))


def _rewrite_names(text: str, render: Callable[[str], str]) -> str:
    """The English name stays too, so that a check prints the same line in every edition."""

    def rewrite(comment: re.Match[str]) -> str:
        opening, english = comment.groups()
        if (new := render(english)) == english:
            return comment[0]
        return f"{opening}{new}\n{opening}{ENGLISH_NAME} {english}"

    return EQUATION_NAME.sub(rewrite, text)


def _describe_functions(statement: NotebookNode, stub: str, render: Callable[[str], str]) -> None:
    """A stub keeps its English docstrings, so the statement ends with their translations."""
    items = ""
    for function in ast.parse(stub).body:
        if isinstance(function, ast.FunctionDef):
            english = " ".join((ast.get_docstring(function) or "").split())
            if (new := render(english)) != english:
                items += f"\n- `{function.name}({ast.unparse(function.args)})`：{new}"
    if items:
        statement.source = f"{statement.source.rstrip().removesuffix(BOX_END)}\n{items}{BOX_END}"


def rewrite_page(name: str, text: str, render: Render) -> str:
    kept = _kept(name, text)
    return rewritten(text, lambda english: english if english in kept else render(Passage(english)))


def _kept(name: str, text: str) -> set[str]:
    """What every edition shows as it is: the glossary's names, and the details of publications."""
    if name == "book/glossary":
        rows = GLOSSARY_NAMES.findall(text)[1:]
        return {cell.strip() for row in rows for cell in row.split("|")}
    if name == "book/references":
        works = text.partition("\n## Data")[0]
        passages = (" ".join(token.content.split()) for token in myst.PARSER.parse(works))
        return set(filter(CITATION.match, passages))
    return set()
