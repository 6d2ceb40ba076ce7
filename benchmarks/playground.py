"""Time the playground, from a key to the new picture: ``python -m benchmarks.playground``."""

import numpy as np
from playwright.sync_api import Page

from benchmarks.tables import markdown
from glmlib.teach.console import say
from tools.website.browser import chromium, served_book

N = 40
DATA_SETS = 5
KEYS = ["ArrowRight"] * 4 + ["ArrowUp"] * 4  # each moves a point, and so asks for a fit
SETTINGS = [
    *("model=perceptron", "model=hard", "model=soft&C=1", "model=kernel&C=1&sigma=1"),
    *("model=logistic&lambda=0.01", "model=softmax&lambda=0.01", "model=soft&C=100"),
]
# Milliseconds until the answer is drawn, and until the point itself has moved.
PRESS = """async (key) => {
    const form = document.querySelector("form.playground");
    const settled = () => new Promise((resume) => {
        if (form.ariaBusy === "false") return resume();
        const watcher = new MutationObserver(() => form.ariaBusy === "false" && resume());
        watcher.observe(form, { attributes: true });
    });
    await settled();
    const start = performance.now();
    const press = new KeyboardEvent("keydown", { key, bubbles: true });
    form.querySelector(".point").dispatchEvent(press);
    const moved = performance.now();
    await settled();
    form.getBoundingClientRect();
    return [performance.now() - start, moved - start];
}"""


def points(setting: str, seed: int) -> str:
    """Overlapping clouds, or clouds that a line separates if the model needs that."""
    rng = np.random.default_rng(seed)
    classes = np.resize(range(3 if "softmax" in setting else 2), N)
    X = np.array([[1.0, 1], [-1, -1], [-1, 2]])[classes] + rng.normal(size=(N, 2))
    if setting in ("model=perceptron", "model=hard"):
        side = np.where(classes == 0, 1, -1)
        X[:, 0] += side * np.maximum(0, 0.5 - side * X.sum(axis=1))
    X = np.clip(np.round(8 * X) / 8, -3.5, 3.5)
    return ";".join(f"{x:zg},{y:zg},{k + 1}" for (x, y), k in zip(X, classes, strict=True))


def times(page: Page, site: str, setting: str) -> np.ndarray:
    found = []
    for seed in range(DATA_SETS):
        page.goto(f"{site}/book/playground.html#v=1&{setting}&points={points(setting, seed)}")
        found += [page.evaluate(PRESS, key) for key in KEYS]
        page.wait_for_timeout(500)  # for the page to write its own address
    return np.array(found)


def main() -> None:
    rows = []
    with served_book() as site, chromium() as browser:
        page = browser.new_page()
        for setting in SETTINGS:
            drawn, moved = times(page, site, setting).T
            figures = np.median(drawn), drawn.max(), moved.max()
            rows.append([f"`{setting}`", *(f"{each:.0f}" for each in figures)])
    say(markdown(["Setting", "Median (ms)", "Slowest (ms)", "The point, slowest (ms)"], rows))


if __name__ == "__main__":
    main()
