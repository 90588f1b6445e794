"""Makes a function of the statements in `reference.call`.

They count as one of the project's modules, whose path is the config's and whose lines are the
config's. So tracebacks, measuring, tracing and editing treat them like any other source.
"""

from __future__ import annotations

import ast
from itertools import takewhile
from types import ModuleType
from typing import Any, Callable, Dict

import numpy as np

from . import importing


class _Assigned(Dict[str, Any]):
    """The names that the statements assign, which their lambdas and functions must see too."""

    def __init__(self, scope: dict[str, Any]) -> None:
        super().__init__()
        self._scope = scope

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self._scope[name] = value


def function(module: ModuleType, call: dict[str, Any]) -> Callable[..., dict[str, Any]]:
    """Return a function that takes the inputs and sizes, and returns the assigned outputs."""
    path, source = call["path"], call["source"]
    # The survey takes the variables of a "<module>" for constants.
    code = importing.compiled(path, source.encode()).replace(co_name="reference.call")
    _import_ahead(source, path, module)

    def run(*inputs: Any, **sizes: int) -> dict[str, Any]:
        given = dict(zip(call["inputs"], inputs))
        scope = {"np": np, **call["constants"], **vars(module), **sizes, **given}
        assigned = _Assigned(scope)
        exec(code, scope, assigned)
        return {name: assigned[name] for name in call["outputs"] if name in assigned}

    return run


def parameters(call: dict[str, Any], inputs: list[Any]) -> list[tuple[str, int, str, Any]]:
    """Return each input's file, line, name and value, since no `def` declares them to a trace."""
    source = call["source"]
    line = len(source) - len(source.lstrip("\n")) + 1
    return [(call["path"], line, name, value) for name, value in zip(call["inputs"], inputs)]


def _import_ahead(source: str, path: str, module: ModuleType) -> None:
    """Run the leading imports, so that they count as loading and not as a part of one call."""
    statements = ast.parse(source, path).body
    imports = list(takewhile(lambda s: isinstance(s, (ast.Import, ast.ImportFrom)), statements))
    exec(compile(ast.Module(imports, []), path, "exec", dont_inherit=True), dict(vars(module)))
