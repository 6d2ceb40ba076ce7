"""Write the decks to _build/html/slides, with all that they need to work offline."""

import argparse
import shutil
import sys
from pathlib import Path

import yaml

from tools.chapters import CHAPTERS, DECK_SOURCES, ROOT, SLIDES, chapter_path
from tools.website.maths import bundle, style_sheet
from tools.website.slides.chapter import Chapter
from tools.website.slides.page import render
from tools.website.slides.source import DeckError

REVEAL = ROOT / "node_modules" / "reveal.js"
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js"]


def write_shared_files() -> None:
    """They are copies of their own, so that the folder can be taken to a lecture alone."""
    folder = SLIDES / "shared"
    style_sheet.write(folder)
    for file in [*(REVEAL / name for name in REVEAL_FILES), Path(__file__).with_name("slides.css")]:
        shutil.copy(file, folder)
    licences = (REVEAL / "LICENSE").read_text("utf-8"), bundle.licence(), bundle.font_licence()
    text = "reveal.js\n\n{}\n\nKaTeX\n\n{}\n\nKaTeX's fonts\n\n{}\n".format(*licences)
    (folder / "licences.txt").write_text(text, "utf-8")


def chapters_with_decks() -> list[Path]:
    """Of those that the contents list, since a deck links to its chapter's page."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    listed = {page["file"] for part in toc["parts"] for page in part["chapters"]}
    taught = [path for path in CHAPTERS if f"book/{path.stem}" in listed]
    return [path for path in taught if (DECK_SOURCES / f"{path.stem}.md").exists()]


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.website.slides", description=__doc__)
    parser.add_argument("chapters", nargs="*", type=chapter_path, help="numbers; default: all")
    paths = parser.parse_args().chapters
    if not REVEAL.is_dir():
        sys.exit("reveal.js was not found: run `npm ci` first.")
    write_shared_files()
    for path in paths or chapters_with_decks():
        source = DECK_SOURCES / f"{path.stem}.md"
        try:
            html = render(source.read_text("utf-8-sig"), Chapter(path))
        except (DeckError, OSError, UnicodeError) as error:
            sys.exit(f"slides/{source.name}, {error}")
        (SLIDES / f"{path.stem}.html").write_text(html, "utf-8")
    print(f"Wrote the slides to {SLIDES}")


if __name__ == "__main__":
    main()
