"""The book's own Sphinx extension: each module does one job."""

from pathlib import Path

from sphinx.application import Sphinx

TEMPLATES = Path(__file__).parent / "templates"
LAST = 900  # among the scripts, whose usual priority is 500
MODULES = [
    "translating",
    "language_switch",
    "numbering",
    "exercises",
    "box_titles",
    "progress",
    "rubrics",
    "page_scripts",
    "script_messages",
    "equations",
    "equation_index",
    "formulas",
    "restating",
    "left_out",
    "opening",
    "api",
    "publishing",
    "plain_sources",
    "typography",
    "dropdowns",
    "image_sizes",
    "licences",
    "search",
]


def setup(app: Sphinx) -> None:
    for module in MODULES:
        app.setup_extension(f"{__name__}.{module}")
    # Jupyter Book sets this for sphinx_comments, which is left out, and Sphinx would warn of it.
    app.add_config_value("comments_config", {}, "")
    app.add_css_file("reserved.css")
    app.add_js_file("colour-scheme.js")
    for script in "folds.js", "place.js", "labels.js", "welcome.js":
        app.add_js_file(script, loading_method="defer")
    # Nothing is drawn until this last script has run, so what the scripts add moves nothing.
    app.add_js_file("fitting.js", priority=LAST, loading_method="defer", blocking="render")
    app.connect("config-inited", lambda _, config: config.templates_path.insert(0, str(TEMPLATES)))
