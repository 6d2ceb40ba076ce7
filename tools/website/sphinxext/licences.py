"""Publish the licences of other people's software that the site serves."""

from importlib.metadata import distribution
from pathlib import Path

from sphinx.application import Sphinx

from tools.website.maths import bundle

PAGEFIND = Path(__file__).with_name("pagefind-licence.txt")  # its packages do not hold the text
# These put scripts or styles in _static, and keep their licences in their metadata.
PACKAGES = [
    "sphinx",
    "pydata-sphinx-theme",
    "sphinx-book-theme",
    "sphinx-copybutton",
    "sphinx-exercise",
    "sphinx-proof",
    "myst-nb",
]
NAME = "licences.txt"


def package_licence(name: str) -> str:
    files = distribution(name).files or []
    own = (f for f in files if f.parts[0].endswith(".dist-info") and f.name.startswith("LICENSE"))
    return next(own).read_text("utf-8")


def write_licences(app: Sphinx) -> None:
    texts = {"KaTeX": bundle.licence(), "KaTeX's fonts": bundle.font_licence()}
    texts["Pagefind"] = PAGEFIND.read_text("utf-8")
    texts |= {name: package_licence(name) for name in PACKAGES}
    parts = (f"{name}\n{'=' * len(name)}\n\n{text.strip()}\n" for name, text in texts.items())
    (app.outdir / NAME).write_text("\n\n".join(parts), "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_licences)
