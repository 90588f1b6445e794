"""The functions that set up, read and end the state of the one under test."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from golden_guard.csource.c_functions import CFunction, Parameter, qualified
from golden_guard.csource.c_syntax import has_specifier, text_of, walk
from golden_guard.init.bodies import Body
from golden_guard.init.survey import Survey

_START = re.compile(
    r"(.*?)_?(init|initiali[sz]e|setup|reset|clear|create|new|alloc|open|make|begin|prepare"
    r"|configure|defaults?(?:_?config)?)(_?f32|_q\d+)?",
    re.IGNORECASE,
)
_START_FIRST = re.compile(r"(init|create|new|make|alloc|open|setup|reset)(_|[A-Z])\w*")
_RESET = re.compile(r"reset|clear", re.IGNORECASE)
_END = re.compile(r"free|destroy|delete|deinit|close|release$|dispose", re.IGNORECASE)
_SETTER = re.compile(r"set_?[A-Za-z]\w*")


class Lifecycle:
    def __init__(self, function: CFunction, survey: Survey) -> None:
        self._survey, self._unit = survey, survey.unit(function.file)
        record = self._unit.records.get(function.scope.rpartition("::")[2])
        self.owner = qualified(function.scope.rpartition("::")[2], record) if record else ""
        named = f"{self.owner}::{function.short_name}" if record else function.name
        self.function = replace(function, name=named)
        if has_specifier(self.declaration(self.function).node, "static"):
            self.owner = ""  # a static method needs no object
        self.state: Parameter | None = None  # as the function takes it
        self.starts = self._of_the_class() if self.owner else self._starts()
        ends = (f for f in self._taking_the_state() if _END.search(f.short_name))
        self.end = next((self._defined(f) for f in ends if not self._others(f)), None)

    def declaration(self, function: CFunction) -> CFunction:
        """Return the function as its header has it, where default arguments stand."""
        count = len(self._unit.parameters(function))
        same = (f for f in self._unit.functions if f.name == function.name and not f.body)
        return next((f for f in same if len(self._unit.parameters(f)) == count), function)

    def getters(self) -> list[CFunction]:
        """Return the functions that take only the state, and return something."""
        found = self._methods() if self.owner else self._taking_the_state()
        bare = (f for f in found if not self._others(f) and f not in self.starts)
        giving = (f for f in bare if self._unit.returned(f).type not in ("", "void"))
        return _unique(f for f in giving if not _is_a_start(f) and not _END.search(f.short_name))

    def setters(self) -> list[CFunction]:
        return [f for f in self._methods() if _SETTER.fullmatch(f.short_name) and self._others(f)]

    def is_called(self, method: CFunction) -> bool:
        """Tell whether the project calls a method on an object, other than on `this`."""
        files = (file for file in self._survey.c_files if file.mentions(method.short_name))
        nodes = (n for file in files for n in walk(file.plain_root) if n.type == "field_expression")
        return any(
            text_of(node, "field") == method.short_name and text_of(node, "argument") != "this"
            for node in nodes
        )

    def defaults_of(self, struct: Parameter) -> str:
        """Return the name of a function that gives a struct of settings its defaults, if any."""
        bare = (f for f in self._unit.functions if _is_visible(f) and not self._unit.parameters(f))
        giving = (f for f in bare if self._unit.returned(f).base == struct.base)
        return next((f.name for f in giving if not self._unit.returned(f).axes), "")

    def is_state(self, parameter: Parameter) -> bool:
        return bool(self.state and not parameter.dtype and parameter.base == self.state.base)

    def _others(self, function: CFunction) -> list[Parameter]:
        return [p for p in self._unit.parameters(function) if not self.is_state(p)]

    def _taking_the_state(self) -> list[CFunction]:
        public = (f for f in self._unit.functions if _is_visible(f))
        return [f for f in public if any(map(self.is_state, self._unit.parameters(f)))]

    def _methods(self) -> list[CFunction]:
        inside = (f for f in self._unit.functions if f.node.parent and self.owner)
        return [
            f
            for f in inside
            if f.scope == self.owner and f.node.parent.type == "field_declaration_list"  # type: ignore[union-attr]
        ]

    def _of_the_class(self) -> list[CFunction]:
        """Return the constructor that takes the most numbers, and then a method such as begin()."""
        name, methods = self.owner.rpartition("::")[2], self._methods()
        constructors = [
            f
            for f in methods
            if f.short_name == name and all(p.base != name for p in self._unit.parameters(f))
        ]
        constructors.sort(key=lambda f: -sum(bool(p.dtype) for p in self._unit.parameters(f)))
        starts = [f for f in methods if _is_a_start(f) and not has_specifier(f.node, "static")]
        starts.sort(key=lambda f: bool(_RESET.search(f.short_name)))
        # A constructor leaves nothing to reset, and a reset would hide one that forgets a field.
        starts = [f for f in starts if not (constructors and _RESET.search(f.short_name))]
        return [*constructors[:1], *starts[:1]]

    def _starts(self) -> list[CFunction]:
        """Return the function that sets up the state, or the tables, of the one under test."""
        starts = [f for f in self._unit.functions if _is_a_start(f) and _is_visible(f)]
        starts = [f for f in starts if f.name != self.function.name]
        starts.sort(key=lambda f: (bool(_RESET.search(f.short_name)), "default" in f.short_name))
        for parameter in (p for p in self._unit.parameters(self.function) if not p.dtype):
            # A struct that the function only reads, and that a call can fill, holds settings.
            is_settings = parameter.is_const and self.defaults_of(parameter)
            for start in starts if not is_settings else ():
                made = [self._unit.returned(start), *self._unit.parameters(start)]
                if any(p.base == parameter.base and _may_be_set_up(p) for p in made):
                    self.state = parameter
                    return [self._defined(start)]
        return [self._defined(f) for f in starts if self._sets_up_globals(f)][:1]

    def _sets_up_globals(self, start: CFunction) -> bool:
        takes_scalars = all(p.dtype and not p.axes for p in self._unit.parameters(start))
        is_a_method = start.scope.rpartition("::")[2] in self._unit.records
        if start.short_name == "setup" or is_a_method or not takes_scalars:
            return False
        match = _START.fullmatch(start.short_name)
        if match and match[1] and self.function.short_name.startswith(match[1]):
            return True
        defined, file = self._defined(start), self.function.file
        assigned = Body(defined, self._unit).assigned() if defined.file is file else set()
        return bool(assigned & self.function.mentions & file.variables)

    def _defined(self, function: CFunction) -> CFunction:
        """Return the function with its body, if the project has one."""
        return self._survey.definition_of(function.name, function.file) or function


def _is_a_start(function: CFunction) -> bool:
    name = function.short_name
    return bool(_START.fullmatch(name) or _START_FIRST.fullmatch(name)) and not _END.search(name)


def _is_visible(function: CFunction) -> bool:
    return not function.is_static or function.file.path.suffix.startswith(".h")


def _may_be_set_up(parameter: Parameter) -> bool:
    if not parameter.name:
        return parameter.base != "void" or bool(parameter.axes)
    return not parameter.is_const and bool(parameter.axes or parameter.is_reference)


def _unique(functions: Iterable[CFunction]) -> list[CFunction]:
    return list({function.name: function for function in functions}.values())
