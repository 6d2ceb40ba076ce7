import re
from functools import partial
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path

from glmlib import SVM, LogisticRegression
from glmlib.teach import data, live
from glmlib.teach.live.inputs import thin

pytestmark = pytest.mark.filterwarnings("error")

X, y = data.overlapping(100)
FEATURES = [lambda x, k: k == 1, lambda x, k: (x[0] > 0) == k, lambda x, k: (x[1] < 0) == k]
ANY_WIDTH = {
    "iterative_scaling": partial(live.iterative_scaling, features=FEATURES),
    "l1_path": live.l1_path,
}
PLANAR = {name: getattr(live, name) for name in live.__all__ if name not in ANY_WIDTH}
PLANAR["decision_regions"] = partial(
    live.decision_regions, scorers=[lambda Z: Z[:, 0], lambda Z: Z[:, 1]], readouts=["a", "b"]
)
ALL = PLANAR | ANY_WIDTH
HOSTILE = ["</script><script>window.hit=1</script>", "<img src=x onerror='hit=1'> $a$ \x00&"]


def html(figure):
    return figure._repr_html_()


def stills(figure):
    sources = re.findall(r'src="data:image/svg\+xml,([^"]*)"', html(figure))
    return [ElementTree.fromstring(unquote(source)) for source in sources]


def outlines(d):
    """The vertices of each piece of a path, in pixels."""
    pieces = (np.array(re.findall(r"-?\d+", piece), int) for piece in d.split("M")[1:])
    return [piece.reshape(-1, 2).cumsum(axis=0) for piece in pieces]


def tinted_positive(figure, frame, points):
    plane = figure.panels[0]
    pixels = np.vstack(outlines(plane.marks(points)))
    rings = outlines(plane.layers[1].frames[frame])
    return sum(Path(ring).contains_points(pixels) for ring in rings) % 2 == 1


@pytest.mark.parametrize("name", ALL)
def test_output_is_small_and_can_be_compared(name):
    figure = ALL[name](X, y)
    page = html(figure)
    assert len(page.encode()) < 60_000
    assert 2 <= len(figure.readouts) <= 40
    assert len(stills(figure)) == len(figure.panels)
    assert not re.search(r"\bid=|\bnan\b|\binf\b|0x|−0[^.]|base64", page + repr(figure))
    lengths = {len(layer.frames) for panel in figure.panels for layer in panel.layers}
    assert lengths == {1, len(figure.readouts)}
    assert page == html(ALL[name](X, y))


@pytest.mark.parametrize("name", sorted(set(ALL) - {"smo"}))  # SMO breaks ties by the last bit
def test_rounding_error_does_not_show(name):
    noise = 1 + 1e-14 * np.random.default_rng(0).normal(size=X.shape)
    assert html(ALL[name](X * noise, y)) == html(ALL[name](X, y))


@pytest.mark.parametrize("name", PLANAR)
@pytest.mark.parametrize(
    "points",
    [data.xor()[0], np.zeros((4, 2)), [[1, 5], [2, 5], [3, 5], [4, 5]], X[:4] * [1e4, 1e-4]],
    ids=["xor", "one point", "constant feature", "unlike scales"],
)
def test_awkward_data_is_drawn(name, points):
    extra = {"lam": 0.1} if name == "descent_against_newton" else {}
    figure = PLANAR[name](points, [True, False, False, True], **extra)
    assert stills(figure)
    assert not re.search(r"\bnan\b|\binf\b", html(figure))


def test_perceptron_follows_the_worked_example():
    primal, dual = (f(*data.three_points()) for f in (live.perceptron, live.dual_perceptron))
    assert re.findall(r"sample (\d)", " ".join(primal.readouts)) == list("1333133")
    assert primal.readouts[-1].endswith("w = (1, 1), b = −3; 0 misclassified.")
    assert dual.readouts[-1] == primal.readouts[-1] + " α = (2, 0, 5)."
    assert dual.panels[0].layers == primal.panels[0].layers
    assert tinted_positive(primal, -1, [[1.6, 1.5], [1.4, 1.5]]).tolist() == [True, False]


def test_a_run_that_is_cut_short_says_so():
    assert "not separable" in live.perceptron(*data.xor()).readouts[-1]


@pytest.mark.parametrize(
    "draw, model",
    [
        (partial(live.margin_against_C, Cs=[0.5]), SVM(0.5)),
        (partial(live.kernel_width, sigmas=[0.5], C=3), SVM(3, "rbf", gamma=2)),
        (partial(live.penalty_path, lams=[0.1]), LogisticRegression(0.1)),
        (partial(live.smo, C=0.5), SVM(0.5)),
        (live.separation, LogisticRegression(np.inf)),
    ],
)
def test_regions_are_the_fitted_models(draw, model):
    s = model.fit(X, y).decision_function(X)
    clear = np.abs(s) > 0.1
    np.testing.assert_array_equal(tinted_positive(draw(X, y), -1, X[clear]), s[clear] > 0)


