"""Give each image its dimensions, so that its room is kept until it arrives."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.images import get_image_size
from sphinx.writers.html5 import HTML5Translator


def write_image(writer: HTML5Translator, node: nodes.image) -> None:
    # Sphinx would write the dimensions as a style, and the image could then not shrink.
    size = get_image_size(str(writer.builder.srcdir / node["uri"]))
    type(writer).visit_image(writer, node)
    if size:
        dimensions = '<img width="{}" height="{}" '.format(*size)
        writer.body[-1] = writer.body[-1].replace("<img ", dimensions)


def setup(app: Sphinx) -> None:
    app.add_node(nodes.image, override=True, html=(write_image, HTML5Translator.depart_image))
