"""Print the book, then add its bookmarks."""

from io import BytesIO
from pathlib import Path
from typing import Any

import yaml
from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject

from tools.chapters import PDF, ROOT
from tools.website.browser import chromium, served_book
from tools.website.pdf.document import Parts, read_parts, render
from tools.words import gettext


def print_pages(page: Page) -> tuple[PdfReader, dict[str, int]]:
    """The PDF, and the index of the page on which each anchor fell."""
    pdf = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
    targets = pdf.named_destinations.items()
    return pdf, {name.lstrip("/"): pdf.get_destination_page_number(t) or 0 for name, t in targets}


def add_bookmarks(writer: PdfWriter, parts: Parts, pages: dict[str, int]) -> None:
    def add(text: str, anchor: str, **options: Any) -> Any:
        return writer.add_outline_item(title=text, page_number=pages[anchor], **options)

    for caption, chapters in parts:
        part = add(caption, chapters[0].title.anchor)
        for chapter in chapters:
            parent = add(*chapter.title, parent=part, is_open=False)
            for section in chapter.sections:
                add(*section, parent=parent)


def print_book(folder: Path) -> None:
    """Print the edition whose pages are in this folder."""
    config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    config |= {key: gettext(config[key]) for key in ("title", "author")}
    with served_book(folder) as site, chromium() as browser:
        parts = read_parts(folder)
        url = f"{site}/book/print.html"
        page = browser.new_page()
        page.set_default_timeout(0)  # there are hundreds of pages to lay out
        page.emulate_media(media="print")
        page.route(
            url, lambda route: route.fulfill(body=render(parts, config), content_type="text/html")
        )
        page.goto(url)
        page.evaluate("document.fonts.ready")
        page.evaluate("shrinkWideTables()")
        pdf, pages = print_pages(page)
        # Only a printing can tell the contents their page numbers, so they are printed again.
        page.evaluate("keepNumberedContents", pages)
        contents = print_pages(page)[0]
    writer = PdfWriter(pdf, incremental=True)
    for first, numbered in zip(writer.pages, contents.pages, strict=False):
        for key in map(NameObject, ["/Contents", "/Resources"]):  # its links stay
            first[key] = numbered.raw_get(key).clone(writer)
    add_bookmarks(writer, parts, pages)
    writer.add_metadata({"/Title": config["title"], "/Author": config["author"]})
    writer.write(folder / PDF.name)
    print(f"Wrote {len(writer.pages)} pages to {folder / PDF.name}")
