"""The values that a project's C states: its constants, and what it passes in its own calls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_functions import TranslationUnit, qualified
from golden_guard.csource.c_syntax import CFile, name_in, outside_functions, text_of, walk
from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init.roles import Form, Signature, Slot, Step
from golden_guard.init.survey import Survey
from golden_guard.native.without import kconfig


class Constant(NamedTuple):
    value: Number | None  # None for an enumerator, or what only the compiler can work out
    code: str  # with which c.call gives the value
    name: str = ""
    file: Path | None = None  # that c.call must include for it
    is_default: bool = False  # c.call leaves it out, so that the C++ gives it

    @property
    def is_an_option(self) -> bool:
        """Whether it is a macro that an sdkconfig defines."""
        return bool(self.name) and not self.file


class CValues:
    def __init__(self, signature: Signature, survey: Survey) -> None:
        self._signature, self._survey = signature, survey

    @cached_property
    def constants(self) -> dict[str, Constant]:
        """Return the named numbers around the function, and then those around its callers."""
        found: dict[str, Constant] = {}
        for unit in (self._signature.unit, *map(self._survey.unit, self._callers)):
            for name in (name for name in unit.definitions if name not in found):
                if (constant := self._constant(name, unit)) and constant.value is not None:
                    found[name] = constant
        return found

    @property
    def lengths(self) -> list[int]:
        named = (constant.value for constant in self.constants.values())
        arrays = re.findall(r"\[(\d+)\] *[;=,]", text_of(self._signature.function.file.root))
        stated = [*reversed(self._signature.body.constants()), *named, *map(int, arrays)]
        return list(dict.fromkeys(v for v in stated if isinstance(v, int) and v > 1))

    def used_for(self, slot: Slot) -> Constant | None:
        """Return what the project's own code first passes there, if that is a constant."""
        return next((each for each in self._given(slot) if each and not each.is_default), None)

    def own(self, slot: Slot, or_default: bool = True) -> Constant | None:
        """Return the one value that the calls give, or with `or_default` the default if no call."""
        given = list(self._given(slot)) or [self.default(slot) if or_default else None]
        known = [each for each in given if each]
        values = {each.code if each.value is None else each.value for each in known}
        return max(known, key=lambda each: bool(each.name)) if len(values) == 1 else None

    def default(self, slot: Slot) -> Constant | None:
        text = slot.parameter.default.strip("{}")
        if not text:
            return None
        value = {"true": 1, "false": 0}.get(text, self._signature.unit.value(text))
        code = text if value is None else repr(value)
        return _shortened(Constant(value, code, is_default=True), slot)

    def _given(self, slot: Slot) -> Iterator[Constant | None]:
        """Yield what each of the project's calls gives, with None for what is no constant."""
        steps = (self._signature.main, *self._signature.starts)
        for file in self._callers:
            for code in (code.strip() for step in steps for code in self._passed(slot, step, file)):
                if not code:
                    yield self.default(slot)
                    continue
                code = _behind_an_alias(code, file)
                found = self._constant(code, self._survey.unit(file)) or self._option(code, file)
                yield found and _shortened(found, slot)

    def _option(self, name: str, user: CFile) -> Constant | None:
        if not re.fullmatch(r"CONFIG_\w+", name):
            return None
        folders = (f for f in user.path.parents if f.is_relative_to(self._survey.folder))
        options = kconfig.nearest(folders)
        stated = options.values.get(name) if options else None
        value = self._signature.unit.value(stated) if stated else None
        return None if value is None else Constant(value, name, name)

    @cached_property
    def _callers(self) -> list[CFile]:
        signature = self._signature
        name = (signature.life.owner or signature.function.name).rpartition("::")[2]
        return [file for file in self._survey.c_files if file.mentions(name)]

    def _passed(self, slot: Slot, step: Step, file: CFile) -> Iterator[str]:
        """Yield the code that each call passes, which is empty where it passes nothing."""
        if slot.within and slot.within in step.parameters and slot.within.form is Form.STRUCT_IN:
            yield from re.findall(
                rf"{re.escape(slot.member)} *=(?!=)([^,;}}]+)", text_of(file.root)
            )
        places = [n for n, p in enumerate(step.parameters) if p.slots == [slot] and not slot.within]
        for node in walk(file.plain_root) if places else ():
            if node.type == "call_expression":
                callee, listed = text_of(node, "function"), node.child_by_field_name("arguments")
            elif node.type == "new_expression":
                callee, listed = text_of(node, "type"), node.child_by_field_name("arguments")
            elif node.type == "identifier" and node.parent and node.parent.type == "declaration":
                callee, listed = text_of(node.parent, "type"), node  # as in: Filter filter;
            elif node.type == "init_declarator":  # as in: Filter filter(8000, 0.5f);
                callee, listed = text_of(node.parent, "type"), node.child_by_field_name("value")
            elif node.type == "function_declarator" and not text_of(node.parent, "body"):
                # With only names between its brackets, that declaration reads as a prototype.
                callee, listed = (
                    text_of(node.parent, "type"),
                    node.child_by_field_name("parameters"),
                )
            else:
                continue
            if listed and node.type == "init_declarator" and not listed.type.endswith("_list"):
                continue  # Its value is a call of its own, or a copy.
            if listed and re.split(r"\W+", callee)[-1] == step.function.short_name:
                arguments = [each for each in listed.named_children if each.type != "comment"]
                yield "".join(map(text_of, arguments[places[0] :][:1]))

    def _constant(self, code: str, unit: TranslationUnit) -> Constant | None:
        name, value = code.rpartition("::")[2], unit.value(code)
        definition = unit.definitions.get(name)
        if value is None and definition:
            value = unit.value(name)
        if not definition:
            value = {"true": 1, "false": 0}.get(code, value)
            return None if value is None else Constant(value, repr(value))
        if definition.is_list or (value is None and definition.value and not definition.is_macro):
            return None
        if definition.file.suffix not in HEADER_SUFFIXES:
            return None if value is None else Constant(value, name, name, definition.file)
        if not definition.is_macro and "::" not in code:
            nodes = outside_functions(self._survey.parsed(definition.file).root)
            kinds = ("init_declarator", "field_declaration", "enumerator")
            named = (n for n in nodes if n.type in kinds)
            own = (n for n in named if name in (name_in(n), text_of(n, "name")))
            code = next((qualified(name, node) for node in own), name)
        return Constant(value, code, name, definition.file)


def _behind_an_alias(code: str, file: CFile) -> str:
    """Return the constant that this name stands for, if the file gives it just that one value."""
    if not code.isidentifier():
        return code
    given = re.findall(rf"\b{code} *[-+*/]?=(?!=)([^;]*);|define +{code} +(.*)", text_of(file.root))
    values = [(assigned or defined).strip() for assigned, defined in given]
    return values[0] if len(values) == 1 and re.fullmatch(r"[A-Z]\w+", values[0]) else code


def _shortened(constant: Constant, slot: Slot) -> Constant:
    """Return a float's value by the fewest digits that give it, as 0.79 for 0.79f."""
    if slot.dtype != "float32" or not isinstance(constant.value, float):
        return constant
    value = float(str(np.float32(constant.value)))
    return constant._replace(value=value, code=constant.code if constant.name else repr(value))
