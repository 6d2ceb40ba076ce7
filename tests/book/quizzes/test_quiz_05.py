import re

import numpy as np
import pytest
from printed_quiz import question, right
from sklearn.svm import SVC

from glmlib.maths import kernels
from glmlib.teach import convex
from glmlib.teach.exercises.pencil.definition import Blank
from glmlib.teach.exercises.pencil.evaluation import value


def test_only_one_map_has_the_kernel_as_its_inner_product():
    x, z = 0.7, -1.9
    products = []
    for option in question("quiz-kernel-features").options:
        latex = re.search(r"= (.+)\$", option.text)[1]
        Phi_x, Phi_z = (value(Blank("map", "", "", latex), latex, {"x": a}) for a in (x, z))
        products.append(np.dot(Phi_x, Phi_z))
        assert np.isclose(products[-1], 4 * x * z + 9 * x**2 * z**2) == option.is_right
    assert products[0] - products[3] == pytest.approx(6 * x * z**2 + 6 * x**2 * z)
    assert products[1] == pytest.approx(16 * x * z + 81 * x**2 * z**2)


def test_only_a_negative_eigenvalue_tells_kernels_from_other_functions():
    def least_eigenvalue(G):
        return np.linalg.eigvalsh(G).min(axis=-1)

    x = np.linspace(-1, 1, 5)
    linear, distances = np.outer(x, x), np.abs(x[:, None] - x)
    assert linear[0, -1] < 0 and least_eigenvalue(linear) > -1e-12
    assert least_eigenvalue(linear - 1) < -0.1
    assert least_eigenvalue(np.exp(-(distances**2))) > 0
    assert least_eigenvalue(np.exp(-(distances**4))) < -0.1
    assert (np.exp(-(distances**4)) > 0).all()

    # That last function passes on a thousand sets of points that are far enough apart.
    sets = np.random.default_rng(0).uniform(1, 2, (1000, 5)).cumsum(axis=1)
    assert (least_eigenvalue(np.exp(-((sets[:, :, None] - sets[:, None]) ** 4))) > 0).all()
    assert "has a negative eigenvalue" in right("quiz-kernel-evidence")


def test_a_part_outside_the_span_adds_to_the_penalty_and_changes_no_score():
    rng, y = np.random.default_rng(1), np.array([1, -1, 1, -1])
    features = rng.normal(size=(4, 9)) * np.arange(1, 10)  # the later features are the larger
    outside = np.eye(9) - np.linalg.pinv(features) @ features
    w, rest = convex.svm_primal(features, y, C=1)[0], outside @ rng.normal(size=9)
    assert outside @ w == pytest.approx(0, abs=1e-6) and (np.abs(w) > 1e-5).all()
    assert features @ (w + rest) == pytest.approx(features @ w)
    assert (w + rest) @ (w + rest) > w @ w + 0.1
    assert "adds to the penalty, and changes no training score" in right("quiz-kernel-span")


def ring(seed):
    """Standardised points, which are positive near the origin."""
    X = np.random.default_rng(seed).normal(size=(150, 2))
    return X, np.where(np.linalg.norm(X, axis=1) < 1.1, 1, -1)


def gaussian_svm(X, y, sigma, C=10):
    return SVC(C=C, gamma=1 / (2 * sigma**2)).fit(X, y)


def test_only_wider_bumps_help_a_kernel_that_is_too_narrow():
    (X, y), new, sigma = ring(0), ring(1), 0.005
    narrow = gaussian_svm(X, y, sigma)
    assert narrow.score(X, y) == 1
    assert np.isclose(narrow.decision_function(new[0]), narrow.intercept_, atol=1e-3).mean() > 0.9
    for other in (sigma, 1000), (sigma, 0.1), (sigma / 10, 10):
        assert gaussian_svm(X, y, *other).score(*new) < narrow.score(*new) + 0.03
    assert gaussian_svm(X, y, 100 * sigma).score(*new) > narrow.score(*new) + 0.3
    assert r"larger $\sigma$" in right("quiz-kernel-width")


def test_only_stretching_one_coordinate_cannot_be_undone_by_the_width():
    (X, y), (Z, y_new) = ring(0), ring(1)
    G = kernels.gaussian(X, X, 1 / 2)
    for changed, sigma in (X + [100, 0], 1), (X + 100, 1), (100 * X, 100):
        np.testing.assert_allclose(kernels.gaussian(changed, changed, 0.5 / sigma**2), G, atol=1e-9)

    def best(scale):
        widths = np.geomspace(0.1, 1000, 13)
        return max(gaussian_svm(X * scale, y, each).score(Z * scale, y_new) for each in widths)

    assert best([100, 1]) < best([1, 1]) - 0.1
    assert "Multiplying the first coordinate" in right("quiz-kernel-units")
