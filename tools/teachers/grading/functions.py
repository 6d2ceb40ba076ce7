"""Take a student's functions out of a notebook with what they need, and run none of it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Collection, Iterator
from tokenize import TokenError
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from tools.teachers.grading.reading import Cell

FENCE_OR_CELL_MAGIC = re.compile(r"^(```|%%).*", re.MULTILINE)
LOOKS_LIKE_CODE = re.compile(r"^\s*def \w+\(|\.answer\(|^STUDENT *=", re.MULTILINE)
GIVEN_NAMES = {"np", *vars(builtins)}  # defined in every assignment
DEFINITIONS = ast.FunctionDef, ast.ClassDef
NOT_PYTHON = SyntaxError, TokenError, ValueError, RuntimeError, MemoryError


class Statement(NamedTuple):
    """One at the top level of a cell. Statements sort in the notebook's order."""

    cell: int
    place: int
    source: str
    node: ast.stmt


class Code:
    """A notebook's Python. A cell of another type counts too, since its type may be a slip."""

    def __init__(self, cells: list[Cell]) -> None:
        self.cells = cells
        self.statements: list[Statement] = []
        self.errors: dict[int, str] = {}
        self.bindings: dict[str, list[Statement]] = {}
        for k, cell in enumerate(cells):
            if cell.kind != "code" and not LOOKS_LIKE_CODE.search(cell.source):
                continue
            try:
                self.statements += _statements(k, cell.source)
            except NOT_PYTHON as error:
                self.errors[k] = str(error) or type(error).__name__
        for statement in self.statements:
            for name in _bound(statement.node):
                self.bindings.setdefault(name, []).append(statement)

    def function(self, name: str, home: str) -> Statement | None:
        """The last definition that is not blank: in the cell named ``home``, or else in any."""

        def rank(each: Statement) -> tuple[bool, ...]:
            cell = self.cells[each.cell]
            return isinstance(each.node, ast.FunctionDef), cell.name == home, cell.kind == "code"

        # Elsewhere, `train = X[:80]` is no answer.
        found = [each for each in self.bindings.get(name, []) if any(rank(each)[:2])]
        return max(reversed(found), key=rank, default=None)

    def failure(self, home: str, pattern: str) -> str:
        """Code that raises the syntax error of an answer, which it quotes; or nothing."""
        for k, error in reversed(self.errors.items()):
            cell = self.cells[k]
            if cell.name == home or re.search(pattern, cell.source, re.MULTILINE):
                quoted = [f"# {line}" for line in cell.source.replace("\0", "").splitlines()]
                return "\n".join([*quoted, f"raise SyntaxError({error!r})"])
        return ""

    def with_needs(self, wanted: Collection[Statement], answers: dict[str, Statement]) -> str:
        """``answers`` has the definition that was chosen for each function of the assignment."""
        taken: set[Statement] = set()
        waiting = list(wanted)
        while waiting:
            if (user := waiting.pop()) not in taken:
                taken.add(user)
                for name in _global_names(user.source):
                    waiting += [answers[name]] if name in answers else self._sources(name, user)
        return "\n\n\n".join(each.source for each in sorted(taken))

    def _sources(self, name: str, user: Statement) -> list[Statement]:
        """What gives the name its value: best in the user's own cell, and then nearest above."""
        found = [each for each in self.bindings.get(name, []) if each is not user]
        stars = self.bindings.get("*", [])
        if name in GIVEN_NAMES:  # `from numpy import sum` is meant; a scratch `sum = 0` is not
            found = [s for s in found if s.cell == user.cell or s < user and not _assigns(s.node)]
            stars = [s for s in stars if s.cell == user.cell or s < user and "numpy" in s.source]
        found = [each for each in found if each.cell == user.cell] or found
        above = [each for each in found if each < user]
        return above[-1:] or found[:1] or stars


def _statements(cell: int, source: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
        except SyntaxError:
            source = TransformerManager().transform_cell(FENCE_OR_CELL_MAGIC.sub("", source))
            tree = ast.parse(source, "cell")
        # Some errors, such as a `return` that has lost its indent, show only now.
        compile(tree, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    lines = re.split(r"\r\n?|\n", source)
    return [Statement(cell, k, _source(node, lines), node) for k, node in enumerate(tree.body)]


def _source(node: ast.stmt, lines: list[str]) -> str:
    if not isinstance(node, DEFINITIONS):
        return ast.unparse(node)  # its line may hold other statements too
    first = min(each.lineno for each in [node, *node.decorator_list])
    return "\n".join(lines[first - 1 : node.end_lineno])


def _bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return [] if all(map(_is_filler, node.body)) else [node.name]
        case ast.Import() | ast.ImportFrom():
            return [each.asname or each.name.partition(".")[0] for each in node.names]
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign(value=ast.expr()):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [n for each in targets for n in ast.walk(each) if isinstance(n, ast.Name)]
            return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return []


def _assigns(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign)


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node)


def _global_names(source: str) -> Iterator[str]:
    """The names that a statement takes from outside: not its arguments or its local names."""
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(source, "cell", "exec")]
    if isinstance(node := ast.parse(source).body[0], ast.AugAssign):
        yield ast.unparse(node.target)
    for table in tables:
        tables += table.get_children()
        yield from (
            s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()
        )
