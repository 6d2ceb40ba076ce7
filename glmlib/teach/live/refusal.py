"""What a reader sees when a figure cannot use its input."""

from collections.abc import Iterator
from contextlib import contextmanager


class CannotDraw(ValueError):
    """The data or a setting will not do. A notebook shows the sentence, and no traceback."""

    def _render_traceback_(self) -> list[str]:  # IPython's hook
        return [f"✗ {self}"]


@contextmanager
def as_refusal() -> Iterator[None]:
    """Pass on the library's refusal as the figure's own.

    Keep the reader's functions out of this block, since a fault in one needs its traceback.
    """
    try:
        yield
    except ValueError as error:
        raise CannotDraw(str(error)) from None
