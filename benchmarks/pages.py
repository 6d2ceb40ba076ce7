"""Time the built book's pages on a slowed processor: ``python -m benchmarks.pages``."""

import argparse
import re
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, ViewportSize

from benchmarks.tables import markdown
from glmlib.teach.console import say
from tools.chapters import CHAPTERS, HTML
from tools.website.browser import WATCH_SHIFTS, chromium, served_book

SLOWDOWN = 4
SCREENS = {
    "phone": ViewportSize(width=390, height=800),
    "desk": ViewportSize(width=1280, height=800),
}
QUIET = 1000  # milliseconds with no long frame and no shift, after which a page has settled
PERFORMANCE = Path(__file__).parent.parent / "docs/performance.md"
RECORDED = re.compile(r"(?<=<!-- pages -->\n).*(?=<!-- end of pages -->)", re.DOTALL)

WATCH_FRAMES = """
window.busyUntil = 0;
new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries()) {
        busyUntil = Math.max(busyUntil, startTime + duration);
    }
}).observe({ entryTypes: ["long-animation-frame", "longtask", "layout-shift", "paint"] });
"""
SETTLED_AT = """async (quiet) => {
    await document.fonts.ready;
    do await new Promise((resume) => setTimeout(resume, quiet));
    while (performance.now() - busyUntil < quiet);
    return Math.max(busyUntil, performance.getEntriesByType("navigation")[0].loadEventEnd);
}"""


class Load(NamedTuple):
    settled: float  # seconds
    processor: float  # seconds of the page's main thread, which other programs change little
    shift: float


def load(browser: Browser, url: str, screen: ViewportSize, slowdown: int) -> Load:
    """A first visit, with nothing cached."""
    with browser.new_context(viewport=screen) as context:
        page = context.new_page()
        page.add_init_script(WATCH_SHIFTS + WATCH_FRAMES)
        session = context.new_cdp_session(page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.goto(url, timeout=0)
        settled = page.evaluate(SETTLED_AT, QUIET) / 1000
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        shift = sum(shift["value"] for shift in page.evaluate("shifts"))
        return Load(settled, metrics["TaskDuration"], shift)


def chosen_pages() -> dict[str, str]:
    """The chapters are ranked by the size of their HTML."""
    names = [path.stem for path in CHAPTERS]
    names.sort(key=lambda name: (HTML / f"book/{name}.html").stat().st_size)
    return {
        "Heaviest chapter": names[-1],
        "Median chapter": names[len(names) // 2],
        "Index of equations": "equations",
    }


def report(loads: int, slowdown: int) -> str:
    rows = []
    with served_book() as site, chromium() as browser:
        for kind, name in chosen_pages().items():
            for device, screen in SCREENS.items():
                url = f"{site}/book/{name}.html"
                runs = [load(browser, url, screen, slowdown) for _ in range(loads)]
                settled, processor, shifts = zip(*runs, strict=True)
                figures = f"{median(settled):.1f}", f"{median(processor):.1f}", f"{max(shifts):.3f}"
                rows.append([f"{kind}, `{name}`", device, *figures])
        setting = f"Chromium {browser.version}, slowed {slowdown}×; {loads} loads of each."
    header = ["Page", "Screen", "Settled (s)", "Main thread (s)", "Layout shift"]
    return f"{setting}\n\n{markdown(header, rows)}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--loads", type=int, default=5, help="how often each page is loaded")
    parser.add_argument("--slowdown", type=int, default=SLOWDOWN, help="1 is full speed")
    parser.add_argument("--record", action="store_true", help="rewrite the figures in the docs")
    arguments = parser.parse_args()
    if min(arguments.loads, arguments.slowdown) < 1:
        parser.error("--loads and --slowdown must be at least 1")
    text = report(arguments.loads, arguments.slowdown)
    say(text)
    if arguments.record:
        PERFORMANCE.write_text(RECORDED.sub(f"{text}\n", PERFORMANCE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
