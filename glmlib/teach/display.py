"""Notebook output that reads well and is the same on every run."""

import inspect
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from glmlib.teach.console import printable, say
from glmlib.teach.failure import say_outdated


def show(*objects: Any) -> None:
    """Display the source of functions or classes."""
    sources = (textwrap.dedent(inspect.getsource(getattr(o, "py_func", o))) for o in objects)
    show_code("\n\n".join(sources))


def show_code(source: str) -> None:
    from IPython.display import display  # not above: the exercises run without IPython

    text = printable(f"```python\n{source.rstrip()}\n```")  # a script prints it
    display({"text/markdown": text}, raw=True)  # display_markdown crashes in IPython 8.0


def show_formula(latex: str) -> None:
    from IPython.display import display  # not above: the exercises run without IPython

    display({"text/latex": rf"$\displaystyle {latex}$", "text/plain": latex}, raw=True)


def show_numbers(name: str, values: Any, digits: int = 4) -> None:
    """Print ``name = values``, rounded, with no negative zero."""
    values, prefix = np.asarray(values), printable(f"{name} = ")  # rows align to its width
    formatter: Any = {"float_kind": lambda value: f"{value: z.{digits}f}"}
    text = np.array2string(values, 100, separator=", ", prefix=prefix, formatter=formatter)
    say(prefix + text.strip())


@contextmanager
def expect(kind: type[Exception]) -> Iterator[None]:
    """Print the error or the first warning of this kind, or else say that there was none.

    An error ends the block. After a warning the block runs on.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        except kind as error:
            found: list[Any] = [error]
        else:
            found = [each.message for each in caught if issubclass(each.category, kind)]
    if found:
        say(textwrap.fill(f"{kind.__name__}: {found[0]}", 88))
    else:
        say_outdated(f"the {kind.__name__} that the text expects does not occur")
