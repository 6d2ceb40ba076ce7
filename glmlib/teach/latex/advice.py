"""What to write or to bind instead, where the grammar stops."""

import re
from collections.abc import Callable

from glmlib.teach.language import gettext
from glmlib.teach.latex import marks
from glmlib.teach.latex.refusal import Refused
from glmlib.teach.latex.spelling import ARGUMENTS
from glmlib.teach.latex.tokens import OPENERS, RELATIONS, closing, depths

BIND_DERIVATIVE = "Bind the whole derivative to a value from `check.central_difference`"
REMEDIES = {
    r"\nabla": BIND_DERIVATIVE,
    r"\partial": BIND_DERIVATIVE,
    r"\int": "Bind the whole integral to its value",
    r"\lim": r"Write `… \to …`, and test it near the limit with `near=`",
    r"\cdots": r"Write the terms with `\sum` or `\prod`",
    r"\propto": "Write the constant, and use `=`",
    r"\sim": r"Write `\approx`, or state the claim with `=`",
    r"\over": r"Write `\frac{…}{…}`",
    r"\circ": r"Write `\odot` for a product entry by entry, or `f(g(x))` for a composition",
    r"\leftarrow": r'Bind the result of the update, as in {r"w \leftarrow": w_after}',
    r"\mid": "Give each bar its partner, or bind the whole fragment that holds it",
    r"\preceq": r"Swap the sides, and write `\succeq`",
    r"\not": "Write the opposite relation",
    r"\mathop": r"Write `\operatorname{…}`",
    r"\exists": "Bind a value for which the claim holds, and drop the quantifier",
}
SYMBOL = re.compile(r"[A-Za-z]|\\[A-Za-z]+(\{.*\})?")
SYNTAX = re.compile(r"\\(cdot|times|odot|iff|lor|top|[lr](angle|floor|ceil|[vV]ert)|end\{.*)")


def advice(tokens: list[str], place: int, quote: Callable[[list[str]], str]) -> Refused:
    """Why the token at this place cannot be read."""
    before = tokens[place - 1] if place else ""
    if before.startswith((marks.FUNCTION, marks.MEAN)):
        text = gettext("`{name}` is bound to a function. Put its argument in brackets after it")
        return Refused(text.format(name=quote([before])))
    if before == marks.INDICATOR:
        text = gettext(r"`{name}` needs a condition in `\{{ \}}`")
        return Refused(text.format(name=quote([before])), ". Bind it if it is a vector")
    if place >= len(tokens):
        if [*depths([*tokens, ""])][-1][0] > 0 or before.startswith(OPENERS):
            return Refused(gettext("a bracket is never closed. Close it"))
        return Refused(gettext("it ends early. Complete it"))
    token = tokens[place]
    if token == "'":
        text = gettext(r"`'` cannot be worked out. Write `^\top` for a transpose")
        return Refused(text, ", or bind the symbol with its prime")
    if token in (r"\lor", r"\text{or}"):
        text = gettext("`{name}` cannot be worked out. Put the “or” between whole claims")
        return Refused(text.format(name=token))
    # The next three are symbols, of which a student is told only that they are not given.
    if token in REMEDIES:
        return Refused(f"`{token}` cannot be worked out. {REMEDIES[token]}")
    if token.startswith(r"\begin"):
        known = "`aligned`, `pmatrix`, `bmatrix`, `vmatrix` or `cases`"
        return Refused(f"`{token}` is not known. Use {known}")
    if symbol := quote(unbound_symbol(tokens, place)):
        remedy = f'Bind it, as in {{r"{symbol}": value}}'
        return Refused(f"nothing says what `{symbol}` stands for. {remedy}")
    text = gettext("`{token}` is out of place after `{before}`. Mend that")
    reason = text.format(token=quote([token]), before=quote(tokens[:place]))
    return Refused(reason, ", or bind the whole fragment that holds it")


def unbound_symbol(tokens: list[str], place: int) -> list[str]:
    """The symbol at which the grammar stopped, with its arguments and its subscript, if any."""
    token = "".join(tokens[place : place + 1])
    if not SYMBOL.fullmatch(token) or SYNTAX.fullmatch(token) or token in RELATIONS:
        return []
    end = place + 1
    for _ in range(ARGUMENTS.get(tokens[place], 0)):
        end = closing(tokens, end) + 1
    if tokens[end : end + 1] == ["_"]:
        end = closing(tokens, end + 1) + 1
    return tokens[place:end]
