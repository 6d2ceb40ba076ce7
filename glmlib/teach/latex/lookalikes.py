"""Notation that the grammar would take for a product, because each of its letters has a value."""

from glmlib.teach.language import gettext
from glmlib.teach.latex import marks
from glmlib.teach.latex.advice import BIND_DERIVATIVE
from glmlib.teach.latex.refusal import ambiguous
from glmlib.teach.latex.symbols import Match
from glmlib.teach.latex.tokens import NUMBER, closing, spell


def refuse_lookalikes(marked: list[str], bound: list[Match]) -> None:
    def text(token: str) -> str:
        if token.startswith(marks.VALUE):
            return spell(bound[int(token[1:])].tokens)
        return token.removeprefix(marks.INDEX)

    for place, token in enumerate(marked):
        if token == r"\frac":
            below = marked[closing(marked, place + 1) + 2 :]
            is_over_dx = text(below[0]) == "d" and below[1:] and marks.starts_factor(below[1])
            if is_over_dx and text(marked[place + 2]) == "d":
                what = gettext(r"`\frac{d}{dx}`, where d has a value,")
                raise ambiguous(what, advice=f". {BIND_DERIVATIVE}")
        elif token.startswith(marks.VALUE) and _has_its_indices_next(marked, place, bound):
            name = text(token)
            advice = f". Bind `{name}(…)` with its brackets, or give its parameters other names"
            raise ambiguous(f"`{name}(…)`, whose function takes indices,", advice=advice)


def _has_its_indices_next(marked: list[str], place: int, bound: list[Match]) -> bool:
    """As in p(x), where p is bound to `lambda x: …` and so is a value that needs no brackets."""
    match = bound[int(marked[place][1:])]
    if marked[place + 1 : place + 2] != ["("] or ")" not in marked[place:]:
        return False
    inside = marked[place + 2 : marked.index(")", place)]
    letters = [t for t in inside if t not in (",", "+", "-", r"\mid") and not NUMBER.fullmatch(t)]
    needs = {marks.INDEX + name for name in match.needs if name not in match.slots}
    return bool(letters) and set(letters) <= needs
