"""KaTeX's script, styles, fonts and licence, read from the copy inside jupyterlab-myst.

KaTeX has no Python package of its own, and this copy is the one that shows the notebooks.
Its files are named by their hashes, so each is known here by what it holds.
"""

import json
import re
import sysconfig
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont

FOLDER = Path(sysconfig.get_path("data"), "share/jupyter/labextensions/jupyterlab-myst/static")
POSTSCRIPT_NAME, FONT_LICENCE = 6, 13  # their numbers in a font's table of names
STYLES = re.compile(r'\.katex \{\\n.*?content: "(?P<version>[\d.]+)";(?:\\.|[^`\\])*')
# A chunk hands webpack its modules. KaTeX is alone in its chunk, and imports nothing.
UNPACK = """
const exported = {};
const [[, modules]] = self.webpackChunkjupyterlab_myst;
const exportAll = (_, getters) => Object.assign(exported, getters);
Object.values(modules)[0]({}, {}, { r() {}, d: exportAll });
return exported.default();
"""


def _chunks() -> list[str]:
    return [path.read_text("utf-8") for path in FOLDER.glob("*.js")]


@cache
def _styles() -> re.Match[str]:
    [found] = filter(None, map(STYLES.search, _chunks()))
    return found


def version() -> str:
    return _styles()["version"]


def styles() -> str:
    """The style sheet, without its fonts."""
    return re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), _styles()[0])


def script() -> str:
    """A JavaScript expression for KaTeX. The bundle also has older ones, which lack styles."""
    [chunk] = [c for c in _chunks() if "KaTeX parse error" in c and f'"{version()}"' in c]
    return f"((self) => {{\n{chunk}\n{UNPACK}}})({{}})"


@cache
def fonts() -> dict[str, Path]:
    """Each font's file, by a name such as ``Main-Regular``."""
    paths = sorted(FOLDER.glob("*.woff"))
    names = (TTFont(path)["name"].getDebugName(POSTSCRIPT_NAME) for path in paths)
    return {name.removeprefix("KaTeX_"): path for name, path in zip(names, paths, strict=True)}


def licence() -> str:
    packages = json.loads((FOLDER / "third-party-licenses.json").read_bytes())["packages"]
    return next(package["extractedText"] for package in packages if package["name"] == "katex")


def font_licence() -> str:
    """The notice in the main font. Each of the others carries the same under its own name."""
    return TTFont(fonts()["Main-Regular"])["name"].getDebugName(FONT_LICENCE)
