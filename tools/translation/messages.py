"""The messages of the programs: whatever they pass to `gettext`, and the words of the exercises."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import yaml
from babel.messages.extract import extract_from_file

from glmlib.teach.exercises import comparison
from glmlib.teach.exercises import definition as coding
from glmlib.teach.exercises.pencil import definition as pencil
from tools import words
from tools.chapters import ROOT
from tools.translation.catalogues import LIBRARY, TOOLS
from tools.translation.moving_figures import stored_captions

IN_PAGE = ROOT / "tools" / "website" / "in_page"
METHODS = {".py": "python", ".js": "javascript"}
OPTIONS = {"parse_template_string": True, "jsx": False}


def marked(paths: Iterable[Path]) -> Iterator[str]:
    """The literal argument of each call of `gettext`."""
    for path in sorted(paths):
        found = extract_from_file(METHODS[path.suffix], path, {"gettext": None}, options=OPTIONS)
        yield from (str(message) for _, message, *_ in found)


def of_tools() -> Iterator[str]:
    for value in (value for name, value in vars(words).items() if name.isupper()):
        match value:
            case dict():
                yield from value.values()
            case tuple():
                yield from value
            case str():
                yield value
    config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    yield from (config["title"], config["author"])
    parts = yaml.safe_load((ROOT / "_toc.yml").read_bytes())["parts"]
    yield from (part["caption"] for part in parts)


def of_library() -> Iterator[str]:
    yield from marked(ROOT.glob("glmlib/teach/**/*.py"))
    yield from (comparison.RESULT, pencil.INSTRUCTION)
    for part in (each for label in coding.labels() for each in coding.load(label).parts):
        yield part.title
        names = list(part.returns)
        if part.measure:
            case = next(iter(part.cases(np.random.default_rng(0))))
            names += part.measure(part.function(**deepcopy(case)), case)
        yield from (name for name in names if " " in name)  # the others are names in the code
    for blank in (each for label in pencil.labels() for each in pencil.load(label).values()):
        yield from (blank.title, *blank.slips.values())
    yield from stored_captions()


def of_python_in_page() -> Iterator[str]:
    yield from marked(IN_PAGE.glob("**/*.py"))


def of_scripts() -> Iterator[str]:
    yield from marked([*ROOT.glob("book/_static/**/*.js"), *ROOT.glob("tools/website/**/*.js")])


SOURCES = {
    TOOLS: of_tools,
    LIBRARY: of_library,
    "in-page": of_python_in_page,
    "scripts": of_scripts,
}
