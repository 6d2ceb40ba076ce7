"""Write every formula already typeset, and each display with its number and its ✓."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from tools.website.maths import style_sheet
from tools.website.maths.katex import FormulaError, typeset
from tools.website.maths.width import width_in_em

logger = logging.getLogger(__name__)
FOLDER = "katex"  # in _static
CLASSES = "math notranslate nohighlight"


def typeset_or_warn(node: nodes.Element, *, display: bool) -> str:
    try:
        return typeset(node.astext(), display=display)
    except FormulaError as error:
        logger.warning(str(error), location=node)
        raise nodes.SkipNode from None


def write_inline(writer: HTML5Translator, node: nodes.math) -> None:
    html = typeset_or_warn(node, display=False)
    writer.body.append(f"{writer.starttag(node, 'span', '', CLASS=CLASSES)}{html}</span>")
    raise nodes.SkipNode


def number_and_tick(writer: HTML5Translator, node: nodes.math_block) -> str:
    if original := node.get("original"):  # set by restating.py
        number = original.astext()
        if "refuri" in original:
            number = f'<a href="{original["refuri"]}">{number}</a>'
        return f'<span class="eqno">{number}</span>'
    if not node.get("number"):
        return ""
    tick = ""
    if anchor := node.get("check_anchor"):
        tick = f'<a class="tick" href="#{anchor}" title="{escape(node["check_title"])}">✓</a>'
    return f'<span class="eqno">({get_node_equation_number(writer, node)}){tick}</span>'


def write_display(writer: HTML5Translator, node: nodes.math_block) -> None:
    html = typeset_or_warn(node, display=True)
    start = writer.starttag(node, "div", "", CLASS=CLASSES, style=f"--ems:{width_in_em(html):.2f}")
    writer.body.append(f"{start}{html}{number_and_tick(writer, node)}</div>\n")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (write_inline, None), (write_display, None))
    app.connect("builder-inited", lambda app: style_sheet.write(app.outdir / "_static" / FOLDER))
    app.add_css_file(f"{FOLDER}/{style_sheet.NAME}")
    app.add_js_file(None, body=style_sheet.font_loader())
