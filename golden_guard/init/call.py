"""The statements of `c.call`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_functions import Parameter
from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init.draft import Entry
from golden_guard.init.roles import RETURNED, Form, Passed, Role, Signature, Slot, Step
from golden_guard.init.wiring import COUNT, DraftInputs, DraftOutputs
from golden_guard.model import lowering
from golden_guard.model.dtypes import c_type

_SAME_EVERYWHERE = ("short", "unsigned short", "unsigned char", "signed char", "float", "double")


class CallWriter:
    def __init__(
        self, signature: Signature, inputs: DraftInputs, outputs: DraftOutputs, is_cxx: bool
    ) -> None:
        self._signature, self._inputs, self._outputs = signature, inputs, outputs
        self._is_cxx = is_cxx
        self._once: list[str] = []  # before any loop
        self._before: list[str] = []
        self._after: list[str] = []
        self._checks: list[str] = []  # after any loop
        self._state_depth = 0  # how many pointers lead from the variable to the state
        self._turn = "i" if inputs.per_sample else COUNT if inputs.framing else ""

    def lines(self) -> list[str]:
        signature = self._signature
        start = [*self._using(), *self._start()]
        self._before = []
        statement = self._statement()
        lines = [*start, *self._once, *self._looped([*self._before, *statement, *self._after])]
        lines += self._checks
        for entry in self._outputs.entries:
            if entry not in self._outputs.through.values():
                lines.append(f"{MARK};  /* copy what the C gave to {entry.name} */")
        if end := signature.life.end:
            lines.append(f"{end.name}({self._state_for(signature.unit.parameters(end)[0])});")
        return lines

    def _using(self) -> Iterator[str]:
        """The names of a status and of types are written as they are within the namespace."""
        scope = (self._signature.life.owner or self._signature.function.name).rpartition("::")[0]
        steps = (self._signature.main, *self._signature.starts)
        types = [p.parameter for step in steps for p in step.parameters]
        types.append(self._signature.main.returned)
        is_needed = any(
            p.base != "void" and p.type.split("::")[0] != "std" and not _is_built_in(p)
            for p in types
        )
        if scope and is_needed and scope.rpartition("::")[2] not in self._signature.unit.records:
            yield f"using namespace {scope};"

    def _looped(self, body: list[str]) -> list[str]:
        inputs, length = self._inputs, self._product(self._inputs.signal.shape[:1])
        if framing := inputs.framing:
            test = f"at + {framing.frame} <= {length}"
            head = [f"{COUNT} = 0;", f"for (size_t at = 0; {test}; at += {framing.hop}, {COUNT}++)"]
        elif inputs.per_sample:
            head = [f"for (size_t i = 0; i < {length}; i++)"]
        elif inputs.in_halves:
            head = [f"for (size_t at = 0, j = ({length} + 1) / 2; j; at += j, j = {length} - at)"]
        else:
            return body
        if len(body) == 1 and inputs.per_sample:
            return [f"{head[0]} {body[0]}"]
        return [*head[:-1], f"{head[-1]} {{", *(f"    {line}" for line in body), "}"]

    def _start(self) -> Iterator[str]:
        life, starts = self._signature.life, list(self._signature.starts)
        if life.owner:
            has_constructor = starts and not starts[0].returned.type
            arguments = self._arguments(starts.pop(0)) if has_constructor else ""
            yield from self._before
            yield f"{life.owner} state({arguments});" if arguments else f"{life.owner} state{{}};"
        elif state := next(
            (p for p in self._signature.main.parameters if p.form is Form.STATE), None
        ):
            if (
                starts
                and life.is_state(made := starts[0].returned)
                and (made.axes or made.base != "void")
            ):
                called = self._called(starts.pop(0))
                self._state_depth = len(made.axes)
                yield from (*self._before, f"{self._typed(made)}state = {called};")
            elif starts and any(
                len(p.parameter.axes) > 1 for p in starts[0].parameters if p.form is Form.STATE
            ):
                self._state_depth = 1
                yield f"{self._typed(state.parameter)}state = 0;"
            elif starts:
                yield f"static {self._signature.spelled(state.parameter)} state;"
            else:
                yield self._zeroed(state.parameter, "state")
        for step in starts:
            self._before = []
            called = self._called(step)
            yield from (*self._before, f"{called};")

    def _called(self, step: Step) -> str:
        is_a_method = bool(self._signature.life.owner)
        name = f"state.{step.function.short_name}" if is_a_method else step.function.name
        return f"{name}({self._arguments(step)})"

    def _arguments(self, step: Step) -> str:
        given = list(step.parameters)
        while given and given[-1].parameter.default and not self._is_wired(given[-1]):
            given.pop()
        return ", ".join(map(self._argument, given))

    def _is_wired(self, passed: Passed) -> bool:
        inputs, through = self._inputs, self._outputs.through
        return any(self._is_given(s) or inputs.entry(s) or s in through for s in passed.slots)

    def _is_given(self, slot: Slot) -> bool:
        return slot in self._inputs.values and slot not in self._inputs.defaulted

    def _statement(self) -> list[str]:
        signature, value = self._signature, self._signature.value
        called, first = self._called(signature.main), []
        if getter := signature.getter:
            state = "".join(map(self._state_for, signature.unit.parameters(getter)))
            name = f"state.{getter.short_name}" if signature.life.owner else getter.name
            first, called = [f"{called};"], f"{name}({state})"
        slot = value.slots[0] if value.slots and value.form is Form.NUMBERS else None
        if signature.returns_a_status:
            assignment = "|=" if self._turn or self._inputs.in_halves else "="
            return [f"refused {assignment} {called} != {self._success()};"]
        if slot and slot is self._outputs.count:
            return [f"{COUNT} = {called};"]
        if slot and not slot.is_array and (entry := self._outputs.through.get(slot)):
            return [*first, f"{self._element(entry, self._turn or '0')} = {called};"]
        if not any(s in self._outputs.through for s in value.slots):
            return [*first, f"{called};"]
        self._copy_out(value, f"{RETURNED}{'[0]' if value.parameter.stars else ''}")
        const = "const " if value.parameter.stars else ""
        return [*first, f"{const}{self._typed(value.parameter)}{RETURNED} = {called};"]

    def _success(self) -> str:
        """Return the status that means success: the one that the function returns at its end."""
        last, file = self._signature.body.last_return(), self._signature.function.file
        if last[0].islower() and not (last[0] == "k" and last[1:2].isupper()):
            return {"ok": "true", "true": "true", "false": "false"}.get(last, "0")
        # What the source alone defines, or an SDK that is not here, is not known to the call.
        if last in file.definitions and file.path.suffix not in HEADER_SUFFIXES:
            return str(self._signature.unit.value(last) or 0)
        is_known = last.rpartition("::")[2] in self._signature.unit.definitions
        return last if is_known or not last[0].isupper() else "0"

    def _argument(self, passed: Passed) -> str:
        parameter, name = passed.parameter, passed.name
        if passed.form is Form.STATE:
            return self._state_for(parameter)
        if passed.form is Form.NUMBERS:
            return self._numbers(passed.slots[0])
        if passed.form is Form.UNKNOWN:
            self._before.append(
                f"{MARK};  /* declare and set {parameter.text}, for the call below */"
            )
            return name
        if passed.form in (Form.ROWS_IN, Form.ROWS_OUT):
            return self._rows(passed)
        defaults = (
            self._signature.life.defaults_of(parameter) if passed.form is Form.STRUCT_IN else ""
        )
        spelled, port = self._signature.spelled(parameter), self._port_of_struct(passed)
        whole = f"{name}[0]" if port else name
        if port:
            self._before.append(_guarded(spelled, name, "1", port))
            self._before += [f"{whole} = {defaults}();"] if defaults else []
        else:
            declared = f"{spelled} {name} = {defaults}();"
            self._before.append(declared if defaults else self._zeroed(parameter, name))
        for slot in passed.slots if passed.form is Form.STRUCT_IN else ():
            entry, target = self._inputs.entry(slot), f"{whole}{slot.member}"
            if entry and slot.is_array and None not in slot.parameter.axes:
                copied = f"{_flat_member(slot, target)}[j] = {_flat(entry)}[j]"
                self._before.append(_each(self._product(entry.shape), copied))
            elif entry or self._is_given(slot) or not (defaults or slot.parameter.default):
                self._before.append(f"{target} = {self._numbers(slot)};")
        self._poison(passed, whole)
        self._copy_out(passed, whole)
        if not port:
            return f"&{name}" if parameter.axes else name
        self._before += [f"GG_SEAL({name});"] if passed.form is Form.STRUCT_IN else []
        self._after.append(f"GG_CHECK({name});")
        return name if parameter.axes else whole

    def _port_of_struct(self, passed: Passed) -> Entry | None:
        """Return the port that answers for a struct, unless it holds none or is passed by value."""
        slots = sorted(passed.slots, key=lambda slot: slot.is_array)[::-1]  # the last array first
        is_shared = passed.parameter.axes or passed.parameter.is_reference
        # A guarded copy is never destroyed, and a vector's values are not in it.
        if not is_shared or any(slot.parameter.container == "vector" for slot in slots):
            return None
        ports = (self._outputs.through.get(s) or self._inputs.entry(s) for s in slots)
        return next(filter(None, ports), None)

    def _poison(self, passed: Passed, variable: str) -> None:
        """Start each output in the variable as its port starts, so that an unwritten one shows."""
        for slot in passed.slots:
            entry, target = self._outputs.through.get(slot), f"{variable}{slot.member}"
            if not entry or slot.role is Role.IN_PLACE or slot.parameter.container == "vector":
                continue
            axes = [axis for axis in slot.parameter.axes if axis is not None]
            if not slot.is_array:
                self._before.append(f"{self._poisoned(target, slot, entry)};")
            elif len(axes) == len(slot.parameter.axes):
                each = self._poisoned(f"{_flat_member(slot, target)}[j]", slot, entry)
                self._before.append(_each(self._product(axes), each))

    def _poisoned(self, target: str, slot: Slot, entry: Entry) -> str:
        if slot.dtype == "bool":  # It cannot hold poison, and a flag is mostly left unset if false.
            return f"{target} = 1"
        return f"{target} = {self._element(entry, '0')}"

    def _rows(self, passed: Passed) -> str:
        name, spelled = passed.name, self._signature.spelled(passed.parameter)
        if any(entry.name == name for entry in self._inputs.entries):  # its bytes, to be measured
            self._before.append(f"{COUNT} = sizeof({spelled});")
            return f"({spelled} *){name}"
        is_out = passed.form is Form.ROWS_OUT
        ports = {
            s: self._outputs.through.get(s) if is_out else self._inputs.entry(s)
            for s in passed.slots
        }
        entries = {slot: entry for slot, entry in ports.items() if entry}
        if not entries or not (shape := next(iter(entries.values())).shape):
            self._before.append(f"{MARK};  /* declare and set {passed.parameter.text} */")
            return name
        rows, room = self._product(shape[:1]), self._room(shape[:1])
        copies, poisons = [], []
        for slot, entry in entries.items():
            width = math.prod(entry.shape[1:])
            for place in range(width):
                member = f"{name}[j]{slot.member}{f'[{place}]' if entry.shape[1:] else ''}"
                port = self._element(entry, f"j * {width} + {place}" if entry.shape[1:] else "j")
                copies.append(f"    {port} = {member};" if is_out else f"    {member} = {port};")
                poisons.append(f"    {self._poisoned(member, slot, entry)};")
        loop = [f"for (size_t j = 0; j < {rows}; j++) {{", *copies, "}"]
        self._once.append(_guarded(spelled, name, room, next(iter(entries.values()))))
        poisoning = [f"for (size_t j = 0; j < {room}; j++) {{", *poisons, "}"]
        self._once += poisoning if is_out else [*loop, f"GG_SEAL({name});"]
        self._checks.append(f"GG_CHECK({name});")
        self._after += loop if is_out else []
        return f"{name} + at" if self._inputs.framing and not is_out else name

    def _copy_out(self, passed: Passed, variable: str) -> None:
        for slot in passed.slots:
            entry, source = self._outputs.through.get(slot), f"{variable}{slot.member}"
            if slot is self._outputs.count:
                self._after.insert(0, f"{COUNT} = {source};")
            elif entry and not slot.is_array:
                self._after.append(f"{self._element(entry, self._turn or '0')} = {source};")
            elif entry:
                shape = entry.shape[bool(self._turn) :]
                length, place = self._product(shape), "j"
                if self._turn:
                    place = f"{self._turn} * {length} + j"
                elif slot.parameter.container == "vector" and COUNT in shape:
                    row = f" / {self._product(shape[1:])}" if shape[1:] else ""
                    self._after.append(f"{COUNT} = {source}.size(){row};")
                copied = f"{self._element(entry, place)} = {_flat_member(slot, source)}[j]"
                self._after.append(_each(length, copied))

    def _numbers(self, slot: Slot) -> str:
        """Return what the call passes for a number or an array."""
        inputs, outputs, parameter = self._inputs, self._outputs, slot.parameter
        given, output = inputs.entry(slot), outputs.through.get(slot)
        if slot in inputs.values:
            is_a_block = inputs.in_halves and inputs.values[slot] in inputs.sizes
            return "j" if is_a_block and not slot.is_for_setup else inputs.values[slot]
        if slot in inputs.capacities and (capacity := self._capacity(slot)):
            return capacity
        if slot is outputs.count or (slot.role is Role.COUNT and not output):
            self._before.append(f"{parameter.type} c_{slot.name} = 0;")
            self._after += [f"{COUNT} = c_{slot.name};"] if slot is outputs.count else []
            return f"c_{slot.name}" if parameter.is_reference else f"&c_{slot.name}"
        if parameter.container:
            return self._container(slot, given)
        if output and given and slot in outputs.left_in_input:
            self._checks.append(self._copy(given, output, like=output))
            output = None
        elif output and given and given.shape:
            self._once.append(self._copy(given, output, like=given))
        elif output and given:
            self._once.append(f"{output.name} = {given.name};")
        if output and parameter.is_reference and not parameter.axes:
            element = self._element(output, self._turn or "0")
            start = "1" if slot.dtype == "bool" and not given else element
            self._before.append(f"{parameter.type} c_{slot.name} = {start};")
            self._after.append(f"{element} = c_{slot.name};")
            return f"c_{slot.name}"
        if output:
            return self._address(output, slot, "at" if inputs.in_halves else self._turn)
        if given and not parameter.axes:
            return f"{given.name}[i]" if given.name in inputs.per_sample else given.name
        if given:
            moves = (inputs.framing or inputs.in_halves) and given.shape[:1] == inputs.signal.shape[
                :1
            ]
            turn = "i" if given.name in inputs.per_sample else "at" if moves else ""
            return self._address(given, slot, turn)
        if room := outputs.rooms.get(slot):
            # A room that was only measured is a guess, which the C is not held to.
            if parameter.axes == (room,) and outputs.entries:
                self._once.append(
                    _guarded(parameter.type, slot.name, str(room), outputs.entries[0])
                )
                self._checks.append(f"GG_CHECK({slot.name});")
                return slot.name
            self._before.append(f"static {parameter.type} {slot.name}[{room}];")
            return slot.name if parameter.axes else f"*{slot.name}"
        self._before.append(f"{MARK};  /* declare and set {parameter.text}, for the call below */")
        return slot.name

    def _container(self, slot: Slot, given: Entry | None) -> str:
        name, parameter = f"c_{slot.name}", slot.parameter
        port, whole = given or self._outputs.through.get(slot), name
        if port and parameter.container == "array":
            whole = f"{name}[0]"
            self._before.append(f"typedef {parameter.type} {name}_t;")
            self._before.append(_guarded(f"{name}_t", name, "1", port))
            if given:
                self._before.append(_each(f"{name}->size()", f"{whole}[j] = {_flat(given)}[j]"))
            self._before += [f"GG_SEAL({name});"] if slot.role is Role.INPUT else []
            self._after.append(f"GG_CHECK({name});")
        elif given:
            ends = f"{_flat(given)}, {_flat(given)} + {self._product(given.shape)}"
            self._before.append(f"{parameter.type} {name}({ends});")
        else:
            self._before.append(f"{parameter.type} {name}{{}};")
        passed = Passed(name, parameter, Form.NUMBERS, [slot])
        self._poison(passed, whole)
        self._copy_out(passed, whole)
        return whole

    def _state_for(self, parameter: Parameter) -> str:
        return {-1: "*state", 0: "state"}.get(len(parameter.axes) - self._state_depth, "&state")

    def _typed(self, parameter: Parameter) -> str:
        return f"{self._signature.spelled(parameter)} {'*' * parameter.stars}"

    def _zeroed(self, parameter: Parameter, name: str) -> str:
        return f"{self._signature.spelled(parameter)} {name}{'{}' if self._is_cxx else ' = {0}'};"

    def _capacity(self, length: Slot) -> str | None:
        """Return the capacity of the output that stands nearest before a length."""
        slots = self._signature.slots
        arrays = [slot for slot in slots if slot in self._outputs.through and slot.is_array]
        before = [slot for slot in arrays if slots.index(slot) < slots.index(length)]
        if not arrays:
            return None
        shape = self._outputs.through[(before or arrays[:1])[-1]].shape[bool(self._turn) :]
        return None if MARK in shape else self._room(shape)

    def _room(self, shape: Sequence[int | str]) -> str:
        """An output that is counted has room for as many values as the longest input."""
        return self._product(self._inputs.signal.shape if COUNT in shape else shape)

    def _copy(self, source: Entry, target: Entry, like: Entry) -> str:
        length = self._product([*like.shape, 2] if _is_complex(like) else like.shape)
        return _each(length, f"{_flat(target)}[j] = {_flat(source)}[j]")

    def _product(self, shape: Sequence[int | str]) -> str:
        number = math.prod(axis for axis in shape if isinstance(axis, int))
        names = [self._outputs.in_c.get(axis, axis) for axis in shape if isinstance(axis, str)]
        return " * ".join(names if names and number == 1 else [*names, str(number)])

    def _element(self, entry: Entry, place: str) -> str:
        return f"{_flat(entry)}[{place}]" if entry.shape else entry.name

    def _widened(self, entry: Entry, slot: Slot) -> str:
        """Return a pointer to the port, or to a copy of it where the C's own type is wider."""
        name, room, element = f"c_{entry.name}", self._room(entry.shape), self._element(entry, "j")
        (self._before if slot.is_for_setup else self._once).extend(
            [
                _guarded(slot.parameter.built_in, name, room, entry, "GG_WIDENED"),
                _each(room, f"{name}[j] = {element}"),
            ]
        )
        self._after.insert(0, _each(room, f"{element} = {name}[j]"))
        self._checks.append(f"GG_CHECK({name});")
        return name

    def _address(self, entry: Entry, slot: Slot, turn: str) -> str:
        """Return a port as a pointer of the parameter's type, from the row `turn` on."""
        parameter = slot.parameter
        row = [*entry.shape[1:], *([2] if _is_complex(entry) else [])]
        is_flat = any(isinstance(axis, str) for axis in entry.shape)
        address = entry.name if entry.shape or _is_complex(entry) else f"&{entry.name}"
        if slot.narrowest:
            address, is_flat = self._widened(entry, slot), True
        if turn:
            address += f" + {turn} * {self._product(row)}" if is_flat and row else f" + {turn}"
        rows = "".join(f"[{axis}]" for axis in parameter.axes[1:])
        if slot.narrowest:
            return f"({parameter.built_in} (*){rows})({address})" if rows else address
        # int is int32_t on a PC, but not on Arm, whose int32_t is a long.
        is_portable = parameter.type.endswith("_t") or parameter.type in _SAME_EVERYWHERE
        is_same = (
            is_portable and parameter.type != "size_t" and entry.keys["dtype"] == parameter.dtype
        )
        if (
            is_same
            and not _is_complex(entry)
            and tuple(() if is_flat else row) == parameter.axes[1:]
        ):
            return address
        pointer = f"{_c_type(parameter.dtype or '')} (*){rows}" if rows else f"{parameter.type} *"
        if rows and lowering.is_complex(parameter.dtype or ""):
            pointer = f"{parameter.type} (*){rows}"
        return f"({pointer})({address})" if turn else f"({pointer}){address}"


def _guarded(kind: str, name: str, count: str, port: Entry, macro: str = "GG_COPY") -> str:
    """Return the declaration of a copy that lies between guard zones, as the port does."""
    return f"{macro}({kind}, {name}, {count}, {_flat(port) if port.shape else f'&{port.name}'});"


def _each(length: str, statement: str) -> str:
    return f"for (size_t j = 0; j < {length}; j++) {statement};"


def _c_type(dtype: str) -> str:
    return c_type(lowering.stored(dtype))


def _is_complex(entry: Entry) -> bool:
    return lowering.is_complex(entry.keys["dtype"])


def _is_built_in(parameter: Parameter) -> bool:
    return not parameter.type or parameter.type.endswith(("_t", "int", "bool", *_SAME_EVERYWHERE))


def _flat(entry: Entry) -> str:
    is_flat = len(entry.shape) < 2 and not _is_complex(entry)
    is_flat |= any(isinstance(axis, str) for axis in entry.shape)
    return entry.name if is_flat else f"(({_c_type(entry.keys['dtype'])} *){entry.name})"


def _flat_member(slot: Slot, member: str) -> str:
    return f"(({_c_type(slot.dtype)} *){member})" if len(slot.parameter.axes) > 1 else member
