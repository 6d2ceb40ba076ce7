"""The error for a display that cannot be given one meaning."""


class Refused(ValueError):
    """The LaTeX is unreadable or ambiguous. The message says what to write or to bind instead."""


class Unbound(Refused):
    """The LaTeX has a symbol that has been given no meaning."""

    def __init__(self, message: str, symbol: str) -> None:
        super().__init__(message)
        self.symbol = symbol


def ambiguous(what: str, remedy: str) -> Refused:
    return Refused(f"{what} can be read in two ways. {remedy}")
