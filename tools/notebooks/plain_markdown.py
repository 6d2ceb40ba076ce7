"""MyST as plain Markdown, for Colab, VS Code and any Jupyter without jupyterlab-myst.

Boxes, displays, roles and links to the book's pages are replaced. All else stays as it was typed.
"""

import os
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from nbformat import NotebookNode

from tools import words
from tools.chapters import ChapterError
from tools.notebooks import myst
from tools.words import gettext

REFERENCE_ROLES = ("eq", "ref", "prf:ref")
OWN_WORDS = re.compile(r"(.+?)\s*<[^<>]+>", re.DOTALL)  # as in {ref}`these words <label>`
RULE = "***"  # not ---, which jupyterlab-myst takes for front matter at the top of a cell
BOOK_PAGE = re.compile(r"(?P<page>[\w-]+\.(?:md|ipynb))(?:#.*)?")


def repository() -> str:
    return os.environ.get("BOOK_REPOSITORY", "")


def numbers(chapter: NotebookNode, number: int) -> dict[str, str]:
    """What the book calls each labelled equation, theorem and exercise."""
    names = {}
    counts: Counter[str] = Counter()
    texts = [cell.source for cell in chapter.cells if cell.cell_type == "markdown"]
    for block in (block for text in texts for block in myst.nested_blocks(text)):
        if isinstance(block, myst.Display) and block.label:
            counts["equation"] += 1
            names[block.label] = f"({number}.{counts['equation']})"
        elif isinstance(block, myst.Box) and (block.label or block.kind.startswith("prf:")):
            counts[block.kind] += 1  # the book numbers a theorem that has no label, too
            if block.label:
                names[block.label] = f"{_kind_name(block)} {number}.{counts[block.kind]}"
    return names


def _kind_name(box: myst.Box) -> str:
    return gettext(words.BOXES.get(box.kind, box.kind.removeprefix("prf:").title()))


@dataclass
class Converter:
    names: dict[str, str]  # from `numbers`
    beside: Collection[str] = ()  # the files that will be in the notebook's folder

    def convert(self, text: str) -> str:
        lines = text.split("\n")
        for block in reversed(myst.blocks(text)):  # from the end, so that places stay true
            typed = lines[block.lines]
            match block:
                case myst.Box():
                    lines[block.lines] = _indented(self._box(block), typed[0], block.marker)
                case myst.Display(label=label) if label:
                    lines[block.lines] = _indented(self._display(block), typed[0], block.marker)
                case _ if not block.marker:
                    lines[block.lines] = [self._prose("\n".join(typed))]
        return "\n".join(lines)

    def _box(self, box: myst.Box) -> str:
        """No block quotes: Jupyter would read their > signs as part of an equation."""
        title = self._title(box)
        body = self.convert(box.body)
        if box.kind == "solution" or "dropdown" in box.classes:
            return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"
        if box.kind == "prf:proof":
            gap = (
                "\n\n" if body.startswith((RULE, "<details>")) else " "
            )  # a box needs its own line
            return f"{gettext(words.PROOF)}{gap}{body}\n\n∎"
        if box.kind == "exercise":
            return f"### {title}\n\n{body}"
        return f"{RULE}\n\n**{title}**\n\n{body}\n\n{RULE}"

    def _title(self, box: myst.Box) -> str:
        if box.kind == "solution":
            return gettext(words.SOLUTION_TO).format(exercise=self._name(box.title))
        title = self._prose(box.title)
        if not box.label:
            return title or _kind_name(box)
        name = self._name(box.label)
        return gettext(words.BOX_TITLE).format(name=name, title=title) if title else name

    def _display(self, display: myst.Display) -> str:
        """The label stays in a comment, where `check.printed` finds it."""
        number = self._name(display.label).strip("()")
        return f"$$\n{display.latex}\n\\tag{{{number}}} % ({display.label})\n$$"

    def _prose(self, text: str) -> str:
        for place, token in reversed(myst.spans(text, "myst_role")):
            text = _replaced(text, place, self._role(token.meta["name"], token.content))
        for place, token in reversed(myst.spans(text, "link_open")):
            text = _replaced(text, place, self._link(text[place], str(token.attrs["href"])))
        return text

    def _role(self, role: str, content: str) -> str:
        if role == "math":
            return f"${content}$"
        if role not in REFERENCE_ROLES:
            return content
        own_words = OWN_WORDS.fullmatch(content)
        return own_words[1] if own_words else self._name(content)

    def _link(self, typed: str, address: str) -> str:
        """A link to a page that is not in the folder leads to the repository, or is dropped."""
        target = BOOK_PAGE.fullmatch(address)
        if not target or target["page"] in self.beside:
            return typed
        shown = typed[1 : typed.rindex("](")]
        return f"[{shown}]({repository()}/blob/main/book/{address})" if repository() else shown

    def _name(self, label: str) -> str:
        if label not in self.names:
            raise ChapterError(f"Nothing in this chapter has the label {label}. Link to its page.")
        return self.names[label]


def _replaced(text: str, place: slice, replacement: str) -> str:
    return text[: place.start] + replacement + text[place.stop :]


def _indented(text: str, first_typed_line: str, marker: str) -> list[str]:
    """The text's lines, kept inside the list item or quotation in which the marker stood."""
    opening = first_typed_line[: first_typed_line.index(marker)]
    margin = re.sub(r"[^>\s]", " ", opening)  # a bullet is not repeated
    first, *rest = text.split("\n")
    return [opening + first, *(margin + line for line in rest)]