def test_known_margin_and_dual_objective():
    assert "1.414; 2 support" in live.margin_against_C(*data.three_points(), [9]).readouts[0]
    assert live.smo(*data.five_points(), C=10, tol=1e-9).readouts[-1].endswith("W = 2.5.")


def test_smo_moves_along_its_segment():
    _, segments, _, before, after = live.smo(X[:30], y[:30]).panels[1].layers
    for segment, *marks in zip(segments.frames, before.frames, after.frames, strict=True):
        ((a, b),) = outlines(segment)
        for (point,) in outlines("".join(marks)):
            assert np.linalg.norm(point - a) + np.linalg.norm(b - point) < np.hypot(*b - a) + 2


def test_newton_reaches_the_estimate():
    model = LogisticRegression(np.inf).fit(X[:, :1], y)
    last = live.descent_against_newton(X[:, 0], y).readouts[-1].replace("−", "-")
    theta = np.array(re.search(r"Newton, θ = \((.*), (.*)\)", last).groups(), float)
    np.testing.assert_allclose(theta, np.append(model.coef_, model.intercept_), rtol=1e-3)


def test_iterative_scaling_solves_the_five_outcomes():
    labels = list("AAB") + list("CCDDEEE")
    figure = live.iterative_scaling([None] * 10, labels, [lambda x, k: k in "AB"])
    likelihood = -(0.3 * np.log(3 / 20) + 0.7 * np.log(7 / 30))
    assert f"−{likelihood:.4g};" in figure.readouts[-1]


def test_each_class_ends_in_its_own_softmax_region():
    corners = np.array([[0.0, 1], [1, -1], [-1, -1]])
    plane = live.softmax_training(corners, list("abc")).panels[0]
    pixels = np.vstack(outlines(plane.marks(corners)))
    inside = [Path(*outlines(each.frames[-1])).contains_points(pixels) for each in plane.layers[:3]]
    np.testing.assert_array_equal(inside, np.eye(3))


@pytest.mark.parametrize("draw", [live.separation, live.softmax_training])
@pytest.mark.parametrize("scale, offset", [([8, 900], [165, 4000]), (1, 50), (1e-3, 0), (1e3, 0)])
def test_descent_on_raw_columns_reaches_the_estimate(draw, scale, offset):
    raw = X * scale + offset
    figure, s = draw(raw, y), LogisticRegression(np.inf).fit(raw, y).decision_function(raw)
    loss = np.logaddexp(0, -(2 * y - 1) * s).mean()
    assert f"J = {loss:.4g}" in figure.readouts[-1]
    clear = np.abs(s) > 0.1
    np.testing.assert_array_equal(tinted_positive(figure, -1, raw[clear]), s[clear] > 0)
    assert "ran on standardised features" in figure.caption
    assert "standardise" not in draw(X, y).caption


def test_a_chosen_learning_rate_applies_to_the_features_as_given():
    raw = X + 50
    figure = live.separation(raw, y, learning_rate=1e-3, steps=1)
    assert f"‖w‖ = {np.linalg.norm(1e-3 * (y - 0.5) @ raw / len(y)):.4g}," in figure.readouts[0]
    assert figure.caption.endswith("standardise them.")


@pytest.mark.parametrize("scale, offset", [(1, 0), ([0.01, 900], [165, 4000])])
@pytest.mark.parametrize(
    "third, start", [(2, "On separable"), (1, "A line separates"), (0.5, "These classes overlap")]
)
def test_the_caption_says_whether_the_classes_are_separable(third, start, scale, offset):
    points = np.array([[0, 0], [1, 0], [third, 0], [3, 0], [0, 1], [3, 1]]) * scale + offset
    assert live.separation(points, [0, 0, 1, 1, 0, 1], steps=5).caption.startswith(start)


@pytest.mark.parametrize("draw", [live.perceptron, live.dual_perceptron])
def test_the_perceptron_tells_bad_scales_from_overlap(draw):
    points, labels = data.three_points()
    figure = draw(points + 1000, labels)
    assert "are separable, but need more updates" in figure.readouts[-1]
    assert figure.caption.endswith("standardise them.")
    assert "standardise" not in draw(*data.xor()).caption


@pytest.mark.parametrize("name", sorted(set(PLANAR) - {"descent_against_newton"}))
@pytest.mark.parametrize("scale", [[1, 3], [3.5, 1], [1, 1000]])
def test_samples_fill_the_plane(name, scale):
    points = (X / np.ptp(X, axis=0) * scale + 10)[np.abs(X.sum(axis=1)) > 1]
    plane = PLANAR[name](points, points @ np.divide(1, scale) > np.sum(np.divide(10, scale)))
    plane = plane.panels[0]
    assert np.all(np.ptp(np.vstack(outlines(plane.marks(points))), axis=0) > 0.8 * plane.size)


def test_the_plane_of_the_parameters_keeps_right_angles():
    figure = live.descent_against_newton(X[:, 0] + 50, y)
    across, up = (figure.panels[0].high - figure.panels[0].low) / figure.panels[0].size
    assert across == pytest.approx(up, rel=1 / 500)  # the axes' lengths are whole pixels
    assert figure.caption.endswith("standardise them.")


