"""What the playground says, in the language of its page. A name in braces is filled in."""

from ..catalogue import gettext

ONE_CLASS = gettext("There is nothing to separate yet. Add points of two classes.")
PERCEPTRON_NEVER_STOPS = gettext(
    "No line separates these classes, so the perceptron would go on making mistakes for ever."
)
NO_HARD_MARGIN = gettext(
    "No line separates these classes, so the hard-margin problem has no solution."
)
NO_ESTIMATE = gettext(
    "The classes are separated, so with λ = 0 there is no best model: longer weights always lower "
    "the loss. Raise λ, or make the classes overlap."
)
NOT_PASSED = gettext("Your code does not pass its exercise yet. Mend it there, and come back.")
RAISED = gettext("On these points your code raised {error}")
NOT_FINITE = gettext("the result is not finite")

STEP = gettext("This is step {step} of {steps}, and not yet the answer.")
UNFINISHED = gettext("A solution exists, but the solver stopped short of it after {steps:,} steps.")
TWO_CLASSES_ONLY = gettext("This model takes two classes, so it leaves out the squares.")
PERCEPTRON = gettext("The perceptron has stopped, with every point on its own side.")
HARD = gettext("This is the widest empty strip. Rings mark the support vectors, each with its α.")
SOFT = gettext(
    "Rings mark the support vectors. A dashed ring has α = C, and a solid one is on its edge."
)
NO_FREE_VECTOR = gettext(
    "No support vector is free, so b is the middle of the values that are optimal."
)
FLAT = gettext("The score is the same everywhere, so there is no boundary.")
LOGISTIC = gettext("The dashed lines are where one class has the probability 0.75, and then 0.9.")
SOFTMAX = gettext("A class's colour deepens where its probability passes 0.75, and then 0.9.")
ON_ONE_LINE = gettext("All the points lie on one line, so other models fit them equally well.")

MARGIN = gettext("geometric margin")
HALF_WIDTH = "1 / ‖w‖"
UPDATES = gettext("updates")
SUPPORT_VECTORS = gettext("support vectors")
AT_BOUND = gettext("with α = C")
MISTAKES = gettext("misclassified")
MEAN_LOSS = gettext("mean loss")
WEIGHTS_OF = gettext("w and b of class {number}")
POINT = gettext("functional margin {margin}")
SVM_POINT = gettext("α = {alpha}, functional margin {margin}")
LEFT_OUT = gettext("left out")
