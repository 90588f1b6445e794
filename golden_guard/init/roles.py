"""What each parameter of the C is for. A struct is taken apart, so that each field has a role."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from golden_guard.csource import c_text
from golden_guard.csource.c_functions import CFunction, Parameter, qualified
from golden_guard.init.bodies import Body
from golden_guard.init.lifecycle import Lifecycle
from golden_guard.init.naming import likeness, snake
from golden_guard.init.python_signature import PythonSignature
from golden_guard.init.survey import Survey

RETURNED = "returned"  # the variable that holds a function's value

_LENGTH = re.compile(
    r"n|n[a-z]?\d?|n_\w+|num\w*|(\w+_)?(n|len|length|count|size|samples|frames|channels|rows|cols|ch"
    r"|width|height|stride|pitch)|n(samples|frames|channels|rows|cols|taps)|[wh]|columns"
    r"|(len|length|size)_\w+|cap(acity)?|max_\w+|\w+_cap",
)
_OUT = re.compile(r"(^|_)(out|output|outputs|dst|dest|result|results|y)(_|$)")
_SCRATCH = re.compile(r"(^|_)(scratch|work|tmp|temp|state|history)(buf|space)?(_|$)")
_STATUS = re.compile(r"-?\d+|true|false|[A-Z][A-Za-z0-9_:]*|k[A-Z]\w*|err\w*|ret\w*|status|rc|ok")
_OWN_NAMES = ("refused", "state", "np", "i", "j", "at", "n_out", RETURNED)


class Role(Enum):
    INPUT = auto()
    OUTPUT = auto()
    IN_PLACE = auto()
    LENGTH = auto()
    COUNT = auto()  # through which the C says how many values it wrote
    SCRATCH = auto()
    POINTER = auto()  # to numbers that are not const, until running shows which way they go


class Form(Enum):
    NUMBERS = auto()
    STATE = auto()
    STRUCT_IN = auto()
    ROWS_IN = auto()  # an array of structs
    STRUCT_OUT = auto()
    ROWS_OUT = auto()
    UNKNOWN = auto()


@dataclass(eq=False)
class Slot:
    """A number or an array of them: a parameter, a field or a returned value."""

    name: str  # which the calls can give to a variable
    label: str  # as the C has it
    parameter: Parameter
    role: Role
    within: Passed | None = None  # the struct
    member: str = ""  # the way to it from that struct, such as `.gyro.x`
    is_for_setup: bool = False
    narrowest: str = ""  # its dtype where it has the fewest bits, if platforms differ in that

    @property
    def dtype(self) -> str:
        return self.parameter.dtype or ""

    @property
    def port_dtype(self) -> str:
        return self.narrowest or self.dtype

    @property
    def is_array(self) -> bool:
        return bool(self.parameter.axes)

    @property
    def is_read(self) -> bool:
        return self.role in (Role.INPUT, Role.IN_PLACE)


@dataclass(eq=False)
class Passed:
    """One parameter, as a call passes it."""

    name: str
    parameter: Parameter
    form: Form
    slots: list[Slot] = field(default_factory=list)


@dataclass
class Step:
    function: CFunction
    parameters: list[Passed]
    returned: Parameter


class Signature:
    def __init__(self, function: CFunction, python: PythonSignature, survey: Survey) -> None:
        self.life, self.unit = Lifecycle(function, survey), survey.unit(function.file)
        self.function, self.body = self.life.function, Body(function, self.unit)
        self._required = {snake(a.name) for a in python.arguments if a.is_data}
        self.slots: list[Slot] = []
        self._names: dict[str, str] = {}
        self.taken = {*_OWN_NAMES, *self.unit.definitions, *python.names_in_calls}
        self.taken.update(each.short_name for each in self.unit.functions if not each.scope)
        self.main = self._step(self.function, is_for_setup=False)
        given = [p.name for start in self.life.starts for p in self.unit.parameters(start)]
        setters = [
            setter
            for setter in self.life.setters()
            if setter not in self.life.starts
            and self._needs(setter, python)
            and not any(_is_short_for(name, setter.short_name[3:]) for name in given)
        ]
        self.starts = [self._step(start, is_for_setup=True) for start in self.life.starts]
        self.starts += map(self._setter, setters)
        self.getter: CFunction | None = None
        gives = (s for s in self.slots if s.role in (Role.OUTPUT, Role.POINTER))
        if self.main.returned.base == "void" and not self.main.returned.axes and not any(gives):
            self.getter = next(iter(self.life.getters()), None)
        self.value = self._value(self.unit.returned(self.getter or self.function))

    @property
    def functions(self) -> list[CFunction]:
        others = (*(step.function for step in self.starts), self.life.end, self.getter)
        return [self.function, *filter(None, others)]

    @property
    def main_slots(self) -> list[Slot]:
        return [slot for slot in self.slots if not slot.is_for_setup]

    @cached_property
    def free_size(self) -> str:
        """The name for a size that is no parameter of the C."""
        return self.unused("n")

    def name_for(self, wish: str) -> str:
        """Return a name for a port that is no slot, and the same one each time."""
        if wish not in self._names:
            self._names[wish] = self.unused(wish)
        return self._names[wish]

    @property
    def has_state(self) -> bool:
        is_passed = any(passed.form is Form.STATE for passed in self.main.parameters)
        return bool(self.starts or self.life.owner or is_passed)

    @property
    def returns_a_status(self) -> bool:
        """Whether the function's value looks like an error code, and the results go elsewhere."""
        returned = self.main.returned
        is_whole = (returned.dtype or "int").lstrip("u").startswith(("int", "bool"))
        if returned.axes or returned.base == "void" or self.unit.fields(returned) or not is_whole:
            return False
        others = (s for s in self.slots if s not in self.value.slots)
        has_others = any(s.role in (Role.OUTPUT, Role.IN_PLACE, Role.POINTER) for s in others)
        return has_others and bool(_STATUS.fullmatch(self.body.last_return()))

    def having(self, *roles: Role) -> list[Slot]:
        return [slot for slot in self.slots if slot.role in roles]

    def spelled(self, parameter: Parameter) -> str:
        """Return a parameter's type as code outside its class and namespace must write it."""
        record = self.unit.records.get(parameter.base)
        is_named_plainly = record and parameter.type.rpartition("::")[2] == parameter.base
        return qualified(parameter.base, record) if record and is_named_plainly else parameter.type

    def unused(self, name: str) -> str:
        name = re.sub(r"\W", "_", {"in": "input"}.get(name, name), flags=re.ASCII)
        while not _is_free(name, self.taken):
            name = f"arg_{name}" if not name[:1].isalpha() or name.startswith("gg_") else f"{name}_"
        self.taken.add(name)
        return name

    def direct(self, written: Collection[str] | None) -> None:
        """Give each pointer its role. `written` are those that changed, or None if no C ran."""
        pointers = self.having(Role.POINTER)
        if written is None:
            reads = any(slot.is_read and slot.is_array for slot in self.slots)
            inputs = [s for s in pointers if snake(s.label) in self._required]
            inputs = inputs or [s for s in pointers[: not reads] if not _OUT.search(snake(s.label))]
            is_alone = len(pointers) == 1 and not reads and not self.value.slots
            written = [s.name for s in pointers if s not in inputs or is_alone]
        for slot in pointers:
            is_out = slot.name in written or _OUT.search(snake(slot.label))
            is_an_argument = snake(slot.label) in self._required
            slot.role = Role.OUTPUT if is_out else Role.INPUT
            if is_an_argument:
                slot.role = Role.IN_PLACE if slot.name in written else Role.INPUT
        changed = [slot for slot in pointers if slot.role is Role.OUTPUT]
        given = [s for s in self.slots if s.is_read and not s.is_for_setup]
        takes_samples = any(snake(s.label) in self._required or self.has_state for s in given)
        has_length = any(not slot.is_for_setup for slot in self.having(Role.LENGTH))
        lacks_a_signal = not any(s.is_array for s in given) and (has_length or not takes_samples)
        if changed and lacks_a_signal and not _OUT.search(snake(changed[0].label)):
            changed.pop(0).role = Role.IN_PLACE
        for slot in (slot for slot in changed if _SCRATCH.search(snake(slot.label))):
            if len(self.having(Role.OUTPUT)) > 1 + self.returns_a_status:
                slot.role = Role.SCRATCH

    def _needs(self, setter: CFunction, python: PythonSignature) -> bool:
        """A setter that the firmware never calls would hide a wrong default of the member."""
        same = [a for a in python.arguments if likeness(setter.short_name[3:], a.name) >= 0.5]
        if not same or self.life.is_called(setter) or any(a.is_required for a in same):
            return bool(same)
        return any(a.code for a in same) and not self.life.is_called(self.function)

    def _setter(self, function: CFunction) -> Step:
        step = self._step(function, is_for_setup=True)
        if len(step.parameters) == 1 and step.parameters[0].form is Form.NUMBERS:
            step.parameters[0].slots[0].label = function.short_name[3:].lstrip("_")
        return step

    def _step(self, function: CFunction, is_for_setup: bool) -> Step:
        declared = self.unit.parameters(self.life.declaration(function))
        parameters = [
            replace(own, name=own.name or other.name or f"arg_{n}", default=other.default)
            for n, (own, other) in enumerate(
                zip(self.unit.parameters(function), declared, strict=True)
            )
        ]
        passed = [self._passed(p, parameters, is_for_setup) for p in parameters]
        return Step(function, passed, self.unit.returned(function))

    def _passed(self, parameter: Parameter, among: list[Parameter], is_for_setup: bool) -> Passed:
        parameter = self._as_numbers(parameter)
        form = self._form(parameter, among, is_for_setup)
        passed = Passed(self.unused(parameter.name), parameter, form)
        if form is Form.NUMBERS:
            role = _role(parameter, is_for_setup)
            passed.slots = [Slot(passed.name, parameter.name, parameter, role)]
        elif form not in (Form.STATE, Form.UNKNOWN):
            passed.slots = list(self._fields(passed, parameter, ""))
        for slot in passed.slots:
            slot.is_for_setup = is_for_setup
        self.slots += passed.slots
        return passed

    def _as_numbers(self, parameter: Parameter) -> Parameter:
        """Take an enumeration for an integer, and structs of two parts for complex numbers."""
        is_a_record = parameter.base in self.unit.records or self.life.is_state(parameter)
        if not (parameter.dtype or parameter.axes or parameter.is_reference or is_a_record):
            return replace(parameter, dtype="int32")
        parts = [(part.name[0].lower(), part.dtype) for part in self.unit.fields(parameter)]
        for dtype, real in (("complex64", "float32"), ("complex128", "float64")):
            if parts == [("r", real), ("i", real)] and parameter.axes:
                return replace(parameter, dtype=dtype, type=self.spelled(parameter))
        return parameter

    def _form(self, parameter: Parameter, among: list[Parameter], is_for_setup: bool) -> Form:
        if parameter.dtype:
            return Form.NUMBERS
        if self.life.is_state(parameter):
            return Form.STATE
        if not self.unit.fields(parameter) or len(parameter.axes) > 1:
            return Form.UNKNOWN
        is_rows = bool(parameter.axes) and not is_for_setup
        is_rows &= parameter.axes != (None,) or self._is_indexed(parameter, among)
        may_change = not parameter.is_const and bool(parameter.axes or parameter.is_reference)
        if not may_change or is_for_setup:
            return Form.ROWS_IN if is_rows else Form.STRUCT_IN
        is_first = parameter == among[0] and not _OUT.search(snake(parameter.name))
        if is_first and is_rows:
            return Form.ROWS_IN
        writable = (p for p in among[1:] if not p.is_const and (p.axes or p.is_reference))
        returned = self.unit.returned(self.function)
        is_a_result = returned.base != "void" and not _STATUS.fullmatch(self.body.last_return())
        if is_first and (any(writable) or is_a_result):
            return Form.STATE
        return Form.ROWS_OUT if is_rows else Form.STRUCT_OUT

    def _is_indexed(self, pointer: Parameter, among: list[Parameter]) -> bool:
        """Tell whether a pointer leads to several structs, by its uses or by a length beside it."""
        place = among.index(pointer)
        beside = among[max(place - 1, 0) : place + 2]
        has_length = any(p.dtype and _role(p, False) is Role.LENGTH for p in beside)
        arrays = [p for p in among if p.is_array and p.is_const]
        return self.body.steps_through(pointer.name) or (
            has_length and pointer.is_const and not arrays
        )

    def _fields(self, passed: Passed, struct: Parameter, path: str) -> Iterator[Slot]:
        is_out = passed.form in (Form.STRUCT_OUT, Form.ROWS_OUT)
        for part in self.unit.fields(struct):
            member = f"{path}.{part.name}"
            label = member[1:].replace(".", "_")
            if not part.dtype and not part.axes:
                yield from self._fields(passed, part, member)
            elif part.dtype and not (is_out and None in part.axes):
                role = Role.OUTPUT if is_out else Role.INPUT
                if passed.form in (Form.ROWS_IN, Form.ROWS_OUT):
                    part = replace(part, axes=(*passed.parameter.axes, *part.axes))
                elif not is_out and not part.axes:
                    role = _role(part, is_for_setup=False)
                yield Slot(self.unused(label), label, part, role, passed, member)

    def _value(self, returned: Parameter) -> Passed:
        passed = Passed(RETURNED, returned, Form.NUMBERS)
        if returned.dtype:
            passed.slots = [Slot(RETURNED, "", returned, Role.OUTPUT)]
        elif self.unit.fields(returned) and not returned.container:
            passed.form = Form.STRUCT_OUT
            passed.slots = list(self._fields(passed, returned, ""))
        self.slots += passed.slots
        return passed


