"""The moving figures in a real browser."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from glmlib.teach import data, live

X, y = data.overlapping(100)
HOSTILE = ["</script><script>window.hit=1</script>", "<img src=x onerror='hit=1'> $a$ \x00&"]


def test_controls_move_only_their_own_figure(browser):
    page = browser.new_page(viewport={"width": 400, "height": 800})
    page.clock.install()
    figure = live.dual_perceptron(*data.three_points())
    page.set_content(2 * figure._repr_html_())
    first, second = page.locator(".glmlib-live").all()
    readout, boundary = second.locator(".live-readout"), second.locator(".layer").nth(1)
    second.locator("input").press("ArrowRight")
    expect(readout).to_have_text(figure.readouts[1])
    assert boundary.get_attribute("d") == figure.panels[0].layers[1].frames[1]
    expect(first.locator(".live-readout")).to_have_text(figure.readouts[0])
    second.locator("input").press("Space")
    expect(second.locator("button")).to_have_text("Pause")
    page.clock.run_for(10_000)
    expect(readout).to_have_text(figure.readouts[-1])
    expect(second.locator("button")).to_have_text("Play")
    assert page.evaluate("document.documentElement.scrollWidth") == 400


@pytest.mark.parametrize("scripts", [True, False])
def test_the_still_stands_in_for_print_and_for_no_scripts(browser, scripts):
    page = browser.new_page(java_script_enabled=scripts)
    page.emulate_media(media="print" if scripts else "screen")
    page.set_content(live.perceptron(*data.three_points())._repr_html_())
    assert page.locator("img").evaluate("img => img.naturalWidth") > 0
    expect(page.locator("img")).to_be_visible()
    expect(page.locator(".live-still")).to_be_visible()
    expect(page.locator("svg:visible, input:visible")).to_have_count(0)


@pytest.mark.parametrize("width", [320, 1280])
def test_a_figure_opens_at_its_start_and_never_moves_the_page(browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    figure = live.widest_margin(*data.five_points())
    markup, script = figure._repr_html_().removesuffix("</script></figure>").split("<script>")
    page.set_content(f"<!doctype html>{markup}</figure>")
    card = page.locator("figure")
    before = card.bounding_box()
    page.add_script_tag(content=script)
    expect(page.locator(".live-readout")).to_have_text(figure.readouts[0])
    expect(page.locator("[data-curtain]")).to_be_visible()
    assert card.bounding_box() == pytest.approx(before, abs=0.1)
    for frame in figure.still, len(figure.readouts) - 1:
        page.locator("input").fill(str(frame))
        assert card.bounding_box() == pytest.approx(before, abs=0.1)
    expect(page.locator("[data-curtain]")).to_be_hidden()


def test_user_text_stays_text(browser):
    table, labels = pd.DataFrame(X, columns=HOSTILE), np.array(HOSTILE)[y]
    figure = live.penalty_path(table, labels, [0.1, 1], caption=HOSTILE[0])
    page = browser.new_page()
    page.set_content(figure._repr_html_())
    assert page.evaluate("window.hit") is None
    expect(page.locator("img")).to_have_count(2)
    expect(page.locator("figcaption")).to_have_text(HOSTILE[0])
    assert {HOSTILE[0], HOSTILE[1].replace("\0", " ")} <= set(
        page.locator("text").all_text_contents()
    )
