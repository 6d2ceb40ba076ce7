"""Finding a labelled equation in the saved notebook."""

import re
from pathlib import Path
from typing import NamedTuple

from glmlib.teach.failure import CheckFailed
from glmlib.teach.latex.notebook import NoNotebook, candidates, sources

DISPLAY = re.compile(r"\$\$((?:(?!\$\$).)*)\$\$(?:[ \t]*\(([\w-]+)\))?", re.DOTALL)
# How a copy in plain Markdown ends an equation: with its number, and its label in a comment.
PLAIN_ENDING = re.compile(r"\\tag\{[^{}]*\} % \(([\w-]+)\)\s*\$\$")
NOT_RUN = "not run:"
QUOTED = "quoted:"
# A translated display gives its English name, and its words, as in: % words: {若 } = {if }
ENGLISH_NAME = "in English:"
WORDS = "words:"
WORD_PAIR = re.compile(r"(\{[^{}]*\}) = (\{[^{}]*\})")


class Equation(NamedTuple):
    """A display's LaTeX. Its first comment names it, and another may say why it is not run."""

    latex: str

    @property
    def comments(self) -> list[str]:
        return [text.strip() for text in re.findall(r"^\s*%(.*)", self.latex, re.MULTILINE)]

    @property
    def name(self) -> str:
        notes = NOT_RUN, QUOTED, WORDS, ENGLISH_NAME
        return next((text for text in self.comments if not text.startswith(notes)), "")

    def in_english(self) -> Equation:
        """With the words that the grammar and the check's symbols have, and its English name."""
        latex = self.latex
        if name := self._after(ENGLISH_NAME):
            latex = f"% {name}\n{latex}"
        for printed, english in WORD_PAIR.findall(self._after(WORDS)):
            latex = latex.replace(rf"\text{printed}", rf"\text{english}")
        return Equation(latex)

    @property
    def excuse(self) -> str:
        return self._after(NOT_RUN)

    @property
    def quoted_from(self) -> str:
        """The source of a theorem that the book states and does not derive."""
        return self._after(QUOTED)

    def _after(self, opening: str) -> str:
        found = (text for text in self.comments if text.startswith(opening))
        return next(found, "").removeprefix(opening).strip()


def find(label: str) -> Equation:
    """The equation, as the running notebook was last saved."""
    if not (paths := candidates()):
        raise NoNotebook(
            f"no notebook in {Path.cwd()} has this cell. Save the notebook, and run it there"
        )
    found = {path.name: _labelled(path, label) for path in paths}
    equations = {equation for each in found.values() for equation in each}
    names = ", ".join(name for name, each in found.items() if each or not equations)
    if not equations:
        raise CheckFailed(
            f"No equation is labelled {label} in {names}. A check reads the saved file, so save "
            "the notebook."
        )
    if any(len(set(each)) > 1 for each in found.values()):
        raise CheckFailed(f"Different equations are labelled {label} in {names}.")
    if len(equations) > 1:
        raise NoNotebook(f"this notebook may be any of {names}, which differ. Move the others")
    return equations.pop()


def _labelled(path: Path, label: str) -> list[Equation]:
    texts = (PLAIN_ENDING.sub(r"$$ (\1)", text) for text in sources(path, "markdown"))
    displays = (display for text in texts if label in text for display in DISPLAY.findall(text))
    return [Equation(latex.strip()).in_english() for latex, name in displays if name == label]
