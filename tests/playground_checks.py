"""Hold what the playground shows to glmlib's estimators. Its tests run here and in a browser."""

import re

import numpy as np

from glmlib import SVM, LogisticRegression, Perceptron

N = 40
SHOWN = 2e-3  # the last printed digit, and the solvers' tolerances
DRAWN = 0.02  # in the score, along a drawn boundary


def request(model, seed):
    """Forty points, separable if the model needs that, with settings that vary by the seed."""
    rng = np.random.default_rng(seed)
    classes = np.resize(range(3 if model == "softmax" else 2), N)
    X = np.array([[1.2, 0.8], [-1.2, -0.8], [-1, 2]])[classes] + rng.normal(size=(N, 2))
    if model in ("perceptron", "hard"):
        X[:, 0] = np.where(classes == 0, 1, -1) * (0.25 + np.abs(X[:, 0])) + X[:, 1] / 2 + 0.5
    points = np.c_[np.clip(np.round(8 * X) / 8, -4, 4), classes].tolist()
    C, sigma, lam = [(1, 1, 0.01), (0.1, 2, 0.1), (10, 0.5, 0.001)][seed % 3]
    return {"model": model, "points": points, "C": C, "sigma": sigma, "lam": lam}


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+\.\d+", text.replace("−", "-"))]


def estimator(asked):
    return {
        "perceptron": Perceptron(),
        "hard": SVM(C=np.inf),
        "soft": SVM(C=asked["C"]),
        "kernel": SVM(C=asked["C"], kernel="rbf", gamma=0.5 / asked["sigma"] ** 2, tol=1e-10),
    }.get(asked["model"]) or LogisticRegression(C=1 / (N * asked["lam"]))


def assert_agrees(asked, answer):
    """The number on each point, the weights, and the place of each drawn boundary."""
    model, table = asked["model"], np.array(asked["points"])
    X, classes = table[:, :2], table[:, 2]
    y = classes if model == "softmax" else np.where(classes == 0, 1, -1)
    fitted = estimator(asked).fit(X, y)
    shown = np.array([numbers(note["text"]) for note in answer["notes"]])
    if model in ("logistic", "softmax"):
        probabilities = fitted.predict_proba(X)[:, -shown.shape[1] :]
        np.testing.assert_allclose(shown, probabilities, atol=SHOWN)
    else:
        np.testing.assert_allclose(shown[:, -1], y * fitted.decision_function(X), atol=SHOWN)
    if "w" in answer["facts"]:
        parameters = numbers(answer["facts"]["w"] + answer["facts"]["b"])
        np.testing.assert_allclose(parameters, [*fitted.coef_[0], *fitted.intercept_], atol=SHOWN)
    if model in ("hard", "soft"):
        np.testing.assert_allclose(shown[:, 0] * y @ X, fitted.coef_[0], atol=10 * SHOWN)

    paths = [path for s in answer["shapes"] if s["style"] == "boundary" for path in s["paths"]]
    scores = fitted.decision_function(np.concatenate(paths).reshape(-1, 2))
    if model == "softmax":
        scores = np.diff(np.sort(scores), axis=1)[:, -1]
    assert np.quantile(np.abs(scores), 0.9) < DRAWN
