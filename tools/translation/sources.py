"""What each catalogue must hold: the passages of one page, or the messages of some programs."""

import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tools.chapters import CHAPTERS, DECK_SOURCES, ROOT, RUBRICS, read
from tools.translation import displays, messages
from tools.translation.catalogues import Passage, name_of
from tools.translation.pages import rewrite_notebook, rewrite_page

API = ROOT / "book" / "api.md"  # it is made of docstrings, and stays in English


def pages() -> list[Path]:
    book = [*ROOT.glob("book/*.ipynb"), *ROOT.glob("book/*.md")]
    paths = [*book, *DECK_SOURCES.glob("*.md"), *RUBRICS.glob("*.toml")]
    return sorted(path for path in paths if path != API)


def sources() -> dict[str, Callable[[], list[Passage]]]:
    """For each catalogue, a function that lists its passages as the English now stands."""
    found = {name_of(path): partial(_of_page, path) for path in pages()}
    found[displays.CATALOGUE] = partial(_of_messages, _words_in_displays)
    return found | {name: partial(_of_messages, each) for name, each in messages.SOURCES.items()}


def _of_messages(listed: Callable[[], Iterator[str]]) -> list[Passage]:
    return [Passage(message) for message in dict.fromkeys(listed())]


def _of_page(path: Path) -> list[Passage]:
    found = []

    def note(passage: Passage) -> str:
        found.append(passage)
        return passage.english

    if path.suffix == ".ipynb":
        rewrite_notebook(read(path), note)
    elif path.suffix == ".md":
        rewrite_page(name_of(path), path.read_text("utf-8-sig"), note)
    else:
        rubrics = tomllib.loads(path.read_text("utf-8")).items()
        found += [
            Passage(criterion, label) for label, criteria in rubrics for criterion in criteria
        ]
    return list(dict.fromkeys(found))


def _words_in_displays() -> Iterator[str]:
    cells = (cell for path in CHAPTERS for cell in read(path).cells)
    for cell in (each for each in cells if each.cell_type == "markdown"):
        for latex, _ in displays.DISPLAY.findall(cell.source):
            yield from displays.TEXT.findall(latex)


def may_add(path: Path) -> set[str]:
    """The cells whose passages may say more: a figure's, which explain its labels, and a stub's."""
    cells = read(path).cells if path.suffix == ".ipynb" else []
    return {cell.id for cell in cells if cell.cell_type == "code"}
