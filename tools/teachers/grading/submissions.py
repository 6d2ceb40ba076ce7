"""Which files are whose, in a folder as a learning platform delivers it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from glmlib.teach.exercises.homework import short_code

MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*")
CANVAS = re.compile(r"(?P<name>.+?)_(?:LATE_|late_)?(?P<number>\d+)_\d+_.+")
EXTENSION = re.compile(r"\.ipynb.*|\.\w+$", re.IGNORECASE)
LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}  # and all that starts with a full stop
LONGEST_ID = 40  # characters
SAFE_ID = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{LONGEST_ID}}}(?<!\.)")


@dataclass
class Submission:
    name: str
    number: str  # the platform's, which tells apart students who share a name
    files: list[Path] = field(default_factory=list)

    @property
    def id(self) -> str:
        """For nbgrader and for file names. A safe name is kept, as plain nbgrader keeps it."""
        if not self.number and SAFE_ID.fullmatch(self.name):
            return self.name
        letters = "-".join(re.findall("[A-Za-z0-9]+", f"{self.name} {self.number}"))
        return f"{letters[:LONGEST_ID]}-{short_code(self.name, self.number)}".lstrip("-")


def submissions(folder: Path) -> list[Submission]:
    found: dict[tuple[str, str], Submission] = {}
    for entry in sorted(folder.iterdir()):
        if not _is_litter(entry.name):
            owner = _owner(entry)
            found.setdefault(owner, Submission(*owner)).files.extend(_files(entry))
    return list(found.values())


def _owner(entry: Path) -> tuple[str, str]:
    if found := MOODLE.fullmatch(entry.name):
        return found["name"], found["number"]
    if entry.is_dir():
        return entry.name, ""
    if found := CANVAS.fullmatch(entry.name):
        return found["name"], found["number"]
    return EXTENSION.sub("", entry.name), ""


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in LITTER


def _files(entry: Path) -> Iterator[Path]:
    if not entry.is_dir():
        yield entry
    for folder, subfolders, names in entry.walk():
        subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
        yield from (folder / name for name in sorted(names) if not _is_litter(name))
