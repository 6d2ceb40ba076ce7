import re

import numpy as np
import pytest

from glmlib.teach import convex, data, live

pytestmark = pytest.mark.filterwarnings("error")


def readings(figure):
    """The angle and the margin of each frame."""
    found = re.findall(r"at (\S+)°: margin (\S+),", " ".join(figure.readouts).replace("−", "-"))
    return np.array(found, float).T


def test_the_still_of_the_three_points_is_the_known_answer():
    figure = live.widest_margin(*data.three_points())
    expected = "w at 45°: margin 1.414, in a strip 2.828 wide. This is the widest."
    assert figure.readouts[figure.still] == expected


@pytest.mark.parametrize("seed", range(20))
def test_the_largest_margin_is_the_svm_and_the_sweep_passes_both_ends(seed):
    rng = np.random.default_rng(seed)
    y = np.resize([1, -1], rng.integers(2, 30))
    direction = rng.normal(size=2)
    X = rng.uniform(-1, 1, (len(y), 2)) + 1.5 * np.outer(y, direction / np.linalg.norm(direction))
    w, _, _ = convex.svm_primal(X, y)
    figure = live.widest_margin(X, y)
    angles, margins = readings(figure)
    assert margins[figure.still] == margins.max() == pytest.approx(1 / np.linalg.norm(w), rel=1e-3)
    assert angles[figure.still] == pytest.approx(np.degrees(np.arctan2(w[1], w[0])), abs=0.1)
    assert margins[0] < 0 and margins[-1] < 0


@pytest.mark.parametrize("X, y", [data.xor(), data.overlapping(100), (np.ones((2, 2)), [0, 1])])
def test_inseparable_classes_have_no_margin_in_any_direction(X, y):
    figure = live.widest_margin(X, y)
    angles, margins = readings(figure)
    assert margins.max() <= 0 and np.ptp(angles) == pytest.approx(360, abs=0.1)
    assert "not separable" in figure.caption and "widest" not in "".join(figure.readouts)


@pytest.mark.parametrize("scale, offset", [(1e-9, 0), (1e9, 0), (1, 1e4)])
def test_the_angles_do_not_depend_on_units_or_origin(scale, offset):
    X, y = data.five_points()
    moved, plain = (readings(live.widest_margin(Z, y)) for Z in (X * scale + offset, X))
    np.testing.assert_allclose(moved / [[1], [scale]], plain, rtol=1e-3)


SQUARE = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]]), [0, 0, 1, 1]  # w is at exactly 180°


@pytest.mark.parametrize("X, y", [data.three_points(), data.five_points(), data.xor(), SQUARE])
def test_rounding_error_does_not_show_on_tidy_data(X, y):
    expected = live.widest_margin(X, y)._repr_html_()
    for noise in 1 + 1e-14 * np.random.default_rng(0).normal(size=(10, *X.shape)):
        assert live.widest_margin(X * noise, y)._repr_html_() == expected
