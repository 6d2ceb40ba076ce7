import cvxpy as cp
import numpy as np
import pytest
from printed_quiz import chosen, question, right

from glmlib.algorithms.smo import smo
from glmlib.maths import duality, margins
from glmlib.teach import convex, data

X, Y = data.five_points()


def hard_margin(X, y):
    *_, last = smo(X @ X.T, y, np.inf, tol=1e-10)
    return last.alpha, duality.weights(X, y, last.alpha), last.b


def test_asking_for_a_functional_margin_of_2_only_doubles_the_numbers():
    _, w, b = hard_margin(X, Y)
    theta = cp.Variable(3)
    wanted = [cp.multiply(Y, margins.augment(X) @ theta) >= 2]
    convex.solve(cp.Problem(cp.Minimize(cp.sum_squares(theta[:2]) / 2), wanted))
    assert theta.value == pytest.approx([*(2 * w), 2 * b], abs=1e-5)
    margin = margins.geometric_margins(X, Y, theta.value[:2], theta.value[2]).min()
    assert margin == pytest.approx(margins.geometric_margins(X, Y, w, b).min())
    assert margin == pytest.approx(2 / np.linalg.norm(theta.value[:2]))
    assert "weights double, and the geometric margin stays" in right("quiz-hard-scale")


def test_a_problem_that_is_not_convex_can_have_the_optima_6_and_5():
    J, c = np.array([7, 6, 4]), np.array([-1, -1, 1])  # θ takes three values
    W = (J + np.linspace(0, 5, 51)[:, None] * c).min(axis=1)
    assert W[0] == 4
    assert f"{J[c <= 0].min()} for the primal, and {W.max():g} for" in right("quiz-hard-bounds")
    for option in question("quiz-hard-bounds").options:
        primal, dual = (int(word) for word in option.text.split() if word.isdigit())
        assert (4 <= dual <= primal <= 7) == option.is_right


def test_the_dual_shows_which_samples_matter_and_has_none_of_the_other_merits():
    alpha, w, b = hard_margin(X, Y)
    directly = convex.svm_primal(X[alpha > 0], Y[alpha > 0])
    assert not alpha.all() and [*directly[0], directly[1]] == pytest.approx([*w, b], abs=1e-5)
    assert len(alpha) > len(w) + 1
    X_xor, y_xor = data.xor()
    with pytest.raises(ValueError, match="unbounded"):
        convex.svm_dual(X_xor @ X_xor.T, y_xor)
    assert "which samples matter" in right("quiz-hard-why-dual")


def test_the_wall_at_2_pushes_with_the_strength_3():
    theta = cp.Variable()
    wall = theta - 2 <= 0
    convex.solve(cp.Problem(cp.Minimize((theta - 5) ** 2 / 2), [wall]))
    chosen("quiz-hard-wall", np.hstack([theta.value, wall.dual_value]), tol=1e-4)


@pytest.mark.parametrize("label", [1, -1])
@pytest.mark.parametrize(("along", "margin"), [(-2, 0.3), (0, 0.9), (1.5, 0.6)])
def test_a_new_sample_inside_the_strip_moves_and_narrows_it(label, along, margin):
    _, w, b = hard_margin(X, Y)
    centre = X.mean(axis=0) + along * np.array([w[1], -w[0]])
    new = centre + (label * margin - w @ centre - b) * w / (w @ w)
    alpha, w_new, b_new = hard_margin(np.vstack([X, new]), np.append(Y, label))
    assert w_new @ w_new > w @ w + 1e-3 and alpha[-1] > 0
    assert np.linalg.matrix_rank([[*w, b], [*w_new, b_new]], tol=1e-4) == 2
    assert "moves, and the strip becomes narrower" in right("quiz-hard-new-sample")
