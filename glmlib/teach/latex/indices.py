"""The values that each index takes on the page, and the places in Python that they pick.

An index has the value that is printed. One with a count N runs from 1 to N, and picks the entries 0
to N − 1. One with a list takes the listed values, and picks the entries of those numbers, as θ_0
does. But if it shares an array with a counted index, that array starts at x_1, and so the entry 3
is printed as 4.
"""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from glmlib.teach.language import gettext
from glmlib.teach.latex.refusal import Refused
from glmlib.teach.latex.symbols import Match


class Indices:
    """``declared`` gives each index a count, a list, or None if only its printed limits tell."""

    def __init__(self, declared: Mapping[str, Any], bound: list[Match]) -> None:
        self.declared = declared
        for name, values in declared.items():
            if not (values is None or isinstance(values, Integral) or np.ndim(values)):
                raise ValueError(f"the index `{name}` needs a whole number, a list or a range")
        pairs = [set(slot) for match in bound for slot in match.slots.items()]
        counted = {name for name, values in declared.items() if isinstance(values, Integral)}
        listed = {name for name in declared if self.is_listed(name)}
        self.from_zero = _sharing(listed, pairs) - _sharing(counted, pairs)

    def first(self, name: str) -> int:
        """The printed number of the first entry of an array that this index picks from."""
        return int(name not in self.from_zero)

    def is_listed(self, name: str) -> bool:
        return np.ndim(self.declared[name]) > 0

    def is_single(self, name: str) -> bool:
        return self.declared[name] is not None and len(self.values(name)) == 1

    def values(self, name: str) -> Sequence[Any]:
        if (declared := self.declared.get(name)) is None:
            reason = gettext("nothing says which values `{index}` takes").format(index=name)
            advice = f'. Bind it, or give it a range, as in indices={{r"{name}": N}}'
            raise Refused(reason, advice)
        if self.is_listed(name):
            return [value + self.first(name) for value in declared]
        return range(1, declared + 1)

    def place(self, name: str, value: Any) -> Any:
        """What Python calls this value of the index."""
        last = np.inf if self.declared[name] is None else self.declared[name]
        if not self.is_listed(name) and not self.first(name) <= value <= last:
            text = gettext("{index} = {value} is outside its index's range")
            raise ValueError(text.format(index=name, value=value))
        return value - self.first(name)


def _sharing(names: set[str], pairs: list[set[str]]) -> set[str]:
    """These indices, and all that pick from the same arrays, directly or through others."""
    wider = names.union(*(pair for pair in pairs if pair & names))
    return names if wider == names else _sharing(wider, pairs)
