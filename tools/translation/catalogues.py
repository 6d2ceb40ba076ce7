"""The PO files that hold the translations, each entry beside the English that it renders."""

from collections.abc import Iterable
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from glmlib.teach.language import ENGLISH, LOCALE, language
from tools.chapters import ROOT

CHINESE = "zh"
FOLDER = ROOT / "translations" / CHINESE
LIBRARY = "glmlib"  # the one catalogue that is installed with the package
TOOLS = "tools"
WAS = "The English was: "  # a comment on a fuzzy entry, since Babel cannot read gettext's `#|`
LEAST_LIKENESS = 0.5  # of a passage to the old one that it is taken to replace
# Babel's own header has today's date, which would change the files at each update.
UNDATED = datetime.fromtimestamp(0, UTC)
HEADER = """# Translated by a language model. See docs/translating.md.
msgid ""
msgstr ""
"Language: zh_CN\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"

"""


class Passage(NamedTuple):
    english: str
    context: str | None = None  # in a notebook, the cell's id


class Stale(NamedTuple):
    """A passage that has no translation, with the entry that it replaces, if any."""

    passage: Passage
    old_english: str = ""
    old_chinese: str = ""


def name_of(source: Path) -> str:
    """The name of a file's catalogue, such as ``book/01-perceptron`` or ``rubrics/01``."""
    return f"{source.parent.name}/{source.stem}"


def path_of(name: str) -> Path:
    if name == LIBRARY:
        return LOCALE / CHINESE / "LC_MESSAGES" / f"{name}.po"
    return FOLDER / f"{name}.po"


def entries(name: str) -> dict[Passage, Message]:
    if not path_of(name).exists():
        return {}
    with path_of(name).open("rb") as file:
        catalogue = read_po(file, ignore_obsolete=True, abort_invalid=True)
    return {Passage(str(entry.id), entry.context): entry for entry in catalogue if entry.id}


def finished(name: str) -> dict[Passage, str]:
    found = entries(name).items()
    return {passage: str(e.string) for passage, e in found if e.string and not e.fuzzy}


loaded = cache(finished)


def in_current_language(name: str, passage: Passage) -> str:
    """The translation of exactly this English, or else the English."""
    return passage.english if language() == ENGLISH else loaded(name).get(passage, passage.english)


def stale(name: str, passages: list[Passage]) -> list[Stale]:
    stored, done = entries(name), finished(name)
    unused = {p.english: stored[p] for p in stored.keys() - set(passages)}
    found = []
    for passage in (each for each in passages if each not in done):
        likely = get_close_matches(passage.english, unused, n=1, cutoff=LEAST_LIKENESS)
        old = stored.get(passage) or (unused[likely[0]] if likely else None)
        if old and old.string:
            old_english = " ".join(old.auto_comments).removeprefix(WAS) if old.fuzzy else ""
            found.append(Stale(passage, old_english or str(old.id), str(old.string)))
        else:
            found.append(Stale(passage))
    return found


def update(name: str, passages: list[Passage]) -> None:
    """Give each passage an entry. An old translation is kept, and marked as fuzzy."""
    stored = entries(name)
    for passage, old_english, old_chinese in stale(name, passages):
        entry = stored[passage] = Message(passage.english, old_chinese, context=passage.context)
        if old_chinese:
            entry.flags.add("fuzzy")
            entry.auto_comments = [WAS + old_english]
    write(name, [stored[passage] for passage in passages])


def write(name: str, messages: Iterable[Message]) -> None:
    catalogue = Catalog()
    for message in messages:
        message.flags &= {"fuzzy"}  # Babel takes LaTeX's braces for format fields
        if not message.fuzzy:
            message.auto_comments = []
        catalogue[message.id] = message
    text = BytesIO()
    # An entry on one line is one line of a diff.
    write_po(text, catalogue, width=0, omit_header=True)
    path_of(name).parent.mkdir(parents=True, exist_ok=True)
    path_of(name).write_bytes(HEADER.encode() + text.getvalue().strip() + b"\n")
    if name == LIBRARY:
        path_of(name).with_suffix(".mo").write_bytes(compiled(name))


def compiled(name: str) -> bytes:
    """The catalogue in the form that Python's own gettext reads."""
    catalogue = Catalog(fuzzy=False, creation_date=UNDATED)
    for passage, chinese in finished(name).items():
        catalogue.add(passage.english, chinese, context=passage.context)
    file = BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()
