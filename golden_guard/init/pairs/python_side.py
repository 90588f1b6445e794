"""The Python functions that may be a reference."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from golden_guard.init import python_functions
from golden_guard.init.pairs import effects, terms
from golden_guard.init.pairs.places import Standing
from golden_guard.init.pairs.profile import Profile, telling
from golden_guard.init.python_functions import PythonFunction

_FOR_A_DEBUGGER = re.compile(r"^\s*(import|from) +(gdb|lldb)\b", re.MULTILINE)


def profiles(path: Path, name: str, standing: Standing) -> Iterator[Profile[PythonFunction]]:
    text = path.read_bytes().decode(errors="replace")
    if _FOR_A_DEBUGGER.search(text):
        return
    module, cites = python_functions.parsed(path), terms.cited_files(text)
    constants: dict[str, ast.AST] = {**python_functions.assignments(module.body)}
    # One that takes nothing makes a table, and is part of whatever uses that.
    constants |= {
        n.name: n for n in module.body if isinstance(n, ast.FunctionDef) and not n.args.args
    }
    classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
    for function in python_functions.functions_in(path, name):
        assert function.node
        owner, _, own_name = function.name.rpartition(".")
        members = classes[owner].body if owner else []
        setup = [node for node in members if getattr(node, "name", "__init__") == "__init__"]
        nodes = _with_constants([function.node, *setup], constants)
        docstrings = ast.get_docstring(function.node), owner and ast.get_docstring(classes[owner])
        yield Profile(
            function,
            name=own_name,
            owner=owner,
            path=path,
            standing=standing,
            mentions=frozenset(filter(None, map(_name_in, nodes))),
            numbers=telling(node.value for node in nodes if isinstance(node, ast.Constant)),
            comment="\n".join(filter(None, docstrings)),
            file_cites=cites,
            has_effects=effects.has_any(function.node),
            is_hidden=own_name.startswith("_") and own_name != "__call__",
        )


def unread(function: PythonFunction) -> Profile[PythonFunction]:
    """Return the profile of a function that the user named, and whose source was not found."""
    path, nothing = function.path or Path(), frozenset[str]()
    return Profile(
        function, function.name, "", path, Standing.OWN, nothing, frozenset(), "", frozenset()
    )


def _with_constants(starts: list[ast.stmt], constants: dict[str, ast.AST]) -> list[ast.AST]:
    nodes, waiting = [node for start in starts for node in ast.walk(start)], dict(constants)
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in waiting:
            nodes += ast.walk(waiting.pop(node.id))
    return nodes


def _name_in(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name) | ast.arg(arg=name) | ast.Attribute(ast.Name("self" | "cls"), name):
            return name
        case ast.Attribute(attr=name):
            return f".{name}"  # x.mean() is no call of the file's own mean()
        case ast.Constant(value=str(name)) if name.isidentifier():
            return f".{name}"
    return ""
