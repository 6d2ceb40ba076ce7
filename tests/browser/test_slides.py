"""Each deck, opened from disk with no network: nothing overflows, and the back row can read it."""

from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tools.chapters import CHAPTERS, HTML, SLIDES
from tools.website.html_to_text import parse_page

SMALLEST_TEXT = 24  # pixels, on a slide that is 720 high
SMALLEST_LABEL = 16  # pixels, in a figure
PICTURE_LABEL = 11 * 120 / 72  # the book's ticks and legends are 11 points, at 120 dpi
SIZES = [SMALLEST_TEXT, SMALLEST_LABEL, PICTURE_LABEL]
FAULTS = """([smallestText, smallestLabel, pictureLabel]) =>
  Reveal.getSlides().flatMap((slide, k) => {
    Reveal.slide(k);
    const page = slide.querySelector(".page");
    const frame = page.getBoundingClientRect();
    const faults = new Set();
    const size = (element) => parseFloat(getComputedStyle(element).fontSize);
    const parts = "h1, h2, p, li, td, pre, code, .block, .base, .number";
    for (const part of [...page.querySelectorAll(parts)].filter((each) => each.checkVisibility())) {
        const { left, right, bottom } = part.getBoundingClientRect();
        const isOutside = left < frame.left || right > frame.right - 30;
        if (isOutside || bottom > frame.bottom - 20) faults.add("overflows");
        if (size(part) < smallestText) faults.add(`has text of ${size(part)} px`);
    }
    for (const image of page.querySelectorAll("img.figure")) {
        const { width, height } = image.getBoundingClientRect();
        const scale = Math.min(width / image.naturalWidth, height / image.naturalHeight);
        const isLegible = scale * pictureLabel >= smallestLabel;
        if (!isLegible) faults.add(`shrinks its figure to ${scale.toFixed(2)}`);
    }
    for (const label of page.querySelectorAll(".live-panels text")) {
        const drawn = size(label) * Math.hypot(label.getScreenCTM().a, label.getScreenCTM().b);
        if (!(drawn >= smallestLabel)) faults.add(`has labels of ${drawn.toFixed(1)} px`);
    }
    return [...faults].map((fault) => `"${page.firstChild.textContent}" ${fault}`);
})"""


@pytest.fixture
def deck(browser):
    faults = []
    with browser.new_page(viewport={"width": 1280, "height": 720}, offline=True) as page:
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("requestfailed", lambda request: faults.append(request.url))

        def open_deck(name, query="", folder=SLIDES):
            page.goto((folder / f"{name}.html").as_uri() + query)
            page.wait_for_function("Reveal.isReady()")
            page.evaluate("Promise.all([...document.fonts].map((font) => font.load()))")
            return page

        yield open_deck
    assert not faults


@pytest.mark.parametrize("name", [path.stem for path in CHAPTERS])
@pytest.mark.parametrize("folder", [SLIDES, HTML / "zh" / SLIDES.name], ids=["en", "zh"])
def test_every_slide_fits_and_can_be_read(deck, name, folder):
    faults = deck(name, folder=folder).evaluate(FAULTS, SIZES)
    assert not faults, "\n".join(faults)


def test_the_measurement_can_fail(deck):
    page = deck("01-perceptron")
    page.add_style_tag(content="h2 { padding-bottom: 400px } h1 { font-size: 20px !important }")
    faults = " ".join(page.evaluate(FAULTS, SIZES))
    assert all(fault in faults for fault in ("overflows", "text of 20 px", "shrinks its figure"))


def test_the_keys_reveal_a_derivation_answer_a_vote_and_move_a_figure(deck):
    page = deck("01-perceptron")
    go_to = (
        "(part) => Reveal.slide(Reveal.getSlides().findIndex((s) => s.querySelector(part)), 0, -1)"
    )
    for part in ".katex .fragment", ".vote .fragment":
        page.evaluate(go_to, part)
        expect(page.locator(f".present {part}.visible")).to_have_count(0)
        while page.evaluate("Reveal.availableFragments().next"):
            page.keyboard.press("Space")
        expect(page.locator(f".present {part}.visible").first).to_be_visible()
    page.evaluate(go_to, ".glmlib-live")
    readout, slide = page.locator(".live-readout"), page.evaluate("Reveal.getIndices().h")
    first = readout.inner_text()
    page.get_by_role("slider").press("ArrowRight")
    expect(readout).not_to_have_text(first)
    page.keyboard.press("PageDown")  # what a presenter's remote sends
    assert page.evaluate("Reveal.getIndices().h") == slide + 1


def test_the_speaker_has_notes_and_a_deck_prints_one_slide_to_a_page(deck):
    page = deck("01-perceptron")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    expect(speaker.value.get_by_text("From minute 0.")).to_be_visible(timeout=60_000)
    speaker.value.close()
    count = page.evaluate("Reveal.getTotalSlides()")
    page = deck("01-perceptron", "?print-pdf")
    expect(page.locator(".pdf-page")).to_have_count(count, timeout=60_000)
    pdf = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))
    assert len(pdf.pages) == count and all(each.extract_text() for each in pdf.pages)


def test_each_chapter_links_to_its_deck():
    for path in CHAPTERS:
        header = parse_page(HTML / f"book/{path.stem}.html").select_one(".article-header-buttons")
        assert header.select(f"a[href='../slides/{path.stem}.html']")