def _role(parameter: Parameter, is_for_setup: bool) -> Role:
    name = snake(parameter.name)
    is_whole = "int" in (parameter.dtype or "")
    is_length = is_whole and bool(_LENGTH.fullmatch(name))
    is_by_value = (
        parameter.container and not parameter.is_reference and parameter.container != "span"
    )
    if not parameter.axes and (parameter.is_const or not parameter.is_reference):
        return Role.LENGTH if is_length or parameter.type.endswith("size_t") else Role.INPUT
    if parameter.is_const or is_by_value:
        return Role.INPUT
    if is_for_setup:
        return Role.SCRATCH if _SCRATCH.search(name) or "buf" in name else Role.INPUT
    if (
        is_length
        and parameter.axes in ((), (None,))
        and not re.fullmatch("samples|frames|rows|[wh]", name)
    ):
        return Role.COUNT
    return Role.POINTER if parameter.axes else Role.OUTPUT


def _is_free(name: str, taken: Collection[str]) -> bool:
    is_usable = c_text.is_name(name) and not keyword.iskeyword(name)
    return is_usable and name not in taken and not name.lower().startswith("gg_")


def is_named_like_a_count(name: str) -> bool:
    return bool(_LENGTH.fullmatch(snake(name)))


def _is_short_for(name: str, setting: str) -> bool:
    """Tell whether a parameter's name is a setting's, or its start, as `freq` is `Frequency`'s."""
    name, setting = (text.replace("_", "").lower() for text in (name, setting))
    return len(name) > 2 and setting.startswith(name)
