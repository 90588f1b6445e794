"""The functions of a Python file, read without running it."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import field
from itertools import repeat
from pathlib import Path

from golden_guard.support.frozen import frozen
from golden_guard.support.invocation import remembered


@frozen
class Argument:
    name: str
    is_required: bool
    default: int | float | None = None  # where it is a plain number


@frozen
class PythonClass:
    name: str
    arguments: tuple[Argument, ...]  # of its constructor


@frozen
class PythonFunction:
    target: str  # FILE:NAME, or FILE:CLASS.NAME
    name: str  # NAME, or CLASS.NAME
    arguments: tuple[Argument, ...] | None = None  # less `self`. None: only running it can tell
    path: Path | None = None
    parts: tuple[str, ...] = ()  # the code of each item of the tuple that it returns
    owner: PythonClass | None = None  # for a method that needs an instance
    node: ast.FunctionDef | None = field(default=None, compare=False)


def functions_in(path: Path, display_name: str) -> Iterator[PythonFunction]:
    """Yield the file's functions and methods that take something and return something."""
    body = parsed(path).body
    numbers = {name: _number(value, {}) for name, value in assignments(body).items()}
    for scope in (None, *(node for node in body if isinstance(node, ast.ClassDef))):
        for node in scope.body if scope else body:
            if not (isinstance(node, ast.FunctionDef) and _returns(node)):
                continue
            decorators = set(map(ast.unparse, node.decorator_list))
            is_bound = scope is not None and "staticmethod" not in decorators
            needs_instance = is_bound and "classmethod" not in decorators
            if arguments := tuple(_arguments(node.args, numbers))[is_bound:]:
                prefix = f"{scope.name}." if scope else ""
                yield PythonFunction(
                    target=f"{display_name}:{prefix}{node.name}",
                    name=f"{prefix}{node.name}",
                    arguments=arguments,
                    path=path,
                    parts=_parts(node),
                    owner=_class(scope, numbers) if scope and needs_instance else None,
                    node=node,
                )


def assignments(body: Iterable[ast.stmt]) -> dict[str, ast.expr]:
    """Return the value that these statements last give to each plain name."""
    found: dict[str, ast.expr] = {}
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in targets:
                names = target.elts if isinstance(target, ast.Tuple) else [target]
                is_paired = isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple)
                values = getattr(node.value, "elts", ()) if is_paired else repeat(node.value)
                pairs = zip(names, values, strict=False)
                found |= {name.id: value for name, value in pairs if isinstance(name, ast.Name)}
    return found


def _class(node: ast.ClassDef, numbers: dict[str, int | float | None]) -> PythonClass:
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and member.name == "__init__":
            return PythonClass(node.name, tuple(_arguments(member.args, numbers))[1:])
    is_dataclass = any("dataclass" in ast.unparse(each) for each in node.decorator_list)
    fields = (
        Argument(ast.unparse(member.target), member.value is None, _number(member.value, numbers))
        for member in node.body
        if is_dataclass and isinstance(member, ast.AnnAssign)
    )
    return PythonClass(node.name, tuple(fields))


def libraries_of(function: PythonFunction) -> list[str]:
    """Return what its file imports, other than the standard library and the project's files."""
    if not function.path:
        return [function.target.partition(":")[0].partition(".")[0]]
    names = set()
    for node in ast.walk(parsed(function.path)):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module.partition(".")[0])
    near = {path.stem for folder in list(function.path.parents)[:3] for path in folder.glob("*")}
    return sorted(names - sys.stdlib_module_names - near)


@remembered
def parsed(path: Path) -> ast.Module:
    """Return the file's syntax, or none if it has errors: running it says what they are."""
    with suppress(SyntaxError, ValueError, RecursionError, OSError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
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
