"""Write the decks in each language, with all that they need to work offline."""

import argparse
import shutil
import sys
from pathlib import Path

import yaml

from glmlib.teach.language import LANGUAGES, use_language
from tools.chapters import CHAPTERS, DECK_SOURCES, ROOT, SLIDES, chapter_path
from tools.translation import edition
from tools.website.maths import bundle, style_sheet
from tools.website.slides.chapter import Chapter
from tools.website.slides.page import render
from tools.website.slides.source import DeckError

REVEAL = ROOT / "node_modules" / "reveal.js"
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js"]


def write_shared_files(folder: Path) -> None:
    """They are copies of their own, so that the folder can be taken to a lecture alone."""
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


def write_decks(paths: list[Path]) -> None:
    folder = edition.site_folder() / SLIDES.name
    write_shared_files(folder / "shared")
    for path in paths:
        source = DECK_SOURCES / f"{path.stem}.md"
        try:
            html = render(edition.page(source), Chapter(path))
        except (DeckError, OSError, UnicodeError) as error:
            sys.exit(f"slides/{source.name}, {error}")
        (folder / f"{path.stem}.html").write_text(html, "utf-8")
    print(f"Wrote the slides to {folder}")


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.website.slides", description=__doc__)
    parser.add_argument("chapters", nargs="*", type=chapter_path, help="numbers; default: all")
    parser.add_argument("--language", choices=LANGUAGES, help="default: both")
    options = parser.parse_args()
    if not REVEAL.is_dir():
        sys.exit("reveal.js was not found: run `npm ci` first.")
    for code in [options.language] if options.language else LANGUAGES:
        use_language(code)
        write_decks(options.chapters or chapters_with_decks())


if __name__ == "__main__":
    main()
