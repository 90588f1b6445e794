"""The values that a project's Python states: its constants, and what it passes in its own calls."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

UNKNOWN: Any = object()

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    **{"int": int, "float": float, "round": round, "len": len},
    **dict.fromkeys(("array", "asarray", "float32", "float64"), lambda value: value),
}
_MOST_IMPORTS = 3  # that are followed, one after another, to a constant


class Module:
    """A file of the project, read without running it. `files` are those that it may import."""

    def __init__(
        self, path: Path | None, files: Sequence[Path], depth: int = _MOST_IMPORTS
    ) -> None:
        self._files, self._depth, self.tree = files, depth, ast.Module([], [])
        with suppress(SyntaxError, ValueError, RecursionError, OSError):  # running it says why
            self.tree = ast.parse(path.read_bytes()) if path else self.tree

    @cached_property
    def classes(self) -> dict[str, ast.ClassDef]:
        return {node.name: node for node in self.tree.body if isinstance(node, ast.ClassDef)}

    @cached_property
    def constants(self) -> dict[str, Any]:
        """Return each constant by the code that names it here, such as RATE or config.RATE."""
        found: dict[str, Any] = {}
        for node in self.tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                found |= dict(self._imported(node))
            elif isinstance(node, ast.ClassDef):
                own: dict[str, Any] = {}
                for member in node.body:
                    own |= dict(_assigned(member, found | own))
                found |= {f"{node.name}.{name}": value for name, value in own.items()}
            else:
                found |= dict(_assigned(node, found))
        return found

    @cached_property
    def texts(self) -> list[str]:
        """Return the strings and the attributes' names, among which are those of any fields."""
        found = []
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Constant) and str(node.value).isidentifier():
                found += [node.value] if isinstance(node.value, str) else []
            elif isinstance(node, ast.Attribute) and not node.attr.startswith("_"):
                found.append(node.attr)
        return list(dict.fromkeys(found))

    def alias_of(self, library: str) -> str | None:
        imports = (node for node in self.tree.body if isinstance(node, ast.Import))
        aliases = (alias for node in imports for alias in node.names if alias.name == library)
        return next((alias.asname or alias.name for alias in aliases), None)

    def calls_of(self, name: str) -> Iterator[tuple[ast.Call, Mapping[str, Any]]]:
        """Yield each call of a function or a class, with the constants that it may name."""
        local = dict(self.constants)
        for node in ast.walk(self.tree):
            local = dict(_assigned(node, local)) | local
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == name:
                yield node, local

    def _imported(self, node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Any]]:
        inside = self._constants_of(node.module or "") if isinstance(node, ast.ImportFrom) else {}
        for alias in node.names:
            if alias.name == "*":
                yield from inside.items()
            elif alias.name in inside:
                yield alias.asname or alias.name, inside[alias.name]
            else:
                whole = self._constants_of(alias.name).items()
                yield from ((f"{alias.asname or alias.name}.{name}", v) for name, v in whole)

    def _constants_of(self, module: str) -> dict[str, Any]:
        paths = (path for path in self._files if path.stem == module.rpartition(".")[2])
        path = next(paths, None) if self._depth else None
        return Module(path, self._files, self._depth - 1).constants if path else {}


def value_of(node: ast.expr | None, constants: Mapping[str, Any]) -> Any:
    """Return the value of literals, constants and arithmetic on them, or else UNKNOWN."""
    try:
        return _evaluated(node, constants)
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return UNKNOWN


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _evaluated(node: ast.expr | None, constants: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name() | ast.Attribute():
            return constants[ast.unparse(node)]
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return [_evaluated(item, constants) for item in items]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluated(operand, constants)
        case ast.BinOp(left=left, op=op, right=right):
            operands = _evaluated(left, constants), _evaluated(right, constants)
            if all(map(is_number, operands)):
                return _OPERATORS[type(op)](*operands)
        case ast.Call(func=function, args=[argument]):
            convert = _CONVERSIONS[ast.unparse(function).rpartition(".")[2]]
            return convert(_evaluated(argument, constants))
    raise ValueError


def _assigned(node: ast.AST, constants: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        value = value_of(node.value, constants)
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        for target in targets if value is not UNKNOWN else ():
            if isinstance(target, ast.Name):
                yield target.id, value
            elif isinstance(target, ast.Tuple) and isinstance(value, list):
                yield from zip(map(ast.unparse, target.elts), value, strict=False)
