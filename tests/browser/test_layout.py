"""Every page, measured on a phone and on a desk, in light and dark, with everything unfolded."""

import pytest
from playwright.sync_api import expect

from tools.chapters import ROOT

PAGES = sorted(path.stem for path in ROOT.glob("book/*") if path.suffix in (".md", ".ipynb"))
PHONE, DESK = 390, 1280
LEGIBLE = 11.5  # pixels, for a formula that has been scaled down
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"

UNFOLD = """() => {
    for (const cell of document.querySelectorAll("article details")) {
        cell.classList.toggle("was-folded", !cell.open);
        cell.open = true;
    }
    for (const box of document.querySelectorAll(".toggle")) box.classList.remove("toggle-hidden");
}"""
SETTLED = """async () => {
    for (let k = 0; k < 4; k++) await new Promise(requestAnimationFrame);
    const article = document.querySelector("article");
    return article.dataset.fitted == article.clientWidth;
}"""
RAW_MARKUP = r"""() => {
    const article = document.querySelector("article").cloneNode(true);
    const literal = "pre, code, script, style, textarea, mjx-container, .sig";
    for (const element of article.querySelectorAll(literal)) element.remove();
    return article.textContent.match(/.{0,30}(\$|:::|\\[a-zA-Z(\[]).{0,30}/g) ?? [];
}"""
POOR_FORMULAS = """(legible) => [...document.querySelectorAll("article mjx-container > mjx-math")]
    .filter((formula) => !formula.closest(".scrolls"))
    .flatMap((formula) => {
        const { left, right } = formula.getBoundingClientRect();
        const room = formula.closest("div.math, p, li, dd, section").getBoundingClientRect();
        const size = parseFloat(getComputedStyle(formula).fontSize);
        const name = formula.closest("[id]").id;
        const cut = left < room.left - 1 || right > Math.min(room.right + 1, innerWidth);
        if (cut && right > left) return `${name} is cut`;
        return formula.style.fontSize && size < legible ? `${name} is ${size.toFixed(1)} px` : [];
    })"""
# What scrolls with no sign of it, or sticks out of the screen and cannot be scrolled to.
UNSEEN = """() => {
    const signed = (box) => getComputedStyle(box, "::before").content.includes("Scroll");
    const hides = (box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 1
        && getComputedStyle(box).overflowX !== "visible";
    const sticksOut = (box) => box.getBoundingClientRect().right > innerWidth + 1;
    return [...document.querySelectorAll("article *:not(mjx-container *, svg *, .scrolls *)")]
        .filter((box) => (hides(box) && !signed(box)) || sticksOut(box))
        .map((box) => box.outerHTML.slice(0, 120));
}"""
SERIOUS_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}, ${nodes.length} times: ${nodes[0].html.slice(0, 150)} `
        + nodes[0].failureSummary)"""


def show(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("scheme => document.documentElement.dataset.theme = scheme", scheme)
    assert any(page.evaluate(SETTLED) for _ in range(20)), "The page was not fitted to its width."


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_everywhere(page, name):
    page.goto(f"book/{name}.html")
    page.wait_for_selector("article[data-fitted]")
    page.add_style_tag(content="* { transition: none !important }")
    page.evaluate(UNFOLD)
    page.add_script_tag(path=AXE)
    faults = [*page.locator("mjx-merror").all_text_contents(), *page.evaluate(RAW_MARKUP)]
    for width, scheme in (PHONE, "light"), (PHONE, "dark"), (DESK, "dark"), (DESK, "light"):
        show(page, width, scheme)
        faults += page.evaluate(POOR_FORMULAS, LEGIBLE) + page.evaluate(UNSEEN)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if width == DESK:
            wide = page.locator("pre.scrolls:not(.was-folded *)")
            faults += [f"Scrolls: {code[:60]}" for code in wide.all_text_contents()]
        if (width == DESK) == (scheme == "light"):  # axe is slow: each width and theme once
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
    for part in ".live-panels svg", ".checked mjx-math", "a.tick":
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    expect(page.locator(".live-controls button")).to_have_text("Pause")
    for way in "Read", "Practise", "Teach":
        expect(page.locator("article").get_by_role("link", name=way, exact=True)).to_be_visible()


def test_a_change_of_height_alone_refits_no_formula(page):
    page.goto("book/07-logistic-regression.html")
    page.wait_for_selector("article[data-fitted]")
    show(page, PHONE, "light")
    assert page.locator("mjx-math[style*=font-size]").count() > 0
    page.evaluate("""() => {
        const article = document.querySelector("article");
        window.refitted = 0;
        const observer = new MutationObserver((changes) => (refitted += changes.length));
        for (const formula of article.querySelectorAll("mjx-math")) {
            observer.observe(formula, { attributeFilter: ["style"] });
        }
        delete article.dataset.fitted;
        article.lastElementChild.style.paddingBottom = "500px";
    }""")
    page.wait_for_selector("article[data-fitted]")
    assert page.evaluate("refitted") == 0
