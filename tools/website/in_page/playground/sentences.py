"""What the playground says. A name in braces is filled in."""

ONE_CLASS = "There is nothing to separate yet. Add points of two classes."
PERCEPTRON_NEVER_STOPS = (
    "No line separates these classes, so the perceptron would go on making mistakes for ever."
)
NO_HARD_MARGIN = "No line separates these classes, so the hard-margin problem has no solution."
NO_ESTIMATE = (
    "The classes are separated, so with λ = 0 there is no best model: longer weights always lower "
    "the loss. Raise λ, or make the classes overlap."
)
NOT_PASSED = "Your code does not pass its exercise yet. Mend it there, and come back."
RAISED = "On these points your code raised {error}"

STEP = "This is step {step} of {steps}, and not yet the answer."
UNFINISHED = "A solution exists, but the solver stopped short of it after {steps:,} steps."
TWO_CLASSES_ONLY = "This model takes two classes, so it leaves out the squares."
PERCEPTRON = "The perceptron has stopped, with every point on its own side."
HARD = "This is the widest empty strip. Rings mark the support vectors, each with its α."
SOFT = "Rings mark the support vectors. A dashed ring has α = C, and a solid one is on its edge."
NO_FREE_VECTOR = "No support vector is free, so b is the middle of the values that are optimal."
FLAT = "The score is the same everywhere, so there is no boundary."
LOGISTIC = "The dashed lines are where one class has the probability 0.75, and then 0.9."
SOFTMAX = "A class's colour deepens where its probability passes 0.75, and then 0.9."
ON_ONE_LINE = "All the points lie on one line, so other models fit them equally well."

MARGIN = "geometric margin"
HALF_WIDTH = "1 / ‖w‖"
UPDATES = "updates"
SUPPORT_VECTORS = "support vectors"
AT_BOUND = "with α = C"
MISTAKES = "misclassified"
MEAN_LOSS = "mean loss"
WEIGHTS_OF = "w and b of class {number}"
FUNCTIONAL_MARGIN = "functional margin"
LEFT_OUT = "left out"
