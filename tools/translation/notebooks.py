"""Write the Chinese notebooks and pages to zh/book, for Binder or for your own JupyterLab."""

import argparse
from pathlib import Path

import nbformat

from glmlib.teach.language import use_language
from tools.chapters import ROOT, read
from tools.translation import edition
from tools.translation.anchors import with_targets
from tools.translation.catalogues import CHINESE


def write_book(folder: Path) -> None:
    folder.mkdir(parents=True)
    for path in ROOT.glob("book/*.md"):
        [text] = with_targets([edition.page(path)], [path.read_text("utf-8")])
        (folder / path.name).write_text(text, "utf-8")
    for path in ROOT.glob("book/*.ipynb"):
        notebook = edition.notebook(path)
        cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        english = [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]
        texts = with_targets([cell.source for cell in cells], english)
        for cell, text in zip(cells, texts, strict=True):
            cell.source = text
        nbformat.write(notebook, folder / path.name)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.translation.notebooks", description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / CHINESE / "book", metavar="FOLDER")
    folder = parser.parse_args(arguments).output
    if folder.exists():
        parser.error(f"{folder} exists, and may hold your work. Move it, or give another --output.")
    use_language(CHINESE)
    write_book(folder)
    print(f"Wrote the notebooks to {folder}")


if __name__ == "__main__":
    main()
