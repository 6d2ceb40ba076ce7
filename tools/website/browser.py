"""Open the built book in the Chromium that is on PATH, or in the program that CHROMIUM names."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from tools.chapters import HTML

# Run before a page's own scripts, this lists in `shifts` whatever moves once it has been drawn.
WATCH_SHIFTS = """
window.shifts = [];
new PerformanceObserver((list) => {
    for (const { value, sources } of list.getEntries()) {
        const moved = sources.map(({ node }) => (node?.outerHTML ?? node?.data)?.slice(0, 100));
        shifts.push({ value, moved });
    }
}).observe({ type: "layout-shift" });
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        """Print no line for each request."""


@contextmanager
def served_book(site: Path = HTML) -> Iterator[str]:
    """Serve the book on this machine only, and give its address. Search needs a server."""
    if not site.is_dir():
        sys.exit("The book is not built: run `make book` first.")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if program is None:
        sys.exit("Chromium was not found. Install it, or set CHROMIUM to the path of Chrome.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def firefox() -> Iterator[Browser]:
    """An ordinary Firefox, driven by WebDriver BiDi."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        sys.exit("Firefox was not found.")
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
