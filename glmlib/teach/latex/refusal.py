"""The error for a display that cannot be given one meaning."""

from glmlib.teach.language import gettext


class Refused(ValueError):
    """The LaTeX is unreadable or ambiguous. The message says what to write or to bind instead.

    A student is told only the ``reason``. An author, who can bind a symbol, also reads ``advice``,
    which goes on from it, and the LaTeX that was being ``read``.
    """

    def __init__(self, reason: str, advice: str = "", read: str | None = None) -> None:
        super().__init__(("" if read is None else f"in `{read}`, ") + reason + advice)
        self.reason = reason
        self.advice = advice

    def within(self, latex: str) -> Refused:
        return Refused(self.reason, self.advice, latex)


class Unbound(Refused):
    """The LaTeX has a symbol that has been given no meaning."""

    def __init__(self, message: str, symbol: str) -> None:
        super().__init__(message)
        self.symbol = symbol


def ambiguous(what: str, remedy: str = "", advice: str = "") -> Refused:
    if remedy:
        reason = gettext("{what} can be read in two ways. {remedy}")
    else:
        reason = gettext("{what} can be read in two ways")
    return Refused(reason.format(what=what, remedy=remedy), advice)
