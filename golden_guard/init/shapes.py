"""Proposes the shapes of the C's input arrays, from its lengths and its measured reach."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from golden_guard.config.todo_marks import MARK
from golden_guard.init.c_values import CValues
from golden_guard.init.measuring import USUAL_LENGTH, Measurer
from golden_guard.init.naming import likest, snake
from golden_guard.init.python_signature import PythonSignature
from golden_guard.init.roles import Form, Role, Signature, Slot
from golden_guard.init.settings import PLAIN_LENGTH, Settings
from golden_guard.init.wiring import is_a_table

LENGTHS = (64, 256, 1024, 2048, 4096, 16000)  # The first that both sides take is the typical one.
CHANNELS = 3  # the length of an axis of channels, as of an accelerometer
_DEPTHS = (CHANNELS, 4, 2)  # how many channels an image may have, if it has several
COEFFICIENTS = 5  # the length of an array other than the signal
# A signal should be this many times the C's largest loop constant, to fill a few frames.
_REACH_FACTOR, _LONG_ENOUGH = 2.5, 2048
_SMALL_IMAGE, _MOST_PIXELS = (24, 40), 4800
_LEAST_LIMIT = 8  # A smaller one is on something other than the signal's length.
_MOST_TOTALS = 3

_CHANNELS = re.compile(r"(^|_|^n)(ch\b|chan|col|axes|dim|depth)")
_HEIGHT, _WIDTH = re.compile(r"(^|_)(h|height)$"), re.compile(r"(^|_)(w|width)$")
_OF_AN_OUTPUT = re.compile(r"out|cap|max|dst")
_SIDE = re.compile(r"(^|_)([hw]|height|width|stride|pitch)$")
_OF_A_BLOCK = re.compile(r"max|block|frame|cap|buf")

Shape = list[int | str]


@dataclass
class Layout:
    """The shape of each input array, and what the C's lengths then are."""

    shapes: dict[Slot, Shape] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    lengths: dict[Slot, int | str] = field(default_factory=dict)  # a number, or a size's name
    capacities: list[Slot] = field(default_factory=list)

    @property
    def total(self) -> int:
        axes = (self.sizes.get(str(axis), axis) for shape in self.shapes.values() for axis in shape)
        return math.prod(axis for axis in axes if isinstance(axis, int))

    @property
    def numbers(self) -> dict[str, int]:
        return {s.name: v if isinstance(v, int) else self.sizes[v] for s, v in self.lengths.items()}


