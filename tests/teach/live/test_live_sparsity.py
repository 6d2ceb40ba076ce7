import re
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from glmlib import LogisticRegression
from glmlib.teach import data, live

pytestmark = pytest.mark.filterwarnings("error")

rng = np.random.default_rng(0)
X = rng.normal(size=(200, 60))
y = X[:, :3] @ [0.5, -3, 1.5] + rng.logistic(size=200) > 0


def html(*arguments, **options):
    return live.l1_path(*arguments, **options)._repr_html_()


def texts(page):
    sources = re.findall(r'src="data:image/svg\+xml,([^"]*)"', page)
    return [text for svg in sources for text in ElementTree.fromstring(unquote(svg)).itertext()]


def counts(figure):
    return [int(re.search(r"uses (\d+)", readout)[1]) for readout in figure.readouts]


@pytest.mark.parametrize("l1_ratio", [1, 0.3])
def test_the_path_starts_empty_and_names_the_features_as_they_enter(l1_ratio):
    figure = live.l1_path(X[:, :5], y, l1_ratio=l1_ratio)
    assert counts(figure)[:2] == [0, 1]
    assert list(figure.panels[1].ticks[1].values())[:3] == ["feature 2", "feature 3", "feature 1"]


def test_the_bars_are_the_fitted_weights():
    figure = live.l1_path(X[:, :3], y, [0.01, 0.1])
    bars = figure.panels[1]
    for frame, lam in enumerate([0.1, 0.01]):
        w = LogisticRegression(1 / (200 * lam), l1_ratio=1).fit(X[:, :3], y).coef_[0]
        lengths = [re.search(r"l(-?\d+)|$", bar.frames[frame])[1] or 0 for bar in bars.layers[:3]]
        pixels = w[[1, 2, 0]] * bars.size[0] / (bars.high - bars.low)[0]
        np.testing.assert_allclose(np.array(lengths, int), pixels, atol=1)
        assert counts(figure)[frame] == np.count_nonzero(w)


def test_the_widest_table_is_small_and_hides_rounding_error():
    page = html(X, y)
    assert len(page.encode()) < 60_000
    assert "first 14 features" in page
    assert page == html(X * (1 + 1e-14 * np.random.default_rng(1).normal(size=X.shape)), y)


@pytest.mark.parametrize("scale", [1e-6, 1e4])
def test_the_default_range_does_not_depend_on_the_units(scale):
    assert counts(live.l1_path(X[:, :5] * scale, y)) == counts(live.l1_path(X[:, :5], y))


def test_unlike_scales_are_pointed_out():
    assert "standardise" in live.l1_path(X[:, :3] * [1, 1, 100], y).caption
    assert "standardise" not in live.l1_path(X[:, :3], y).caption


@pytest.mark.parametrize("points", [data.xor()[0], np.full((4, 3), 0.1), [[1], [2], [3], [4]]])
def test_features_that_never_enter_are_drawn(points):
    figure = live.l1_path(points, [1, 0, 0, 1])
    assert not any(counts(figure))
    assert not re.search(r"\bnan\b|\binf\b", figure._repr_html_())


def test_the_longest_names_in_the_book_are_whole():
    names = ["worst fractal dimension", "fractal dimension error"]
    assert set(names) <= set(texts(html(pd.DataFrame(X[:, :2], columns=names), y)))


def test_names_stay_text():
    page = html(pd.DataFrame(X[:, :2], columns=["</script><b>", "长度 & $a$"]), y)
    assert "<b>" not in page
    assert {"</script><b>", "长度 & $a$"} <= set(texts(page))


@pytest.mark.parametrize(
    "points, options, message",
    [
        (X[:, 0], {}, "1 to 60 features"),
        (np.hstack([X, X]), {}, "1 to 60 features"),
        (X[:50], {}, "one for each label"),
        (X * np.nan, {}, "NaN"),
        (X, {"lams": [0]}, "lams must"),
        (X, {"l1_ratio": 0}, "l1_ratio must"),
        (X, {"l1_ratio": "half"}, "l1_ratio must"),
    ],
)
def test_bad_input_is_refused(points, options, message):
    with pytest.raises(ValueError, match=message):
        live.l1_path(points, y, **options)
