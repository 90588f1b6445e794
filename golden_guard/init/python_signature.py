"""What the reference takes, and the values that the project gives to its settings."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from golden_guard.init.naming import likest
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.python_values import UNKNOWN, Module, is_number, value_of


@dataclass(frozen=True, eq=False)
class Argument:
    name: str
    is_required: bool
    value: Any = UNKNOWN
    code: str = ""  # that a call must pass. There is none where the default is the value.
    constant: str = ""  # the name of the constant that has the value
    is_keyword: bool = False
    is_for_setup: bool = False  # the constructor takes it
    annotation: str = ""

    @property
    def is_data(self) -> bool:
        return self.is_required and not self.code and not self.is_for_setup


class PythonSignature:
    def __init__(self, function: PythonFunction, files: Sequence[Path]) -> None:
        """`files` are the project's Python files, whose calls show the settings that it uses."""
        self.target, self.module = function.target, Module(function.path, files)
        self.file, _, self.name = function.target.rpartition(":")
        self._files = files
        owner, _, self.short_name = self.name.rpartition(".")
        self.names_in_calls = {self.name.partition(".")[0], "pd", "row", "instance"}
        members = self._members(owner) if owner else self.module.tree.body
        self._node = _function(self.short_name, members)
        decorators = {ast.unparse(each) for each in self._node.decorator_list} if self._node else ()
        is_bound = bool(owner) and "staticmethod" not in decorators
        self.owner = owner if self._node and is_bound and "classmethod" not in decorators else ""
        self.is_known = self._node is not None  # else only running it can tell what it takes
        self.arguments: list[Argument] = []
        if self._node:
            first, *others = [*self._declared(self._node.args)][is_bound:] or [Argument("x", True)]
            used = self._as_used(self.short_name, [first, *others], is_for_setup=False)
            self.arguments = [Argument(first.name, True, annotation=first.annotation), *used[1:]]
            # Numbers in a call of a function of numbers are an example, and no settings.
            if is_number(used[0].value):
                self.arguments[1:] = [self._completed(each) for each in others]
        if self.owner:
            self.arguments += self._as_used(owner, self._of_constructor(members), is_for_setup=True)

    @property
    def parts(self) -> list[str]:
        """The code of each item of the tuple that it returns."""
        match self._node and self._node.body[-1]:
            case ast.Return(value=ast.Tuple(elts=items)):
                return list(map(ast.unparse, items))
        return []

    @property
    def lengths(self) -> list[int]:
        """The whole numbers among its constants and settings, any of which may be a length."""
        stated = [*self.module.constants.values(), *(each.value for each in self.arguments)]
        flat = (v for value in stated for v in (value if _is_a_shape(value) else [value]))
        return list(dict.fromkeys(value for value in flat if type(value) is int and value > 1))

    @property
    def sides(self) -> list[tuple[int, int]]:
        """The constants that may be the shape of an image."""
        shapes = (value for value in self.module.constants.values() if _is_a_shape(value))
        pairs = (shape[:2] for shape in shapes if len(shape) > 1)
        return [(a, b) for a, b in pairs if all(type(n) is int and 8 <= n <= 640 for n in (a, b))]

    @cached_property
    def has_pandas(self) -> bool:
        """Whether it, or a file that names it, imports pandas."""
        texts = (path.read_bytes() for path in self._files)
        users = (text for text in texts if self.short_name.encode() in text)
        return any(re.search(rb"(import|from) pandas", text) for text in users)

    @property
    def record_names(self) -> list[str]:
        """The module's classes, and what it assigns the result of a call to, as a namedtuple."""
        assigned = (n for n in self.module.tree.body if isinstance(n, ast.Assign))
        made = (ast.unparse(n.targets[0]) for n in assigned if isinstance(n.value, ast.Call))
        return [name for name in (*self.module.classes, *made) if name != self.owner]

    def constant_like(self, name: str) -> str | None:
        constants = self.module.constants
        numbers = {code.rpartition(".")[2]: code for code, v in constants.items() if is_number(v)}
        return numbers.get(likest(name, numbers) or "")

    def fields_of(self, name: str) -> list[str]:
        """Return the fields of a dataclass or a namedtuple of the module."""
        for node in self.module.tree.body:
            match node:
                case ast.Assign(targets=[ast.Name(id=own)], value=ast.Call(args=[_, listed])):
                    fields = value_of(listed, self.module.constants) if own == name else UNKNOWN
                    if isinstance(fields, str | list):
                        return (
                            fields.replace(",", " ").split() if isinstance(fields, str) else fields
                        )
        return [argument.name for argument in self._of_constructor(self._members(name))]

    def _members(self, name: str) -> list[ast.stmt]:
        """Return the statements of a class, after those of its bases in the same file."""
        node = self.module.classes.get(name)
        bases = (ast.unparse(base) for base in (node.bases if node else ()))
        inherited = [each for base in bases if base != name for each in self._members(base)]
        return [*inherited, *(node.body if node else ())]

    def _of_constructor(self, members: Sequence[ast.stmt]) -> list[Argument]:
        if constructor := _function("__init__", members):
            return list(self._declared(constructor.args))[1:]
        fields = (node for node in members if isinstance(node, ast.AnnAssign))
        return [self._argument(ast.unparse(f.target), f.value, f.annotation) for f in fields]

    def _declared(self, given: ast.arguments) -> Iterator[Argument]:
        positional = [*given.posonlyargs, *given.args]
        defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
        for each, default in zip(positional, defaults, strict=True):
            yield self._argument(each.arg, default, each.annotation)
        for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
            yield replace(self._argument(each.arg, default, each.annotation), is_keyword=True)

    def _argument(self, name: str, default: ast.expr | None, hint: ast.expr | None) -> Argument:
        return Argument(
            name,
            is_required=default is None,
            value=value_of(default, self.module.constants),
            constant=default.id if isinstance(default, ast.Name) else "",
            annotation=ast.unparse(hint) if hint else "",
        )

    def _as_used(self, name: str, declared: list[Argument], is_for_setup: bool) -> list[Argument]:
        """Give each argument the value that the project's own calls pass, where they agree."""
        users = (Module(p, self._files) for p in self._files if name.encode() in p.read_bytes())
        uses = [
            dict(self._passed(call, constants, declared))
            for user in users
            for call, constants in user.calls_of(name)
        ]
        found = []
        for argument in declared:
            given = [use[argument] for use in uses if argument in use]
            is_unanimous = len(given) == len(uses) and all(u.value == given[0].value for u in given)
            chosen = given[0] if given and (is_unanimous or argument.is_required) else argument
            found.append(replace(self._completed(chosen), is_for_setup=is_for_setup))
        return found

    def _passed(
        self, call: ast.Call, constants: Mapping[str, Any], declared: list[Argument]
    ) -> Iterator[tuple[Argument, Argument]]:
        by_name = {argument.name: argument for argument in declared}
        keywords = ((by_name[k.arg], k.value) for k in call.keywords if k.arg in by_name)
        for argument, node in (*zip(declared, call.args, strict=False), *keywords):
            value, code = value_of(node, constants), ast.unparse(node)
            constant = code.rpartition(".")[2] if isinstance(node, ast.Name | ast.Attribute) else ""
            if value is not UNKNOWN:
                is_in_scope = self.module.constants.get(constant, UNKNOWN) == value
                code = constant if is_in_scope else repr(value)
                yield argument, replace(argument, value=value, code=code, constant=constant)
            elif code.partition(".")[0] in self.module.classes and isinstance(node, ast.Attribute):
                yield argument, replace(argument, value=UNKNOWN, code=code)  # an enumerator

    def _completed(self, argument: Argument) -> Argument:
        """Give a required argument the constant of its name, or the defaults of its own class."""
        if argument.code or not argument.is_required:
            return argument
        if argument.annotation in self.module.classes:
            fields = self._of_constructor(self._members(argument.annotation))
            if not any(field.is_required for field in fields):
                made = f"{argument.annotation}()"
                return replace(argument, code=made)
        if code := self.constant_like(argument.name):
            value, constant = self.module.constants[code], code.rpartition(".")[2]
            # A constant such as WINDOW_SIZE says how long `window` is, and is not its value.
            if not constant.lower().startswith((f"{argument.name}_", "n_", "num_")) or (
                constant.lower() == argument.name or argument.name in ("hop", "rate")
            ):
                return replace(argument, value=value, code=code, constant=constant)
        return argument


def _function(name: str, body: Sequence[ast.stmt]) -> ast.FunctionDef | None:
    defined = (node for node in reversed(body) if isinstance(node, ast.FunctionDef))
    return next((node for node in defined if node.name == name), None)


def _is_a_shape(value: Any) -> bool:
    return isinstance(value, list) and len(value) <= 3
