"""Matches the Python's arguments to the C's, and gives each side its own value of a setting."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init.c_values import Constant, CValues
from golden_guard.init.naming import likeness, likest, paired, snake
from golden_guard.init.python_signature import Argument, PythonSignature
from golden_guard.init.python_values import is_number
from golden_guard.init.roles import Form, Role, Signature, Slot

TABLE = re.compile(r"coef|taps|kernel|weight|section|^(sos|h|a|b)$")
PLAIN_LENGTH = re.compile("n|num|count|len|length|size")

_GUESSES = (
    ("rate|fs|sr$", 100),
    ("alpha|beta|coef|decay|lambda|frac", 0.25),
    ("cut|fc|freq", 5),
    ("shift|bits", 2),
)
# Two inputs with one value would hide a C that takes the one for the other.
_FRACTIONS = (0.75, 0.4, 0.9, 0.15, 0.6, 0.3, 0.8, 0.2, 0.55)


class Settings:
    def __init__(self, signature: Signature, python: PythonSignature, c: CValues) -> None:
        self._signature, self._python, self._c = signature, python, c
        self.arguments = python.arguments
        if not python.is_known:
            slots = (s for s in signature.slots if s.is_read and not s.is_for_setup)
            self.arguments = [Argument(slot.label, is_required=True) for slot in slots]
        self.matched: dict[Argument, list[Slot]] = {}  # several slots are the fields of records
        self.fixed: dict[Slot, Constant] = {}
        self.codes: dict[Argument, str] = {a: a.code for a in self.arguments if a.code}
        self.by_order: list[str] = []
        self.notes: list[str] = []
        self._free = signature.having(Role.INPUT, Role.IN_PLACE, Role.LENGTH, Role.POINTER)
        self._match()
        self._fix()

    @property
    def headers(self) -> list[Path]:
        return [constant.file for constant in self.fixed.values() if constant.file]

    def argument_of(self, slot: Slot) -> Argument | None:
        return next((a for a, slots in self.matched.items() if slot in slots), None)

    def guess(self, slot: Slot) -> int | float:
        """Return a value for an input of both sides, of which the project states none."""
        reals = [s for s in self._signature.slots if s.is_read and "float" in s.dtype]
        scalars = [s for s in reals if not s.is_array and s not in self.fixed]
        usual = _FRACTIONS[scalars.index(slot) % len(_FRACTIONS)] if slot in scalars else 4
        guess = next((v for pattern, v in _GUESSES if re.search(pattern, snake(slot.label))), usual)
        return guess if "float" in slot.dtype else 1 if slot.dtype == "bool" else math.ceil(guess)

    def _take(self, argument: Argument, *slots: Slot) -> None:
        self.matched[argument] = list(slots)
        self._free = [slot for slot in self._free if slot not in slots]

    def _waiting(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument not in self.matched]

    def _match(self) -> None:
        self._match_records()
        for least in (2, 0.01):
            waiting = self._waiting()
            scores = {(a, s): likeness(a.name, s.label) for a in waiting for s in self._free}
            for argument, slot in sorted(scores, key=lambda pair: -scores[pair]):
                is_open = argument not in self.matched and slot in self._free
                is_alike = scores[argument, slot] >= max(least, _least_likeness(slot))
                if is_open and is_alike and self._fits(argument, slot):
                    self._take(argument, slot)
        data = [a for a in self._waiting() if a.is_data]
        slots = [s for s in self._free if s.role is not Role.LENGTH and not s.is_for_setup]
        self._in_order(data, sorted(slots, key=lambda slot: not slot.is_array), is_whole=False)
        for is_for_setup in (False, True):
            left = [a for a in self._waiting() if a.is_for_setup == is_for_setup]
            left = [a for a in left if is_number(a.value) or (a.is_required and not a.code)]
            scalars = [s for s in self._free if s.is_for_setup == is_for_setup and not s.is_array]
            lengths = [s for s in scalars if s.role is Role.LENGTH and not is_for_setup]
            # Where no name shows the length, any integer may be it, until the C has run.
            is_open = not is_for_setup and any(
                s.parameter.axes == (None,) for s in self._signature.slots
            )
            lengths = lengths[:1] or [s for s in scalars if "int" in s.dtype and is_open]
            self._in_order(left, [s for s in scalars if s not in lengths], is_whole=True)

    def _match_records(self) -> None:
        """Give all the fields of a struct, or several arrays, to an argument that is alone."""
        data = [argument for argument in self.arguments if argument.is_data]
        given = [s for s in self._free if s.role is Role.INPUT and not s.is_for_setup]
        rows = [s for s in given if s.within and s.within.form is Form.ROWS_IN]
        arrays = [s for s in given if s.is_array and not TABLE.search(snake(s.label))]
        has_arrays = any(s.is_array for s in self._free if s in given or s.within) or (
            self._signature.having(Role.POINTER) and self._signature.having(Role.LENGTH)
        )
        others = [a.name for a in self.arguments if not a.is_data]
        scalars = [s for s in given if not has_arrays and not likest(s.label, others)]
        fields = rows or arrays or [s for s in scalars if s.within] or scalars
        by_name = paired([argument.name for argument in data], [slot.label for slot in fields])
        if data and len(fields) > len(data) and len(by_name) < 2 and (rows or len(data) == 1):
            self._take(data[0], *fields)

    def _fits(self, argument: Argument, slot: Slot) -> bool:
        if argument.is_data:
            is_the_signal = argument is self.arguments[0]
            has_arrays = any(
                s.is_array and s.role is Role.INPUT and not s.is_for_setup
                for s in self._signature.slots
            )
            return (
                not is_the_signal or slot.is_array or not (has_arrays or slot.role is Role.LENGTH)
            )
        if slot.is_array:
            return slot.role is Role.INPUT and (_is_a_table(argument.value) or not argument.code)
        if is_number(argument.value):
            return "float" in slot.dtype or argument.value == int(argument.value)
        return argument.is_required and not argument.code

    def _in_order(
        self, arguments: Sequence[Argument], slots: Sequence[Slot], is_whole: bool
    ) -> None:
        """`is_whole` matches all or none, since a setting may well exist on one side only."""
        pairs = list(zip(arguments, slots, strict=False))
        fit = all(self._fits(argument, slot) for argument, slot in pairs)
        if is_whole and not (fit and len(arguments) == len(slots)):
            return
        for argument, slot in pairs:
            self._take(argument, slot)
        if len(pairs) > 1 or is_whole:
            self.by_order += [slot.label for _, slot in pairs]

    def _fix(self) -> None:
        for slot in self._signature.having(Role.INPUT, Role.LENGTH):
            argument = self.argument_of(slot)
            if slot.is_array or (argument and len(self.matched[argument]) > 1):
                continue
            if argument and is_number(argument.value):
                self.fixed[slot] = self._for_the_c(slot, argument)
            elif argument:
                self._fix_for_both(slot, argument)
            elif slot.role is Role.INPUT or slot.is_for_setup or slot.within:
                self.fix_alone(slot)

    def _fix_for_both(self, slot: Slot, argument: Argument) -> None:
        """The Python states no value, so the C's own will do, and for a constructor any will."""
        is_a_setting = slot.is_for_setup or argument.is_for_setup
        has_arrays = any(s.is_array and s.role is Role.INPUT for s in self._signature.slots)
        if not is_a_setting and (slot.role is Role.LENGTH or not has_arrays):
            return
        used = self._c.own(slot) or self._c.used_for(slot) or self._c.default(slot)
        if used and used.value is not None:
            self.fixed[slot] = _callable(used)
        elif is_a_setting:
            self.fixed[slot] = Constant(self.guess(slot), repr(self.guess(slot)))
            self.notes.append(
                f"Both sides get {self.guess(slot)} for {slot.label}: put the value that you use."
            )
        if slot in self.fixed:
            self.codes[argument] = repr(self.fixed[slot].value)

    def fix_alone(self, slot: Slot) -> None:
        """Give a value to what only the C takes: the project's own, or a constant of its name."""
        code = self._python.constant_like(slot.label)
        value = self._python.module.constants[code] if code else None
        like = self._c.constants.get(likest(slot.label, self._c.constants) or "")
        if used := self._c.own(slot) or self._c.used_for(slot):
            self.fixed[slot] = _callable(used)
        elif code and value is not None and ("float" in slot.dtype or value == int(value)):
            self.fixed[slot] = self._equal(slot, value, code.rpartition(".")[2])
        elif found := self._c.default(slot) or like:
            self.fixed[slot] = _callable(found)

    def _for_the_c(self, slot: Slot, argument: Argument) -> Constant:
        """Return the C's own value, so that drift is red. With none or several, the Python's."""
        own = self._c.own(slot, or_default=not argument.code)
        if own and own.value is not None and not _is_close(own.value, argument.value):
            is_copied = not (own.is_default or _callable(own).name)
            self.notes.append(
                f"For {slot.label}, the C's own code has {own.value} and the Python has"
                f" {argument.value}. Each side keeps its own, so expect `run` to fail."
                + (" If you change the C's, change its copy in `c.call` too." if is_copied else "")
            )
            return _callable(own)
        if own and (own.is_default or _callable(own).name):
            return own
        return self._equal(slot, argument.value, argument.constant)

    def _equal(self, slot: Slot, value: Any, constant: str) -> Constant:
        """Return the Python's value, by the C's name if it has one, so that a change is seen."""
        value = value if "float" in slot.dtype and not isinstance(value, bool) else int(value)
        used, constants = self._c.used_for(slot), self._c.constants
        twins = [c for name, c in constants.items() if constant and likeness(name, constant) == 2]
        like = constants.get(likest(slot.label, constants) or "")
        equal = [c for c in (used, like) if c and c.value is not None and _is_close(c.value, value)]
        if found := [c for c in (*equal, *twins) if _callable(c).file]:
            return found[0]
        if used and not equal:
            self.notes.append(
                f"Both sides get {value} for {slot.label}, as in the Python."
                f" The C's own code passes {used.code}."
            )
        return Constant(value, repr(value))


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-6)


def _least_likeness(slot: Slot) -> float:
    """A plain `n` or `size` is the signal's length, and not the Python's n_mels or window_size."""
    if slot.role is not Role.LENGTH:
        return 0
    return 2 if PLAIN_LENGTH.fullmatch(slot.label.lower()) and not slot.is_for_setup else 0.5


def _callable(constant: Constant) -> Constant:
    """Return the constant as c.call can give it, which sees only what headers define."""
    if constant.file and constant.file.suffix not in HEADER_SUFFIXES:
        return Constant(constant.value, repr(constant.value))
    return constant


def _is_a_table(value: Any) -> bool:
    return isinstance(value, list) and all(is_number(v) or _is_a_table(v) for v in value)