class Shaper:
    def __init__(
        self,
        signature: Signature,
        python: PythonSignature,
        settings: Settings,
        c: CValues,
        measurer: Measurer,
    ) -> None:
        self._signature, self._python, self._settings = signature, python, settings
        self._c, self._measurer = c, measurer
        self._constants = list(dict.fromkeys([*python.lengths, *c.lengths]))

    @property
    def _arrays(self) -> list[Slot]:
        read = [slot for slot in self._signature.slots if slot.is_read and slot.is_array]
        return sorted(read, key=lambda slot: is_a_table(slot.label))

    @property
    def _open(self) -> list[Slot]:
        return [s for s in self._signature.having(Role.LENGTH) if s not in self._settings.fixed]

    def accepted_lengths(self) -> dict[str, int] | None:
        """Return values for the C's lengths at which it runs, and if possible uses its arrays."""
        tried = [self._all_at(length) for length in (*LENGTHS[:5], *self._c.lengths[:6])]
        pointers, first = self._signature.having(Role.POINTER), None
        for lengths in tried:
            if extents := self._measurer.at(lengths):
                if all(extents.read.get(slot, 1) for slot in pointers):
                    return lengths
                first = lengths if first is None else first
        return first

    def direct(self, lengths: dict[str, int] | None) -> None:
        """Give the pointers their roles, and take for a length what changes how far the C goes."""
        signature, settings = self._signature, self._settings
        usual = self._measurer.at(lengths) if lengths is not None else None
        # A pointer that the C never touched is no input, so it is taken for an output.
        given = (
            [s.name for s, n in usual.written.items() if n or not usual.read.get(s)]
            if usual
            else None
        )
        signature.direct(given)
        for slot in signature.having(Role.INPUT):
            is_free = "int" in slot.dtype and not slot.is_array and slot not in settings.fixed
            if usual and lengths is not None and is_free and not settings.argument_of(slot):
                other = self._measurer.at({**lengths, slot.name: 2 * USUAL_LENGTH})
                counts = [*other.read.values(), *other.written.values()] if other else []
                before = [*usual.read.values(), *usual.written.values()]
                if any(
                    now >= 1.5 * was > 0 and not now % 2
                    for now, was in zip(counts, before, strict=False)
                ):
                    slot.role = Role.LENGTH

    def lengths_to_try(self) -> list[int]:
        """Return lengths for a free size, first those well past the C's own constants."""
        least = min(_REACH_FACTOR * self._signature.body.reach(), _LONG_ENOUGH)
        likely = sorted(LENGTHS, key=lambda length: length < least)
        stated = [
            length for length in self._python.lengths if _LEAST_LIMIT <= length <= LENGTHS[-1]
        ]
        return list(dict.fromkeys([*likely, *stated[:6]]))

    def room(self, layout: Layout, wanted: int) -> int:
        """Return the longest signal, up to `wanted`, that the C has room for.

        A limit must be one of the C's constants. Elsewhere, a failure may be the bug to find.
        """
        size = max(layout.sizes, key=lambda name: layout.sizes[name], default=None)
        counters = [slot for slot, name in layout.lengths.items() if name == size]
        wanted = min([wanted, *(int(np.iinfo(slot.dtype).max) for slot in counters)])
        # A state that was set up for blocks of some length has its room on the heap.
        for slot, constant in self._settings.fixed.items():
            is_the_same = slot.label in (counter.label for counter in counters)
            if slot.is_for_setup and slot.role is Role.LENGTH and counters and constant.value:
                is_a_limit = is_the_same or re.search("max|cap|block", snake(slot.label))
                wanted = min(wanted, int(constant.value)) if is_a_limit else wanted
        limits = sorted(n for n in self._c.lengths if _LEAST_LIMIT <= n < wanted)

        def read(length: int) -> int | None:
            extents = self._measurer.at(layout.numbers | {slot.name: length for slot in counters})
            return (max(extents.read.values(), default=0) or None) if extents else None

        if not (counters and limits):
            return wanted
        if (reach := read(wanted)) is None:
            return next(
                (n for n in reversed(limits) if read(n) is not None and read(n + 1) is None), wanted
            )
        is_named = reach in (constant.value for constant in self._c.constants.values())
        is_clamped = is_named and reach in limits and read(reach - 1) == reach - 1
        return reach if is_clamped and read(2 * wanted) == reach else wanted

    def is_refused(self, layout: Layout) -> bool:
        return self._measurer.at(layout.numbers) is None

    def layouts(self, length: int) -> Iterator[Layout]:
        """Yield the likeliest first. They differ in how the signal is divided into axes."""
        for image in self._images():
            layout = Layout(lengths=dict(image))
            axes = {slot: self._axes(slot, layout, length, image) for slot in self._arrays}
            self._place_other_lengths(layout)
            choices = {slot: list(self._choices(slot, axes[slot], layout)) for slot in axes}
            for number in range(max(map(len, choices.values()), default=1)):
                shapes = {slot: own[min(number, len(own) - 1)] for slot, own in choices.items()}
                yield Layout(shapes, dict(layout.sizes), dict(layout.lengths), layout.capacities)

    def _all_at(self, length: int) -> dict[str, int]:
        return {s.name: CHANNELS if _is_channels(s) else length for s in self._open}

    def _images(self) -> Iterator[dict[Slot, int]]:
        """Yield values for a height, a width and any channels. No square can show a swap."""
        scalars = [s for s in self._signature.slots if s.role in (Role.LENGTH, Role.INPUT)]
        scalars = [slot for slot in scalars if not slot.is_array and "int" in slot.dtype]
        sides = [
            next((s for s in scalars if p.search(snake(s.label))), None) for p in (_HEIGHT, _WIDTH)
        ]
        height, width = sides
        if not (height and width) and any(slot.dtype == "uint8" for slot in self._arrays):
            height, width = (
                next((s for s in scalars if n in s.label), None) for n in ("rows", "cols")
            )
        if not (height and width):
            yield {}
            return
        stated = (self._stated(height) or _SMALL_IMAGE[0], self._stated(width) or _SMALL_IMAGE[1])
        is_fixed = height in self._settings.fixed and self._settings.argument_of(height)
        is_handy = math.prod(stated) <= _MOST_PIXELS and stated[0] != stated[1]
        channels = next((s for s in scalars if _is_channels(s) and s is not width), None)
        depths = [self._stated(channels)] if channels and self._stated(channels) else [CHANNELS, 1]
        sizes = [stated] if is_fixed or is_handy else [_SMALL_IMAGE, stated]
        for rows, columns in dict.fromkeys([*sizes, *([] if is_fixed else self._python.sides)]):
            for depth in depths if channels else [0]:
                image = {height: rows, width: columns} | (
                    {channels: depth} if channels and depth else {}
                )
                strides = [s for s in self._open if re.search("stride|pitch", snake(s.label))]
                yield image | dict.fromkeys(strides, columns * (depth or 1))

    def _stated(self, slot: Slot) -> int:
        """Return the value that the project gives to a length, or 0."""
        code = self._python.constant_like(slot.label)
        like = self._c.constants.get(likest(slot.label, self._c.constants) or "")
        constant = self._settings.fixed.get(slot) or self._c.used_for(slot) or like
        in_python = (
            self._python.module.constants[code] if code and slot not in self._settings.fixed else 0
        )
        return int(in_python or (constant and constant.value) or 0)

    def _axes(self, slot: Slot, layout: Layout, length: int, image: dict[Slot, int]) -> Shape:
        """Return the axes that the prototype gives. The first is missing if it gives none."""
        declared, argument = slot.parameter.axes, self._settings.argument_of(slot)
        if image and not is_a_table(slot.label) and declared == (None,):
            return [
                value for side, value in image.items() if not re.search("stride|pitch", side.label)
            ]
        named = {each.label: each for each in self._open}
        inner = [named.get(a, a) if isinstance(a, str) else a for a in declared[1:]]
        own = [named[a] for a in declared[:1] if a in named] or self._lengths_of(slot, inner)
        if argument and isinstance(argument.value, list):
            shape = np.shape(argument.value)
            layout.lengths |= dict(zip(own, shape, strict=False))
            return list(shape)
        if isinstance(declared[0], int):
            layout.lengths |= dict.fromkeys(own[:1], declared[0])
            own = []
        axes: Shape = [declared[0]] if isinstance(declared[0], int) else []
        if slot.parameter.container and not (axes or own):
            layout.sizes.setdefault(self._signature.free_size, length)
            return [self._signature.free_size]
        for axis in (*own, *inner):
            if isinstance(axis, Slot):
                is_channels = _is_channels(axis) or axis in inner
                is_short = bool(layout.sizes) and is_a_table(slot.label)
                usual = (
                    (self._stated(axis) or CHANNELS)
                    if is_channels
                    else COEFFICIENTS
                    if is_short
                    else length
                )
                if axis not in layout.lengths:
                    layout.lengths[axis] = usual if is_channels else axis.name
                    layout.sizes |= {} if is_channels else {axis.name: usual}
                axes.append(layout.lengths[axis])
            elif isinstance(axis, int) and axes:
                axes.append(axis)
        return axes

    def _lengths_of(self, slot: Slot, inner: Sequence[object]) -> list[Slot]:
        """Return the length after an array, or else the first, and with it any channel count."""
        slots = self._signature.slots
        shared = [
            s for s in self._open if s not in inner and not _OF_AN_OUTPUT.search(snake(s.label))
        ]
        shared = [s for s in shared if s.is_for_setup == slot.is_for_setup] or shared
        shared = [s for s in shared if self._moves(s, slot)]
        named = [s for s in shared if snake(slot.label) in snake(s.label).split("_")]
        own = named or [s for s in shared if slots.index(s) > slots.index(slot)] or shared
        samples = [s for s in own if not _is_channels(s)] or [
            s for s in shared if not _is_channels(s)
        ]
        channels = [s for s in shared if _is_channels(s) and not is_a_table(slot.label)]
        return [*samples[:1], *channels[:1]]

    def _moves(self, length: Slot, array: Slot) -> bool:
        """Tell whether a length may be an array's: it is not, if the C reads as far at any."""
        slots = self._signature.slots
        if slots.index(length) == slots.index(array) + 1 and PLAIN_LENGTH.fullmatch(
            length.label.lower()
        ):
            return True
        usual = self._all_at(USUAL_LENGTH)
        before = self._measurer.at(usual)
        after = before and self._measurer.at({**usual, length.name: 2 * usual[length.name]})
        if not (before and after and before.read.get(array, 0) > 1):
            return True
        return after.read[array] != before.read[array]

    def _place_other_lengths(self, layout: Layout) -> None:
        signal = max(layout.sizes, key=lambda name: layout.sizes[name], default=None)
        slots = self._signature.slots
        for slot in (slot for slot in self._open if slot not in layout.lengths):
            same = [value for other, value in layout.lengths.items() if other.label == slot.label]
            outputs = [s for s in slots if s.role is Role.OUTPUT and s.is_array]
            is_rows = any(s.within and s.within.form is Form.ROWS_OUT for s in outputs)
            if self._settings.argument_of(slot):
                continue
            if same or (signal and slot.is_for_setup and _OF_A_BLOCK.search(snake(slot.label))):
                layout.lengths[slot] = same[0] if same else str(signal)
            elif not (is_rows or _OF_AN_OUTPUT.search(snake(slot.label))) and self._stated(slot):
                layout.lengths[slot] = self._stated(slot)
            elif outputs and not slot.is_for_setup and not _SIDE.search(snake(slot.label)):
                layout.capacities.append(slot)

    def _choices(self, slot: Slot, axes: Shape, layout: Layout) -> Iterator[Shape]:
        declared, extents = slot.parameter.axes, self._measurer.at(layout.numbers)
        read = extents.read.get(slot, 0) if extents else 0
        inner: Shape = [axis for axis in declared[1:] if isinstance(axis, int)]
        if slot.within and slot.within.form is Form.ROWS_IN:
            yield axes or [self._totals(read)[0] if read else MARK, *inner]
        elif axes and all(isinstance(axis, int) for axis in declared):
            yield axes
            yield from self._divided(int(axes[0])) if len(axes) == 1 else ()
        elif axes:
            given = math.prod(layout.sizes.get(str(axis), 0) or int(axis) for axis in axes)
            width = self._width(slot, layout, read, given)
            is_an_image = len(axes) == 2 and all(isinstance(axis, int) for axis in axes)
            if is_an_image and width > max(_DEPTHS) and read != width * given:
                # So odd a reach is likelier a wrong index than a count of channels.
                yield from ([*axes, depth] for depth in _DEPTHS)
                yield axes
                return
            shape = [*axes, width] if width > 1 else axes
            yield shape[:2] if shape[2:] == [1] else shape
            if len(shape) > 1 and len(declared) == 1 and layout.sizes:
                yield [shape[-1], *shape[:-1]]
            if shape[2:] == [1]:
                yield shape
        elif not read:
            yield [MARK, *inner]
        elif inner:
            yield [self._totals(math.ceil(read / math.prod(map(int, inner))))[0], *inner]
        else:
            for total in self._totals(max(read, self._signature.body.last_place(slot.label) + 1)):
                yield [total]
                yield from self._divided(total)

    def _width(self, slot: Slot, layout: Layout, read: int, given: int) -> int:
        """Return how many values the C reads for each that its lengths count."""
        if read <= given + 2:
            return 1
        first = next(iter(layout.lengths), None)
        twice = {first.name: 2 * layout.numbers[first.name]} if first else {}
        longer = self._measurer.at(layout.numbers | twice)
        return round((longer.read[slot] - read) / given) if longer else 1

    def _totals(self, read: int) -> list[int]:
        """A loop that ends just short of a constant, or just past it, may be the bug to find."""
        named = [int(c.value or 0) for c in self._c.constants.values() if isinstance(c.value, int)]
        stated = [*self._python.lengths, *named]
        areas = [a * b * c for a, b in product(stated[:24], repeat=2) for c in (1, CHANNELS)]
        near = [*range(read + 1, read + 3 + read // 8), read - 1] if read >= _LEAST_LIMIT else []
        ordered = [n for pool in (stated, areas) for n in (read, *near) if n in pool]
        larger = [n for n in self._python.lengths if n > read]
        return list(dict.fromkeys([*ordered[:_MOST_TOTALS], read, *larger[:2]])) if read else []

    def _divided(self, total: int) -> Iterator[Shape]:
        """Yield the ways to see a flat array as rows or as an image, by the project's constants."""
        constants = self._constants
        widths = [
            n for n in dict.fromkeys([*constants, CHANNELS]) if 1 < n < total and not total % n
        ]
        both = [n for n in widths if total // n in constants]
        for width in sorted(both, key=lambda n: (n > 16, -n)):
            yield [total // width, width]
        for depth, width in product(_DEPTHS, sorted(widths, reverse=True)):
            height, rest = divmod(total, depth * width)
            if not rest and min(width, height) > 4 and height in constants:
                yield [height, width, depth]
        for width in (width for width in widths if width not in both and width <= 16):
            yield [total // width, width]


def _is_channels(length: Slot) -> bool:
    return bool(_CHANNELS.search(snake(length.label)))
