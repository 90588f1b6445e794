"""What each parameter of the C function is for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from golden_guard.csource import c_text
from golden_guard.csource.c_functions import CFunction, Parameter
from golden_guard.init.bodies import Body
from golden_guard.init.naming import snake
from golden_guard.init.python_functions import Argument
from golden_guard.init.survey import Survey
from golden_guard.model.dtypes import is_float

_LENGTH = re.compile(
    r"n|n[a-z]?\d?|n_\w+|num\w*|(\w+_)?(n|len|length|count|size|samples|frames|channels|rows|cols|ch)"
    r"|n(samples|frames|channels|rows|cols|taps)|(len|length|size)_\w+|cap(acity)?|max_\w+|\w+_cap",
)
_OUT = re.compile(r"(^|_)(out|output|outputs|dst|dest|result|results|y)(_|$)")
_SCRATCH = re.compile(r"(^|_)(scratch|work|tmp|temp|state|history)(buf|space)?(_|$)")
_START = re.compile(
    r"(.*?)_?(init|initialize|initialise|setup|reset|create|new|alloc)(_?f32|_q\d+)?", re.I
)
_END = re.compile(r".*(free|destroy|delete|deinit)", re.I)


class Role(Enum):
    INPUT = auto()
    OUTPUT = auto()
    IN_PLACE = auto()
    LENGTH = auto()
    COUNT = auto()  # through which the C says how many values it wrote
    STATE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Slot:
    parameter: Parameter
    role: Role

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def is_read(self) -> bool:
        return self.role in (Role.INPUT, Role.IN_PLACE)


class Signature:
    def __init__(self, function: CFunction, arguments: Sequence[Argument], survey: Survey) -> None:
        self.function, self.unit, self._survey = function, survey.unit(function.file), survey
        self.body, self.returned = Body(function, self.unit), self.unit.returned(function)
        self._required = {snake(argument.name) for argument in arguments if argument.is_required}
        parameters = self._named(function)
        self.start = self._starting(parameters)
        self.end = self._ending()
        self.slots = self._slots(parameters)
        # What the starting function takes other than the state is an input too.
        extra = self._named(self.start) if self.start else []
        self.start_slots = [Slot(p, self._of_start(p)) for p in extra]

    @property
    def functions(self) -> list[CFunction]:
        return [f for f in (self.function, self.start, self.end) if f]

    def having(self, *roles: Role) -> list[Slot]:
        return [slot for slot in self.slots if slot.role in roles]

    def _named(self, function: CFunction) -> list[Parameter]:
        """Return the parameters, renamed where a variable of the call would hide something."""

        def usable(name: str) -> bool:
            hides = name in (self.function.short_name, "refused") or name in self.unit.definitions
            return c_text.is_name(name) and not hides and not name.lower().startswith("gg_")

        return [
            p if usable(p.name) else replace(p, name=f"arg_{p.name or number}")
            for number, p in enumerate(self.unit.parameters(function))
        ]

    def _state_of(self, function: CFunction) -> str | None:
        first = [self.unit.returned(function), *self.unit.parameters(function)[:1]]
        return next((p.type for p in first if not p.dtype and (p.axes or p.is_reference)), None)

    def _starting(self, parameters: Sequence[Parameter]) -> CFunction | None:
        """Return the function that sets up the state, or the tables, of the one under test."""
        types = {p.type for p in parameters if not p.dtype}
        starts = [f for f in self.unit.functions if _START.fullmatch(f.short_name)]
        starts.sort(key=lambda start: "reset" in start.short_name.lower())
        of_a_parameter = [start for start in starts if self._state_of(start) in types]
        return self._defined(of_a_parameter or list(filter(self._sets_up_globals, starts)))

    def _sets_up_globals(self, start: CFunction) -> bool:
        takes_scalars = all(p.dtype and not p.axes for p in self.unit.parameters(start))
        if start.is_static or start.short_name == "setup" or not takes_scalars:
            return False
        match = _START.fullmatch(start.short_name)
        has_its_prefix = match and match[1] and self.function.short_name.startswith(match[1])
        return bool(has_its_prefix) or self._shares_data(start)

    def _shares_data(self, other: CFunction) -> bool:
        """Return whether it sets a global that the function under test may read."""
        defined = self._defined([other])
        if not defined or defined.file is not self.function.file:
            return False
        assigned = Body(defined, self.unit).assigned()
        return bool(assigned & self.function.mentions & self.function.file.variables)

    def _ending(self) -> CFunction | None:
        state = self._state_of(self.start) if self.start else None
        ends = (f for f in self.unit.functions if state and _END.fullmatch(f.short_name))
        found = [f for f in ends if [p.type for p in self.unit.parameters(f)] == [state]]
        return self._defined(found)

    def _defined(self, found: Sequence[CFunction]) -> CFunction | None:
        """Return the first of these, with its body if the project has one."""
        if not found:
            return None
        return self._survey.definition_of(found[0].name, found[0].file) or found[0]

    def _of_start(self, parameter: Parameter) -> Role:
        if self.start and parameter.type == self._state_of(self.start):
            return Role.STATE
        return Role.INPUT if parameter.dtype and not parameter.axes else Role.UNKNOWN

    def _slots(self, parameters: Sequence[Parameter]) -> list[Slot]:
        slots = [Slot(parameter, self._role(parameter)) for parameter in parameters]
        arrays = [n for n, slot in enumerate(slots) if slot.parameter.is_array]
        # Where nothing shows which way a pointer goes, inputs come first.
        for number in arrays:
            name = snake(slots[number].name)
            if slots[number].role is Role.UNKNOWN and not _SCRATCH.search(name):
                is_input = name in self._required or not any(slots[n].is_read for n in arrays)
                slots[number] = replace(slots[number], role=Role.INPUT if is_input else Role.OUTPUT)
        # A buffer that is named like scratch space is the output, where nothing else can be.
        has_output = self.returned.type != "void" or any(s.role is Role.OUTPUT for s in slots)
        for number in arrays if not has_output else ():
            if slots[number].role is Role.UNKNOWN and self.body.writes(slots[number].name):
                slots[number] = replace(slots[number], role=Role.OUTPUT)
        written = [n for n in arrays if slots[n].role is Role.OUTPUT]
        may_read = any(s.is_read or s.role is Role.UNKNOWN for s in slots if s.parameter.axes)
        is_void = self.returned.type == "void"
        takes_scalars = any(s.is_read and snake(s.name) in self._required for s in slots)
        if written and not (may_read or takes_scalars):
            if not _OUT.search(snake(slots[written[0]].name)):
                slots[written[0]] = replace(slots[written[0]], role=Role.IN_PLACE)
        elif len(arrays) == 1 and is_void and not self._rules_out_in_place(slots):
            slots[arrays[0]] = replace(slots[arrays[0]], role=Role.IN_PLACE)
        return slots

    def _rules_out_in_place(self, slots: Sequence[Slot]) -> bool:
        return any(
            s.role in (Role.OUTPUT, Role.UNKNOWN) or (s.parameter.is_array and s.parameter.is_const)
            for s in slots
        )

    def _role(self, parameter: Parameter) -> Role:
        name = snake(parameter.name)
        if not parameter.dtype:
            is_state = self.start and parameter.type == self._state_of(self.start)
            return Role.STATE if is_state else Role.UNKNOWN
        is_length = not is_float(parameter.dtype) and bool(_LENGTH.fullmatch(name))
        if not parameter.axes and (parameter.is_const or not parameter.is_reference):
            return Role.LENGTH if is_length or parameter.type == "size_t" else Role.INPUT
        if parameter.is_const:
            return Role.INPUT
        if _SCRATCH.search(name):
            return Role.UNKNOWN
        if is_length and parameter.axes in ((), (None,)) and not re.search("samples|frames", name):
            return Role.COUNT
        is_out = parameter.is_reference or _OUT.search(name) or self.body.writes(parameter.name)
        return Role.OUTPUT if is_out else Role.UNKNOWN
