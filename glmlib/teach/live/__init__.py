"""Figures that move, with no kernel and no network.

Each function shows an algorithm or a model on your data, as a figure with a slider: make it the
last expression of a cell. It opens at its first frame, and its curves grow as it plays. In print,
and where scripts do not run, it is a still picture of a telling frame, with the whole curves.

X is an array or a DataFrame of at most 500 rows, and the labels may be numbers or text; of two
labels, the one that sorts last is positive. A long run is thinned to 40 frames, densest at its
start.

The axes keep your units. Features are used as given, except that ``separation`` and
``softmax_training`` standardise them if gradient descent needs it. The caption tells you when they
do, and when the features' scales spoil a figure.
"""

from glmlib.teach.live.descents import descent_against_newton, separation, softmax_training
from glmlib.teach.live.left_out import leave_one_out
from glmlib.teach.live.perceptrons import dual_perceptron, perceptron
from glmlib.teach.live.regions import decision_regions
from glmlib.teach.live.scaling import iterative_scaling
from glmlib.teach.live.smo_steps import smo
from glmlib.teach.live.sparsity import l1_path
from glmlib.teach.live.sweeps import kernel_width, margin_against_C, penalty_path
from glmlib.teach.live.turning import widest_margin

__all__ = [
    "decision_regions",
    "descent_against_newton",
    "dual_perceptron",
    "iterative_scaling",
    "kernel_width",
    "l1_path",
    "leave_one_out",
    "margin_against_C",
    "penalty_path",
    "perceptron",
    "separation",
    "smo",
    "softmax_training",
    "widest_margin",
]
