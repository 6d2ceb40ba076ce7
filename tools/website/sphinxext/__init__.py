"""The book's own Sphinx extension: each module does one job."""

from pathlib import Path

from sphinx.application import Sphinx

TEMPLATES = Path(__file__).parent / "templates"
MODULES = [
    "numbering",
    "exercises",
    "equations",
    "equation_index",
    "formulas",
    "api",
    "publishing",
    "plain_sources",
    "typography",
    "search",
]


def setup(app: Sphinx) -> None:
    for module in MODULES:
        app.setup_extension(f"{__name__}.{module}")
    for script in "folds.js", "place.js", "landing.js":
        app.add_js_file(script)
    for script in "fitting.js", "labels.js", "welcome.js":
        app.add_js_file(script, loading_method="defer")
    app.connect("config-inited", lambda _, config: config.templates_path.append(str(TEMPLATES)))
