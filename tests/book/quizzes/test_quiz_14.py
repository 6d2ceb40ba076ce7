"""The answers of chapter 14's quiz."""

import numpy as np
from printed_quiz import chosen, right
from pytest import approx
from scipy import stats
from scipy.optimize import brentq
from sklearn import metrics
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from glmlib.maths.losses import HingeLoss, LogisticLoss, PerceptronLoss, sigmoid


def test_hinge():
    s = np.linspace(-5, 5, 10_001)

    def best(Loss, negative=-1):
        losses = Loss.loss(s, 1), Loss.loss(s, negative)
        return [s[np.argmin(p * losses[0] + (1 - p) * losses[1])] for p in (0.6, 0.9)]

    chosen("quiz-practice-hinge", best(HingeLoss))
    assert best(PerceptronLoss) == approx([0, 0])
    assert best(LogisticLoss, 0) == approx(np.log([1.5, 9]), abs=1e-3)


def test_stretch():
    rng = np.random.default_rng(0)
    s = rng.normal(size=4000)
    y = rng.binomial(1, sigmoid(s))
    before, after = sigmoid(s), sigmoid(3 * s)
    assert metrics.roc_auc_score(y, after) == approx(metrics.roc_auc_score(y, before))
    for measure in metrics.accuracy_score, metrics.precision_score:
        assert measure(y, after > 0.5) == measure(y, before > 0.5)
    top = np.argsort(s)[-800:]
    assert abs(before[top].mean() - y[top].mean()) < 0.04 < 0.1 < after[top].mean() - y[top].mean()
    assert "reliability" in right("quiz-practice-stretch")


def test_costs():
    p, cuts = np.arange(0.0005, 1, 0.001), np.linspace(0, 1, 101)

    def best_cut(alarm, miss):
        return min(cuts, key=lambda cut: np.where(p > cut, (1 - p) * alarm, p * miss).sum())

    chosen("quiz-practice-costs", best_cut(1, 4))
    assert (best_cut(1, 1), best_cut(4, 1)) == approx((0.5, 0.8))
    assert brentq(lambda p: p / (1 - p) - 1 / 4, 0, 0.9) == approx(best_cut(1, 4))


def test_paired():
    def ratio(won, lost, both_wrong):
        sizes = [won, lost, both_wrong, 1000 - won - lost - both_wrong]
        first, second = np.repeat([[1, 0, 0, 1], [0, 1, 0, 1]], sizes, axis=1)
        assert first.sum() - second.sum() == 20 and np.sum(first != second) in (30, 300)
        return round(stats.ttest_rel(first, second).statistic, 1)

    for both_wrong in 0, 300:  # so either study may have the higher accuracies
        assert (ratio(25, 5, both_wrong), ratio(160, 140, both_wrong)) == (3.7, 1.2)
    assert "with 30 disagreements" in right("quiz-practice-paired")


def test_copies():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1000, 2)), rng.integers(2, size=1000)

    def accuracy(rows, folds):
        patient = np.repeat(np.arange(1000), rows)
        splits = folds.split(patient, groups=patient if isinstance(folds, GroupKFold) else None)
        return cross_val_score(KNeighborsClassifier(1), X[patient], y[patient], cv=splits).mean()

    random = KFold(5, shuffle=True, random_state=0)
    chosen("quiz-practice-copies", accuracy(5, random), tol=0.005)
    assert accuracy(2, random) == approx(0.9, abs=0.03)
    assert accuracy(5, GroupKFold(5)) == approx(0.5, abs=0.05)