@pytest.mark.parametrize("scale", [1e-3, 1e4])
@pytest.mark.parametrize("draw", [live.margin_against_C, live.penalty_path, live.kernel_width])
def test_a_default_sweep_does_not_depend_on_the_units(draw, scale):
    unit = (X - X.mean(axis=0)) / X.std(axis=0)
    figure, expected = draw(unit * scale, y), draw(unit, y)
    unitless = r"\d+ support vectors, \d+ misclassified|b = \S+"
    for readout, same in zip(figure.readouts, expected.readouts, strict=True):
        assert re.search(unitless, readout).group() == re.search(unitless, same).group()
    assert not re.search(r"[Cλσ] = 0[ :)]", " ".join(figure.readouts))


@pytest.mark.parametrize("name", ["margin_against_C", "penalty_path", "kernel_width", "smo"])
def test_the_caption_names_a_feature_that_outweighs_the_other(name):
    table = pd.DataFrame(X[:30], columns=["depth", "mass"])
    assert "spread" not in PLANAR[name](table + 100, y[:30]).caption
    caption = PLANAR[name](table * [0.05, 1], y[:30]).caption
    assert "mass has a much larger spread than depth" in caption


def test_a_chinese_character_takes_the_room_of_two_letters():
    def legend(labels):
        (svg,) = stills(live.perceptron(np.eye(2), labels))
        return [g.get("transform") for g in svg.findall("{*}g")], "".join(svg.itertext())

    assert legend(["不及格", "及格"])[0] == legend(["failed", "pass"])[0]
    assert re.search("长+…", legend(["长" * 30, "短"])[1]).group() == "长" * 19 + "…"


@pytest.mark.parametrize("count", [1, 40, 41, 300, 10_001])
def test_thinning_keeps_both_ends(count):
    kept = thin(count)
    assert (kept[0], kept[-1], len(set(kept))) == (0, count - 1, min(count, 40))


@pytest.mark.parametrize("name", PLANAR)
@pytest.mark.parametrize(
    "points, labels, message",
    [
        (np.eye(3), [0, 1, 1], "features"),
        (X, y[:50], "one for each label"),
        ([[0, np.nan], [1, 1]], [0, 1], "NaN"),
        (pd.DataFrame([[0, None], [1, 1]], dtype="Int64"), [0, 1], "NaN"),
        ([[0, np.inf], [1, 1]], [0, 1], "beyond"),
        ([["a", 0], ["b", 1]], [0, 1], "numbers"),
        ([[0, 1], [1]], [0, 1], "same length"),
        (np.eye(2), ["a", None], "missing"),
        (np.eye(2), [1, 1], "classes"),
        (X, range(100), "classes"),
        (np.zeros((501, 2)), np.arange(501) % 2, "at most 500 rows"),
    ],
)
def test_bad_data_is_refused(name, points, labels, message):
    with pytest.raises(ValueError, match=message) as refusal:
        PLANAR[name](points, labels)
    assert refusal.value._render_traceback_() == [f"✗ {refusal.value}"]


@pytest.mark.parametrize(
    "draw, message",
    [
        (partial(live.smo, C=np.inf), "C must"),
        (partial(live.smo, C="big"), "C must"),
        (partial(live.kernel_width, C=[1, 2]), "one number"),
        (partial(live.leave_one_out, C=np.inf), "separable"),
        (partial(live.iterative_scaling, features=[lambda x, k: -k]), "non-negative"),
        (partial(live.smo, tol=2), "tol must"),
        (partial(live.margin_against_C, Cs=range(1, 42)), "1 to 40"),
        (partial(live.perceptron, order=[100]), "order"),
        (partial(live.separation, steps=10**6), "steps"),
        (partial(live.descent_against_newton, lam=1, learning_rate=1e3), "diverged"),
        (lambda X, y: live.descent_against_newton(X[:, 0], X[:, 0] > 0), "separable"),
        (partial(live.iterative_scaling, features=[lambda x, k: np.nan]), "NaN"),
        (partial(live.iterative_scaling, features=FEATURES * 21), "60 features"),
    ],
)
def test_bad_settings_are_refused(draw, message):
    with pytest.raises(ValueError, match=message) as refusal:
        draw(X, y)
    assert refusal.value._render_traceback_() == [f"✗ {refusal.value}"]


def test_a_fault_in_the_readers_own_function_keeps_its_traceback():
    with pytest.raises(ValueError) as fault:
        live.decision_regions(X, y, [lambda Z: float("a")], ["a"])
    assert not hasattr(fault.value, "_render_traceback_")


@pytest.mark.parametrize(
    "draw",
    [live.l1_path, partial(live.penalty_path, lams=[1, 0.1, 0.01]), live.widest_margin],
)
def test_the_cursor_moves_the_same_way_as_the_slider(draw):
    layers = [layer for panel in draw(X, y).panels for layer in panel.layers if layer.frames[1:]]
    [cursor] = [each for each in layers if re.fullmatch(r"M\d+ 0v\d+", each.frames[0])]
    assert np.all(np.diff([int(d[1:].split()[0]) for d in cursor.frames]) > 0)
