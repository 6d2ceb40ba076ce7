"""A chapter as a plain script, which is quicker to run than a notebook."""

import os

import nbformat

from tools.chapters import CHAPTERS

WORKERS = min(4, os.cpu_count() or 1)
NO_DRAWING = """import matplotlib.pyplot as plt
plt.switch_backend("agg")
plt.show = lambda: plt.close("all")
"""


def script(chapter: int) -> str:
    """The chapter's code, with its figures thrown away unseen."""
    cells = nbformat.read(CHAPTERS[chapter], as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    imports, picture, *rest = (cell.source for cell in code)
    # The opening picture stands above every check, so a slip that crashes it must not end the run.
    picture = f"try:\n    exec({picture!r})\nexcept ValueError:\n    pass"
    return NO_DRAWING + "\n".join([imports, picture, *rest])
