"""Execute notebooks in place, so that a second run changes nothing."""

import argparse
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from glmlib.teach.failure import OUTDATED
from glmlib.teach.latex.verdict import NOT_RUN
from tools.chapters import CHAPTERS, WELCOME, ChapterError
from tools.notebooks.cell_ids import assign_ids
from tools.notebooks.kernel import kernel_environment
from tools.notebooks.normal_form import normalise
from tools.notebooks.stubs_and_captions import regenerate


def complaints(notebook: NotebookNode) -> list[str]:
    """The lines that stop no run, and that nbval would go on accepting once they were stored."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    lines = "".join(output.get("text", "") for output in outputs).splitlines()
    return [line for line in lines if OUTDATED in line or line.startswith(NOT_RUN)]


def execute(path: Path) -> None:
    # `nbformat.read` would warn of the missing and repeated ids that the next line mends.
    notebook = nbformat.v4.reads(path.read_text("utf-8"))
    assign_ids(notebook.cells)
    if path.name != WELCOME.name:
        regenerate(notebook)
    client = NotebookClient(notebook, kernel_name="python3", extra_arguments=["--log-level=ERROR"])
    client.execute(cwd=path.parent, env=kernel_environment(path))
    normalise(notebook)
    if lines := complaints(notebook):
        sys.exit("\n".join([*lines, f"{path.name} is left as it was."]))
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.execute", description=__doc__)
    every = [WELCOME, *CHAPTERS]
    parser.add_argument("notebooks", nargs="*", type=Path, default=every, help="default: all")
    paths = parser.parse_args().notebooks
    for path in paths:
        if path.suffix != ".ipynb" or not path.is_file():
            parser.error(f"{path} is not a notebook. Give a path such as book/01-perceptron.ipynb.")
    for path in paths:
        start = time.perf_counter()
        try:
            execute(path)
        except (CellExecutionError, ChapterError) as error:
            sys.exit(f"{error}\n{path.name} failed, and is left as it was.")
        print(f"{path.name:<36}{time.perf_counter() - start:5.1f} s", flush=True)
