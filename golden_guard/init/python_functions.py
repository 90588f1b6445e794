"""The functions of a Python file, read without running it."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Argument:
    name: str
    is_required: bool
    default: int | float | None = None  # where it is a plain number


@dataclass(frozen=True)
class PythonFunction:
    target: str  # as `reference` takes it
    name: str
    arguments: tuple[Argument, ...] | None = None  # None: only running it can tell
    path: Path | None = None
    is_helper: bool = False  # another function of its file calls it
    parts: tuple[str, ...] = ()  # the code of each item of the tuple that it returns


def functions_in(path: Path, display_name: str) -> Iterator[PythonFunction]:
    """Yield the file's functions that take something and return something."""
    body = _parsed(path).body
    defined = [node for node in body if isinstance(node, ast.FunctionDef) and _returns(node)]
    numbers = {
        target.id: _number(node.value, {})
        for node in body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for node in (node for node in defined if node.args.posonlyargs or node.args.args):
        callers = (other for other in defined if other is not node and other.name != "main")
        parts = (part for caller in callers for part in ast.walk(caller))
        yield PythonFunction(
            target=f"{display_name}:{node.name}",
            name=node.name,
            arguments=tuple(_arguments(node.args, numbers)),
            path=path,
            is_helper=any(isinstance(part, ast.Name) and part.id == node.name for part in parts),
            parts=_parts(node),
        )


def libraries_of(function: PythonFunction) -> list[str]:
    """Return what its file imports, other than the standard library and the project's files."""
    if not function.path:
        return [function.target.partition(":")[0].partition(".")[0]]
    names = set()
    for node in ast.walk(_parsed(function.path)):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module.partition(".")[0])
    near = {path.stem for folder in list(function.path.parents)[:3] for path in folder.glob("*")}
    return sorted(names - sys.stdlib_module_names - near)


def _parsed(path: Path) -> ast.Module:
    with suppress(SyntaxError, ValueError, RecursionError, OSError):  # running it says why
        return ast.parse(path.read_bytes())
    return ast.Module([], [])


def _returns(node: ast.FunctionDef) -> bool:
    return any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))


def _parts(node: ast.FunctionDef) -> tuple[str, ...]:
    match node.body[-1]:
        case ast.Return(value=ast.Tuple(elts=items)):
            return tuple(map(ast.unparse, items))
    return ()


def _arguments(given: ast.arguments, numbers: dict[str, int | float | None]) -> Iterator[Argument]:
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    for argument, default in zip(positional, defaults, strict=True):
        yield Argument(argument.arg, default is None, _number(default, numbers))


def _number(node: ast.expr | None, numbers: dict[str, int | float | None]) -> int | float | None:
    if isinstance(node, ast.Name):
        return numbers.get(node.id)
    with suppress(ValueError, TypeError):
        if node and isinstance(value := ast.literal_eval(node), int | float):
            return int(value) if isinstance(value, bool) else value  # a flag becomes 0 or 1
    return None
