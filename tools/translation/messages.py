"""The messages of the programs: whatever they pass to `gettext`, and the words of the exercises."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml
from babel.messages.extract import extract_from_file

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
    yield yaml.safe_load((ROOT / "_config.yml").read_bytes())["title"]
    parts = yaml.safe_load((ROOT / "_toc.yml").read_bytes())["parts"]
    yield from (part["caption"] for part in parts)


def of_library() -> Iterator[str]:
    yield from marked(ROOT.glob("glmlib/teach/**/*.py"))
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
