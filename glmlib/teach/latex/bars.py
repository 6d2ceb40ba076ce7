"""Tell the bar that opens a norm or an absolute value from the one that closes it."""

from glmlib.teach.language import gettext
from glmlib.teach.latex.marks import ends_operand
from glmlib.teach.latex.refusal import ambiguous
from glmlib.teach.latex.tokens import CLOSERS, OPENERS, gap, spaced

BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}


def pair_bars(tokens: list[str]) -> list[str]:
    """Each bar with its side. One with no partner, as in KL(P ‖ Q), separates arguments."""
    paired = list(tokens)
    waiting: list[list[int]] = [[]]  # for each open bracket, the places of its open bars

    def give_up() -> None:
        for lone in waiting.pop():
            paired[lone] = r"\mid"

    for place, token in enumerate(tokens):
        if token in BARS:
            open_bars = waiting[-1]
            side = getattr(token, "side", "")
            follows_operand = place > 0 and ends_operand(paired[place - 1])
            can_close = bool(open_bars) and tokens[open_bars[-1]] == token
            if can_close and (side == "r" or (follows_operand and not side)):
                open_bars.pop()
                paired[place] = BARS[token][1]
                continue
            may_close_earlier = follows_operand and not side and BARS[token][1] in paired[:place]
            if may_close_earlier and tokens[place + 1 : place + 2] in (["+"], ["-"]):
                remedy = gettext(r"Write `\left{bar}…\right{bar}`").format(bar=token)
                raise ambiguous(gettext("the pairing of its bars"), remedy)
            open_bars.append(place)
            paired[place] = spaced(BARS[token][0], gap(token))
        elif token.startswith(OPENERS):
            waiting.append([])
        elif token.startswith(CLOSERS) and len(waiting) > 1:
            give_up()
    while waiting:
        give_up()
    return paired
