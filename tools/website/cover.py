"""Photograph the built book for the README: ``python -m tools.website.cover``."""

from io import BytesIO
from typing import Literal

from PIL import Image
from playwright.sync_api import Browser

from tools.chapters import ROOT
from tools.website.browser import chromium, served_book

HEIGHT = 760
GAP = 24


def screenshot(
    browser: Browser, url: str, width: int, theme: Literal["light", "dark"]
) -> Image.Image:
    page = browser.new_page(viewport={"width": width, "height": HEIGHT}, color_scheme=theme)
    page.goto(url, wait_until="networkidle")
    return Image.open(BytesIO(page.screenshot()))


def main() -> None:
    with served_book() as site, chromium() as browser:
        chapter = f"{site}/book/03-hard-margin.html"
        desk = screenshot(browser, chapter, 1000, "light")
        phone = screenshot(browser, f"{chapter}#alg-hard-margin", 390, "dark")
    cover = Image.new("RGB", (desk.width + GAP + phone.width, HEIGHT), "white")
    cover.paste(desk)
    cover.paste(phone, (desk.width + GAP, 0))
    cover.save(ROOT / "docs/cover.png", optimize=True)


if __name__ == "__main__":
    main()
