"""Find a labelled display, test it, and tell the reader what happened."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from glmlib.teach.console import say
from glmlib.teach.failure import CheckFailed
from glmlib.teach.language import in_english
from glmlib.teach.latex import source
from glmlib.teach.latex.notebook import NoNotebook, shell
from glmlib.teach.latex.tokens import tokenise

NOT_RUN = "○ Not run:"


def verify(
    label: str,
    test: Callable[[list[str]], None],
    symbols: Mapping[str, Any],
    indices: Mapping[str, Any],
) -> None:
    """``test`` takes the display's tokens, and raises a ValueError unless they hold.

    The symbols and indices are those that it uses, for `make slips` to plant its slips in.
    """
    if "google.colab" in sys.modules:
        say(f"{NOT_RUN} Colab does not keep the notebook's file where this check can read it.")
        return
    try:
        equation = source.find(label)
    except NoNotebook as reason:
        if shell() is None:  # a script has no reader to see the line
            raise CheckFailed(f"The check of {label} cannot run: {reason}.") from None
        say(f"{NOT_RUN} {reason}.")
        return
    name = equation.name[:1].upper() + equation.name[1:] if equation.name else label
    try:
        with in_english():  # the evaluator also words its refusals for students
            test(tokenise(equation.latex))
    except ValueError as error:
        raise CheckFailed(f"{name}, in the saved file: {error}.") from None
    except RecursionError:
        raise CheckFailed(f"{name}: it has too many terms or brackets. Split it in two.") from None
    say(f"✓ {name}: holds as printed in the saved file")
