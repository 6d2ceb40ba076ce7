import numpy as np
from trials import Trial

from glmlib.maths.losses import HingeLoss, LogisticLoss, sigmoid
from glmlib.maths.margins import augment

FOUR = augment(np.array([[0.0], [0], [1], [1]]))
SEPARATED = LogisticLoss(FOUR, np.array([0, 1, 1, 1]))


def hessian_in_passes(n, N, D):
    """Count multiplications: n for each entry on or above the diagonal, against two products."""
    return n * sum(range(1, D + 2)) / (2 * N * (D + 1))


def hinge_losses(point, merge):
    """With this w, b and label, the three samples have the margins −1, 0 and a."""
    theta, label = np.array([2, 0.5]), -1
    X = augment((label * np.array([[-1], [0], [point["a"]]]) - theta[1]) / theta[0])
    rows = np.tile(X.mean(axis=0), (3, 1)) if merge else X
    return HingeLoss.loss(rows @ theta, label).sum()


def newton_step(theta):
    return np.linalg.solve(SEPARATED.hessian(theta), -SEPARATED.gradient(theta))


def trial_probabilities(_):
    theta = np.array([0.7, -0.4])
    p = sigmoid(FOUR @ theta)
    return p + p * (1 - p) * (FOUR @ newton_step(theta))


def loss_after_many_steps(_):
    theta = np.zeros(2)
    for _ in range(20):
        theta += newton_step(theta)
    return SEPARATED.value(theta)


TRIALS = {
    "ex-fast-count": {
        "rounds": Trial(
            lambda _: hessian_in_passes(n=10, N=10, D=998),
            right=["(998 + 2)/4", "1000/4", r"\frac{999 \cdot 1000}{4 \cdot 999}"],
            wrong=["998/4", "125", "(D + 2)/4"],
        ),
        "sampled": Trial(
            lambda point: hessian_in_passes(**point),
            right=[
                "(n/N)*(D+2)/4",
                "n(D+2)/(4N)",
                r"\frac{n}{N}\left(\frac{D}{4} + \frac12\right)",
            ],
            wrong=["n/N", "n D/(4N)", "n(D+2)/4", "5n/N"],
        ),
    },
    "ex-fast-merge": {
        "merged": Trial(
            lambda point: hinge_losses(point, merge=True),
            right=["3 max(0, 1 - (a-1)/3)", "max(4-a, 0)", "[4 - a]_+", r"4 - \min(a, 4)"],
            wrong=["abs(4 - a)", "3 + max(0, 1 - a)", "3 max(0, 2 - a)"],
        ),
        "total": Trial(
            lambda point: hinge_losses(point, merge=False),
            right=["2 + 1 + max(0, 1-a)", "max(3, 4 - a)", r"4 - \min(a, 1)"],
            wrong=["3", "max(0, 4 - a)", "1 + max(0, 1 - a)/3"],
        ),
    },
    "ex-fast-separated": {
        "trial": Trial(
            trial_probabilities,
            right=["0.5, 0.5, 1, 1", "[1/2, 1/2, 1, 1]", r"q = (\frac12, \frac12, 1, 1)"],
            wrong=["(0, 1, 1, 1)", "(1/2, 1)", "(1, 1, 1/2, 1/2)"],
        ),
        "least": Trial(
            loss_after_many_steps,
            right=["ln(2)/2", r"\ln\sqrt{2}", "0.347", "-2*log(1/2)/4"],
            wrong=["1/2", "ln(2)/4", "W"],
        ),
    },
}
