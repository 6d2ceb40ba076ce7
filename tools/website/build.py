"""Build the book's pages in each language, side by side. A warning is an error."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from jupyter_book.sphinx import build_sphinx

from glmlib.teach.language import LANGUAGES, language, use_language
from tools.chapters import HTML, ROOT
from tools.translation.edition import TAGS, site_folder


def build(code: str, site: Path, with_pdf: bool) -> bool:
    use_language(code)
    settings = {
        "language": TAGS[language()].replace("-", "_"),
        "external_toc_path": (ROOT / "_toc.yml").as_posix(),
        "latex_individualpages": False,  # Jupyter Book fails without it
        "nitpicky": True,
        "has_other_edition": True,
        "pdf_follows": with_pdf,
    }
    failure = build_sphinx(
        ROOT,
        site_folder(site),
        doctreedir=site.with_name(f"{site.name}-doctrees") / code,
        noconfig=True,
        path_config=ROOT / "_config.yml",
        confoverrides=settings,
        freshenv=True,
        warningiserror=True,
        keep_going=True,
        quiet=True,
    )
    if with_pdf and not failure:
        from tools.website.pdf.printing import print_book  # not above: few builds need a browser

        print_book(site_folder(site))
    return not failure


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.website.build", description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES, help="default: both")
    parser.add_argument("--pdf", action="store_true", help="then print the PDF, and link to it")
    parser.add_argument("--output", type=Path, default=HTML, metavar="FOLDER")
    options = parser.parse_args()
    codes = [options.language] if options.language else LANGUAGES
    site = options.output.resolve()
    with ProcessPoolExecutor(len(codes)) as pool:  # Sphinx keeps one language for a process
        if not all(list(pool.map(partial(build, site=site, with_pdf=options.pdf), codes))):
            sys.exit("The build failed: see the warnings above.")
    print(f"Wrote the book to {site}")


if __name__ == "__main__":
    main()
