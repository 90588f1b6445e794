"""The twin's inputs: the reference's arguments, each with the type of its C counterpart."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from golden_guard.config.todo_marks import MARK
from golden_guard.init.bodies import MIN_CAPACITY
from golden_guard.init.draft import Entry
from golden_guard.init.naming import paired, snake
from golden_guard.init.python_functions import Argument
from golden_guard.init.roles import Role, Signature, Slot
from golden_guard.model.dtypes import InvalidValueError, fit, is_float

LENGTHS = (
    64,
    256,
    1024,
    2048,
    4096,
    16000,
)  # the first at which the reference gives something is taken
CHANNELS = 3  # the length of an axis of channels, as of an accelerometer
COEFFICIENTS = 5  # the length of an array other than the signal
# A signal should be this many times the C's largest loop constant, to fill a few frames.
_REACH_FACTOR, _LONG_ENOUGH = 2.5, 2048

_CHANNELS = re.compile(r"ch|cols|axes|dim")
_TABLE = re.compile(r"coef|taps|kernel|weight|section|^(sos|h|a|b)$")
# An only input needs a name that leaves no doubt, since `t` may be a temperature.
_SURELY_TIMES = re.compile(
    r"^(t|ts|times?)_[mun]?s$|^(millis|micros)$|(^|_)(time)?stamps?(_[mun]?s)?$"
)
_TIMES = re.compile(r"^(t|ts|millis|micros|ticks)(_|$)|(^|_)(times?|(time)?stamps?)(_[mun]?s)?$")
_LIMIT_MACRO = re.compile(r"MAX_?(LEN|SAMP|N$|SIZE|WIN|FRAME|BLOCK|INPUT)|(LEN|N|SIZE|SAMPLES)_MAX")
_LENGTH_MACRO = re.compile(r"WINDOW|SAMPLES|LEN|SIZE|FRAME|(^|_)N$")
_GUESSES = (
    ("rate|fs|sr$", 100),
    ("alpha|beta|coef|decay|lambda|frac", 0.25),
    ("cut|fc|freq", 5),
    ("shift|bits", 2),
)
_FRACTIONS = (0.75, 0.4, 0.9, 0.15, 0.6, 0.3, 0.8, 0.2, 0.55)  # for the other floats, in turn


@dataclass
class DraftInputs:
    entries: list[Entry] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)  # by C parameter: what the call passes
    per_sample: str | None = None  # the input whose samples the C takes one at a time
    by_order: list[str] = field(default_factory=list)  # no name in the Python is like these
    rising: list[str] = field(default_factory=list)  # the inputs that are times

    @property
    def signal(self) -> Entry:
        """Return the input that the built-in scenes drive."""
        return min(self.entries, key=lambda e: (not e.shape, _is_a_table(e), _are_times(e)))

    @property
    def signals(self) -> list[Entry]:
        """Return the signal, and the other inputs of its shape that hold readings."""
        others = (e for e in self.entries if e is not self.signal and e.shape == self.signal.shape)
        return [self.signal, *(e for e in others if e.name not in self.rising)]


def _is_a_table(entry: Entry) -> bool:
    return bool(_TABLE.search(snake(entry.name)))


def _are_times(entry: Entry) -> bool:
    return len(entry.shape) == 1 and bool(_TIMES.search(snake(entry.name)))


def candidates(signature: Signature, arguments: Sequence[Argument] | None) -> Iterator[DraftInputs]:
    """Yield readings of the prototype, likeliest first. A flat pointer may hold rows."""
    seen: list[DraftInputs] = []
    for length in lengths_to_try(signature):
        for width, must_rise in product((None, *signature.body.loop_lengths({})), (False, True)):
            found = _Reader(signature, arguments, length, width).inputs(must_rise)
            if found not in seen:
                seen.append(found)
                yield found


def lengths_to_try(signature: Signature) -> list[int]:
    """Return lengths that the C has room for, first those well past its own constants."""
    body, unit = signature.body, signature.unit
    limits = [unit.value(name) for name in unit.definitions if _LIMIT_MACRO.search(name)]
    limits.append(body.capacity([slot.name for slot in signature.having(Role.LENGTH)]))
    counters = (slot.parameter.dtype or "int32" for slot in signature.having(Role.LENGTH))
    limits += [int(np.iinfo(dtype).max) for dtype in counters if np.dtype(dtype).itemsize == 1]
    most = min(
        (v for v in limits if isinstance(v, int) and v >= MIN_CAPACITY), default=max(LENGTHS)
    )
    likely = sorted(
        LENGTHS, key=lambda length: length < min(_REACH_FACTOR * body.reach(), _LONG_ENOUGH)
    )
    return list(dict.fromkeys(min(length, most) for length in likely))


class _Reader:
    def __init__(
        self,
        signature: Signature,
        arguments: Sequence[Argument] | None,
        length: int,
        width: int | None,
    ) -> None:
        self._signature, self._length, self._width = signature, length, width
        self._slots = [*signature.slots, *signature.start_slots]
        self._read = list({slot.name: slot for slot in self._slots if slot.is_read}.values())
        if arguments is None:
            arguments = [Argument(slot.name, is_required=True) for slot in self._read]
        self._arguments = arguments
        self._found = DraftInputs()

    def inputs(self, must_rise: bool) -> DraftInputs:
        """`must_rise` takes the last array for times, whatever its name."""
        matched = self._matched()
        named = {slot.name for slot in matched.values()}
        lengths = [slot for slot in self._signature.having(Role.LENGTH) if slot.name not in named]
        has_arrays = any(
            s.parameter.axes and s.role is not Role.STATE for s in self._signature.slots
        )
        has_state = self._signature.start or self._signature.having(Role.UNKNOWN)
        is_streaming = has_state and not has_arrays
        needed = (n for n, a in enumerate(self._arguments) if a.is_required or a in matched)
        last = max(needed, default=0)
        for number, argument in enumerate(self._arguments[: last + 1]):
            slot = matched.get(argument)
            entry = self._entry(argument, slot, lengths) if slot else self._unmatched(argument)
            if slot and is_streaming and number == 0:
                self._found.per_sample, self._found.sizes["n"] = slot.name, self._length
                entry = Entry(slot.name, {"dtype": slot.parameter.dtype, "shape": ["n"]})
            self._found.entries.append(entry)
        self._give_defaults(must_rise)
        return self._found

    def _matched(self) -> dict[Argument, Slot]:
        """Match by name, and then what is left in order, with arrays before scalars."""
        free = [*self._read, *self._signature.having(Role.LENGTH)]
        matched: dict[Argument, Slot] = {}
        for argument in self._arguments:
            if slot := next((s for s in free if snake(s.name) == snake(argument.name)), None):
                matched[argument] = free.pop(free.index(slot))
        others = [argument for argument in self._arguments if argument not in matched]
        readable = [slot for slot in free if slot.is_read]
        for n, m in paired([a.name for a in others], [slot.name for slot in readable]).items():
            if others[n].is_required or not readable[m].parameter.axes:
                matched[others[n]] = free.pop(free.index(readable[m]))
        left = sorted((s for s in free if s.is_read), key=lambda slot: not slot.parameter.axes)
        left += [slot for slot in free if not slot.is_read][1:]  # one length is the signal's
        waiting = [argument for argument in self._arguments if argument not in matched]
        # The signal may be in a struct, which no dtype describes.
        unknown = (slot.parameter for slot in self._signature.having(Role.UNKNOWN))
        reads_an_array = any(slot.parameter.axes for slot in self._read)
        if not reads_an_array and any(p.axes and p.is_const for p in unknown):
            waiting = waiting[1:]
        kinds = [bool(slot.parameter.axes) for slot in left]
        self._found.by_order = [s.name for s in left if kinds.count(bool(s.parameter.axes)) > 1]
        for argument in waiting:
            fits_a_scalar = left and argument.default is not None and not left[0].parameter.axes
            if fits_a_scalar or (left and argument.is_required):
                matched[argument] = left.pop(0)
        return matched

    def _unmatched(self, argument: Argument) -> Entry:
        if argument.default is not None:
            dtype = "float64" if isinstance(argument.default, float) else "int64"
            return Entry(argument.name, {"dtype": dtype, "default": argument.default})
        comment = "the reference takes this, and no parameter of the C plainly matches it"
        return Entry(argument.name, {"dtype": MARK, "shape": [MARK]}, {"dtype": comment})

    def _entry(self, argument: Argument, slot: Slot, lengths: Sequence[Slot]) -> Entry:
        entry = Entry(slot.name, {"dtype": slot.parameter.dtype})
        self._found.values[slot.name] = slot.name
        if not slot.parameter.axes:
            is_the_length = slot.role is Role.LENGTH and not lengths
            entry.state("default", *self._scalar_default(argument, slot, is_the_length))
            if is_the_length and entry.keys["default"] == self._length:
                entry.state("range", [1, self._length], "no more than the array holds")
            return entry
        entry.state("shape", *self._shape(slot, lengths))
        if (sentinel := self._signature.body.sentinel()) and not self._found.entries:
            with suppress(InvalidValueError):
                value = fit(sentinel[1], entry.keys["dtype"], rounding=False).item()
                entry.state("missing", value, f"the C tests for it with {sentinel[0]}")
        return entry

    def _scalar_default(
        self, argument: Argument, slot: Slot, is_the_length: bool
    ) -> tuple[Any, str]:
        """Return a scalar's default, and the comment that goes with it."""
        if argument.default is not None:
            return argument.default, "as in the reference"
        if is_the_length and any(
            s.parameter.axes[:1] in ((None,), (slot.name,)) for s in self._read
        ):
            return self._length, ""
        is_real = is_float(slot.parameter.dtype or "")
        guesses = (value for pattern, value in _GUESSES if re.search(pattern, snake(slot.name)))
        # Two inputs with one value would hide a C that takes the one for the other.
        reals = sum(
            is_float(e.keys["dtype"])
            for e in self._found.entries
            if not e.shape and e.keys["dtype"] != MARK
        )
        guess = next(guesses, _FRACTIONS[reals % len(_FRACTIONS)] if is_real else 4)
        return guess if is_real else math.ceil(guess), "a guess: put the value that you use"

    def _shape(self, slot: Slot, lengths: Sequence[Slot]) -> tuple[list[Any], str]:
        axes: list[Any] = list(slot.parameter.axes)
        own = self._lengths_of(slot, lengths)
        stated = [axis for axis in axes if isinstance(axis, str)]
        if any(axis not in {length.name for length in lengths} for axis in stated):
            return [MARK], f"the C has {slot.parameter.text}"
        if axes[0] is None:
            axes[:1] = [length.name for length in own if length.name not in stated] or axes[:1]
        for name in (axis for axis in axes if isinstance(axis, str)):
            is_channels = len(axes) > 1 and (_CHANNELS.search(snake(name)) or name != axes[0])
            self._found.sizes.setdefault(name, CHANNELS if is_channels else self._length)
            self._found.values[name] = name
        if isinstance(axes[0], int):
            self._found.values |= {length.name: str(axes[0]) for length in own[:1]}
        if len(axes) == 1:
            return self._of_flat(slot, axes[0], lengths)
        if axes[0] is None:
            return [MARK, *axes[1:]], "how many rows the C reads"
        return axes, ""

    def _of_flat(self, slot: Slot, axis: Any, lengths: Sequence[Slot]) -> tuple[list[Any], str]:
        sizes = {length.name: self._length for length in self._signature.having(Role.LENGTH)}
        is_given = sizes and not lengths  # as an input of its own
        sizes |= self._found.sizes
        extent = self._signature.body.extent(slot.name, sizes)
        if isinstance(axis, str):
            width, rest = divmod(extent or 0, sizes[axis])
            if extent and not rest and width > 1:
                return [axis, width], ""
            return ([axis], "") if extent or not self._width else ([axis, self._width], "")
        # A loop that stops just short of its own constant may be the very bug to find.
        if extent:
            near = range(extent, extent + 3 + extent // 8)
            extent = min((v for v in self._signature.body.constants() if v in near), default=extent)
        total = axis or extent or (self._length if is_given else self._from_a_macro())
        if not total:
            return [MARK], f"how many values the C reads from {slot.name}"
        if self._width and total % self._width == 0 and total > self._width:
            return [total // self._width, self._width], ""
        return [total], "" if axis else "as far as the C reads it"

    def _from_a_macro(self) -> int | None:
        unit, used = self._signature.unit, self._signature.function.mentions
        named = {name: unit.value(name) for name in unit.definitions if _LENGTH_MACRO.search(name)}
        whole = {name: v for name, v in named.items() if isinstance(v, int) and v > 1}
        # Frames and windows are parts of what is read, so the longest is the likeliest.
        likely = (value for name, value in whole.items() if name in used or len(whole) == 1)
        return max(likely, default=None)

    def _lengths_of(self, slot: Slot, lengths: Sequence[Slot]) -> list[Slot]:
        """Return the length after an array, or else the first, and with it any channel count."""
        slots = self._signature.slots
        shared = [length for length in lengths if not re.search("out|cap|max", snake(length.name))]
        named = [length for length in shared if snake(slot.name) in snake(length.name).split("_")]
        later = [length for length in shared if slots.index(length) > slots.index(slot)]
        own = named or later or shared
        is_matrix = len(own) > 1 and any(_CHANNELS.search(snake(length.name)) for length in own[:2])
        return own[:2] if is_matrix else own[:1]

    def _give_defaults(self, must_rise: bool) -> None:
        """A built-in set drives the signal, and leaves the other arrays to their defaults."""
        signal = self._found.signal
        others = [entry for entry in self._found.entries if entry.shape and entry is not signal]
        is_times = must_rise or _SURELY_TIMES.search(snake(signal.name))
        if len(signal.shape) == 1 and is_times and not others:
            self._found.rising.append(signal.name)
        for seed, entry in enumerate(others, 11):
            dtype = entry.keys["dtype"]
            offset = {"offset": 50} if dtype.startswith("u") else {}
            noise = {"amplitude": 1 if is_float(dtype) else 50, **offset, "seed": seed}
            entry.state("default", {"noise": noise}, "a guess: a literal list can stand here")
            if _are_times(entry) or (must_rise and len(entry.shape) == 1):
                entry.state("default", {"walk": _rising(dtype)}, "times that rise, unevenly")
                self._found.rising.append(entry.name)
            for axis in set(entry.shape) & self._found.sizes.keys() - set(signal.shape):
                self._found.sizes[axis] = min(self._found.sizes[axis], COEFFICIENTS)


def _rising(dtype: str) -> dict[str, float]:
    if is_float(dtype):
        return {"offset": 1, "step": 0.02, "amplitude": 0.008}
    return {"offset": 1000, "step": 20, "amplitude": 8}
