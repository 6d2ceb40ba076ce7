"""A stored moving figure, once translated, is the one that its cell would give."""

import pytest

from glmlib.teach import live
from glmlib.teach.language import use_language
from tools.translation.moving_figures import CAPTION, stored_figures, translate_stored

WITH_APOSTROPHE = next(c for html in stored_figures() for c in CAPTION.findall(html) if "&#" in c)


@pytest.mark.parametrize("caption", [WITH_APOSTROPHE.replace("&#x27;", "'"), r"<b> & \1"])
def test_a_translated_figure_equals_a_fresh_one(caption):
    figure = live.perceptron([[3, 3], [4, 3], [1, 1]], [1, 1, -1], caption=caption)
    stored, text = figure._repr_html_(), repr(figure)
    use_language("zh")
    assert translate_stored(stored) == figure._repr_html_() != stored
    assert repr(figure) == text


def test_the_books_figures_change_only_in_chinese():
    figures = list(stored_figures())
    assert figures and list(map(translate_stored, figures)) == figures
    use_language("zh")
    for html in map(translate_stored, figures):
        assert "图中" in CAPTION.search(html)[0]
        assert "`第 ${t + 1} 帧，共 ${last + 1} 帧`" in html
        assert not any(words in html for words in ("Play", "Pause", "Frame", "Run this cell"))


def test_other_html_is_kept():
    use_language("zh")
    html = "<figure><figcaption>Play</figcaption></figure>"
    assert translate_stored(html) == html
