"""Every page, measured on a phone and on a desk, in light and dark, with everything unfolded."""

import pytest
from playwright.sync_api import expect

from tools.chapters import ROOT
from tools.website.browser import WATCH_SHIFTS

PAGES = sorted(path.stem for path in ROOT.glob("book/*") if path.suffix in (".md", ".ipynb"))
# The editions share their boxes, so these stand for the rest: tables, and displays with words.
CHINESE_PAGES = ["index", "03-hard-margin", "notation", "teaching"]
ADDRESSES = [f"book/{name}" for name in PAGES] + [f"zh/book/{name}" for name in CHINESE_PAGES]
PHONE, DESK = 390, 1280
LEGIBLE = 11.5  # pixels, for a formula that has been scaled down
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"

UNFOLD = """() => {
    for (const cell of document.querySelectorAll("article details")) {
        cell.classList.toggle("was-folded", !cell.open && !cell.closest(".dropdown"));
        cell.open = true;
    }
}"""
FRAMES = """async () => {
    for (let k = 0; k < 3; k++) await new Promise(requestAnimationFrame);
}"""
# No transition is waited for, and the index lays out the entries that are off the screen too.
ALL_AT_ONCE = "* { transition: none !important } .entry { content-visibility: visible !important }"
RAW_MARKUP = r"""() => {
    const article = document.querySelector("article").cloneNode(true);
    const literal = "pre, code, script, style, textarea, .katex, .sig";
    for (const element of article.querySelectorAll(literal)) element.remove();
    return article.textContent.match(/.{0,30}(\$|:::|\\[a-zA-Z(\[]).{0,30}/g) ?? [];
}"""
POOR_FORMULAS = """(legible) => [...document.querySelectorAll("article .katex .base")]
    .filter((part) => !part.closest(".scrolls"))
    .flatMap((part) => {
        const { left, right } = part.getBoundingClientRect();
        const room = part.closest("div.math, p, li, dd, section").getBoundingClientRect();
        const size = parseFloat(getComputedStyle(part).fontSize);
        const source = part.closest(".katex").querySelector("annotation").textContent;
        const name = `${part.closest("[id]").id}: ${source.trim().slice(0, 40)}`;
        const cut = left < room.left - 1 || right > Math.min(room.right + 1, innerWidth);
        if (cut && right > left) return `${name} is cut`;
        const isSmall = part.closest("div.math") && size < legible;
        return isSmall ? `${name} is ${size.toFixed(1)} px` : [];
    })"""
# The build works out each display's width, and the browser must agree.
MISMEASURED = """() => [...document.querySelectorAll("article div.math")].flatMap((display) => {
    const parts = [...display.querySelectorAll(".base")];
    const drawn = parts.reduce((sum, part) => sum + part.getBoundingClientRect().width, 0);
    const ems = drawn / parseFloat(getComputedStyle(parts[0]).fontSize);
    const built = display.style.getPropertyValue("--ems");
    return Math.abs(ems - built) > 0.5 ? `${display.id} is ${ems} em, and not ${built}` : [];
})"""
STRANDED_PUNCTUATION = """() => [...document.querySelectorAll(".unbroken")].flatMap((pair) => {
    const marks = new Range();
    marks.selectNode(pair.lastChild);
    const formula = [...pair.querySelectorAll(".base")].at(-1).getBoundingClientRect();
    const isApart = marks.getBoundingClientRect().left < formula.right - 2;
    return isApart ? `A line starts with the end of ${pair.textContent.slice(-40)}` : [];
})"""
# What scrolls with no sign of it, or sticks out of the screen and cannot be scrolled to.
UNSEEN = """() => {
    const signed = (box) => getComputedStyle(box, "::before").content.includes("→");
    const hides = (box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 1
        && getComputedStyle(box).overflowX !== "visible";
    const sticksOut = (box) => box.getBoundingClientRect().right > innerWidth + 1;
    return [...document.querySelectorAll("article *:not(.katex *, svg *, .scrolls *)")]
        .filter((box) => (hides(box) && !signed(box)) || sticksOut(box))
        .map((box) => box.outerHTML.slice(0, 120));
}"""
# The drawn half of a formula is hidden from screen readers and has its paragraph's colour. It holds
# most of a page's elements, so it is emptied while axe runs.
SERIOUS_FAULTS = """async () => {
    const drawn = [...document.querySelectorAll(".katex-html")].map((f) => [f, [...f.childNodes]]);
    for (const [formula] of drawn) formula.replaceChildren();
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    for (const [formula, parts] of drawn) formula.append(...parts);
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}, ${nodes.length} times: ${nodes[0].html.slice(0, 150)} `
            + nodes[0].failureSummary);
}"""


def show(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("scheme => document.documentElement.dataset.theme = scheme", scheme)
    page.evaluate(FRAMES)


def is_audited(name, width):
    """axe is slow, and the chapters share their styles, so they take turns at the two widths."""
    return not name[0].isdigit() or width == (PHONE, DESK)[int(name[:2]) % 2]


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_page_reads_everywhere(page, address):
    name = address.rpartition("/")[2]
    page.add_init_script(WATCH_SHIFTS)
    page.goto(f"{address}.html")
    page.evaluate(FRAMES)
    faults = [f"Moves: {shift['moved']}" for shift in page.evaluate("shifts")]
    page.add_style_tag(content=ALL_AT_ONCE)
    page.evaluate(UNFOLD)
    page.add_script_tag(path=AXE)
    faults += page.evaluate(RAW_MARKUP) + page.evaluate(MISMEASURED)
    for width, scheme in (PHONE, "dark"), (DESK, "light"):  # a theme changes only colours
        show(page, width, scheme)
        faults += page.evaluate(POOR_FORMULAS, LEGIBLE) + page.evaluate(UNSEEN)
        faults += page.evaluate(STRANDED_PUNCTUATION)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if width == DESK:
            wide = page.locator("pre.scrolls:not(.was-folded *)")
            faults += [f"Scrolls: {code[:60]}" for code in wide.all_text_contents()]
        if is_audited(name, width):
            faults += page.evaluate(SERIOUS_FAULTS)
    assert not faults, "\n".join(dict.fromkeys(faults))

    for figure in page.locator(".glmlib-live").all():
        slider, drawing = figure.locator("input[type=range]"), figure.locator(".live-panels")
        slider.press("Home")
        first = drawing.inner_html()
        slider.press("ArrowRight")
        assert slider.input_value() == "1"
        slider.press("End")
        assert drawing.inner_html() != first


def test_the_search_page_is_accessible(page):
    page.goto("search.html?q=margin")
    expect(page.locator("#search-results li").first).to_be_visible()
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS_FAULTS) == []


@pytest.mark.parametrize("width", [PHONE, DESK])
def test_the_first_screen_shows_a_moving_figure_and_a_checked_equation(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("book/index.html")
    for part in ".live-panels svg", ".checked .katex-html", "a.tick":
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    expect(page.locator(".live-controls button")).to_have_text("Pause")
    for way in "Read", "Practise", "Teach":
        expect(page.locator("article").get_by_role("link", name=way, exact=True)).to_be_visible()
