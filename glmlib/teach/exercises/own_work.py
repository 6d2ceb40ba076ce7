"""Notice when the student's function hands its work to a library that has the answer."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from glmlib.teach.exercises import compiled, printing

LIBRARIES = {"glmlib", "sklearn", "scipy", "cvxpy", "statsmodels"}
# Code that is not the student's own, and need not be searched. Printing runs IPython's.
NOT_SEARCHED = {"numpy", "IPython", "ipykernel", *LIBRARIES, *sys.stdlib_module_names}


@contextmanager
def borrowed_calls(function: Callable[..., Any], arguments: Collection[Any]) -> Iterator[list[str]]:
    """List the libraries that the function uses in the block, other than through its arguments."""
    given = {getattr(argument, "__code__", None) for argument in arguments}
    borrowed: list[str] = []
    searched: set[CodeType] = set()
    depth = 0

    def note_compiled(functions: Iterable[Any]) -> None:
        for each in functions:
            is_given = any(each is argument for argument in arguments)
            if not is_given and (library := compiled.maker(each, LIBRARIES)):
                borrowed.append(library)

    def watch(frame: FrameType, event: str, _: Any) -> None:
        nonlocal depth
        if event not in ("call", "return") or borrowed:
            return
        if frame.f_code in given:
            depth += 1 if event == "call" else -1
        elif not depth:
            module = str(frame.f_globals.get("__name__"))
            package = module.partition(".")[0]
            if event == "call":
                if package in LIBRARIES and module not in (__name__, printing.__name__):
                    borrowed.append(package)
            elif package not in NOT_SEARCHED and frame.f_code not in searched:
                searched.add(frame.f_code)  # on its return, when its local names have values
                note_compiled(compiled.named_in(frame))

    note_compiled(compiled.within([function]))
    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield borrowed
    finally:
        sys.setprofile(earlier)
