"""The values that a project's C states: its constants, and what it passes in its own calls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_functions import TranslationUnit, qualified
from golden_guard.csource.c_syntax import CFile, name_in, outside_functions, text_of, walk
from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init.roles import Form, Signature, Slot, Step
from golden_guard.init.survey import Survey


class Constant(NamedTuple):
    value: Number | None  # None for an enumerator, or what only the compiler can work out
    code: str  # with which c.call gives the value
    name: str = ""
    file: Path | None = None  # that c.call must include for it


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
        stated = [*reversed(self._signature.body.constants()), *named]
        return list(dict.fromkeys(v for v in stated if isinstance(v, int) and v > 1))

    def used_for(self, slot: Slot) -> Constant | None:
        """Return what the project's own code first passes there, if that is a constant."""
        steps = (self._signature.main, *self._signature.starts)
        for file in self._callers:
            for code in (code for step in steps for code in self._passed(slot, step, file)):
                if constant := self._constant(code.strip(), self._survey.unit(file)):
                    return constant
        return None

    @cached_property
    def _callers(self) -> list[CFile]:
        signature = self._signature
        name = (signature.life.owner or signature.function.name).rpartition("::")[2]
        return [file for file in self._survey.c_files if file.mentions(name)]

    def _passed(self, slot: Slot, step: Step, file: CFile) -> Iterator[str]:
        if slot.within and slot.within in step.parameters and slot.within.form is Form.STRUCT_IN:
            yield from re.findall(
                rf"{re.escape(slot.member)} *=(?!=)([^,;}}]+)", text_of(file.root)
            )
        places = [n for n, p in enumerate(step.parameters) if p.slots == [slot] and not slot.within]
        for node in walk(file.plain_root) if places else ():
            if node.type == "call_expression":
                callee, listed = text_of(node, "function"), node.child_by_field_name("arguments")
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
            if listed and re.split(r"\W+", callee)[-1] == step.function.short_name:
                arguments = [each for each in listed.named_children if each.type != "comment"]
                yield from map(text_of, arguments[places[0] :][:1])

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
