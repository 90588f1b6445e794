"""What goes into a twin and what comes out, with every constant resolved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import cached_property

import numpy as np

from golden_guard.model import arithmetic, classes, lowering
from golden_guard.model.distance import peak, ulp
from golden_guard.model.dtypes import Array, InvalidValueError, Number, is_float, refuse
from golden_guard.model.measured import UNCHECKED
from golden_guard.model.rule import Rule
from golden_guard.model.tolerance import Tolerance
from golden_guard.results.result import Exemption
from golden_guard.support.frozen import frozen

Shape = tuple[int | str, ...]  # a name is a size or a count, and any other text is a formula
Lengths = Mapping[str, int]

MAX_ARRAY_VALUES = 2**24

# The default drift has room for another CPU's last bits, and leaves most of the tolerance to the C.
_DRIFT_BY_PEAK = 1e-5
_DRIFTS_IN_A_TOLERANCE = 10


@frozen
class Size:
    name: str
    typical: int
    values: tuple[int, ...] = ()
    refuses: tuple[int, ...] = ()


@frozen
class Port:
    """A port that is given a bool or a complex dtype lowers it: see lowering.py."""

    name: str
    dtype: str
    shape: Shape
    lowered_from: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if (stored := lowering.stored(self.dtype)) != self.dtype:
            object.__setattr__(self, "lowered_from", self.dtype)
            object.__setattr__(self, "dtype", stored)
            if self.is_complex:
                object.__setattr__(self, "shape", (*self.shape, len(lowering.PARTS)))

    @property
    def declared_dtype(self) -> str:
        return self.lowered_from or self.dtype

    @property
    def declared_shape(self) -> Shape:
        return self.shape[:-1] if self.is_complex else self.shape

    @property
    def is_bool(self) -> bool:
        return self.lowered_from == "bool"

    @property
    def is_complex(self) -> bool:
        return lowering.is_complex(self.declared_dtype)

    def label(self, index: tuple[int, ...]) -> str:
        """Return the name of one value, such as spectrum[3].im."""
        if self.is_complex:
            return f"{self.name}{_subscripts(index[:-1])}.{lowering.PARTS[index[-1]]}"
        return self.name + _subscripts(index)

    @property
    def is_free(self) -> bool:
        return any(isinstance(axis, str) for axis in self.shape)

    @cached_property
    def formulas(self) -> tuple[str, ...]:
        """The axes that are arithmetic on sizes, which only an output has."""
        return tuple(a for a in self.shape if isinstance(a, str) and not a.isidentifier())

    def shape_at(self, lengths: Lengths) -> tuple[int, ...]:
        known = _with_formulas(lengths, self.formulas)
        return tuple(known[axis] if isinstance(axis, str) else axis for axis in self.shape)

    def lengths_from(self, actual: tuple[int, ...], known: Lengths) -> dict[str, int]:
        """Return `known`, with the lengths that this shape gives the other free axes."""
        lengths = dict(known)
        for axis, length in zip(self.shape, actual, strict=False):
            if isinstance(axis, str) and axis not in self.formulas:
                lengths.setdefault(axis, length)
        every = _with_formulas(lengths, self.formulas)
        declared = [every.get(a, a) if isinstance(a, str) else a for a in self.shape]
        if list(actual) != declared:
            wanted = f"[{', '.join(map(str, declared))}]" if declared else "a scalar"
            found = f"has the shape {list(actual)}" if actual else "is a scalar"
            why = "".join(f" {_worked_out(formula, lengths)}" for formula in self.formulas)
            if self.is_complex:
                why += " The last axis is the real and the imaginary part."
            raise InvalidValueError(f"it {found}, but {wanted} is declared.{why}")
        return lengths


def _subscripts(index: tuple[int, ...]) -> str:
    return "".join(f"[{i}]" for i in index)


def _with_formulas(lengths: Lengths, formulas: Iterable[str]) -> dict[str, int]:
    return {**lengths, **{formula: arithmetic.value_of(formula, lengths) for formula in formulas}}


def _worked_out(formula: str, sizes: Lengths) -> str:
    at = ", ".join(f"{name}={sizes[name]}" for name in sorted(arithmetic.names_in(formula)))
    return f"At {at}, {formula} is {arithmetic.value_of(formula, sizes)}."


@frozen
class Input(Port):
    range: tuple[Number, Number] | None = None
    missing: Number | None = None
    passed_as: str | None = None
    scratch: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_bool and self.range is None:
            object.__setattr__(self, "range", (0, 1))

    def is_missing(self, values: Array) -> Array:
        if self.missing is None:
            return np.zeros(values.shape, bool)
        sentinel = np.array(self.missing, self.dtype)
        return np.asarray(np.isnan(values) if np.isnan(sentinel) else values == sentinel)

    def require_in_range(self, values: Array) -> None:
        if self.range is None:
            return
        low, high = np.array(self.range, self.dtype)
        fine = (values >= low) & (values <= high) | self.is_missing(values)
        refuse(values, ~fine, f"is outside the declared range, {low!s} to {high!s}")


@frozen
class Output(Port):
    tolerance: Tolerance = Tolerance()
    drift: Tolerance | None = None
    names: tuple[str, ...] | None = None
    allow_nonfinite: bool = False
    unchecked: tuple[Exemption, ...] = ()  # each names one of `names`, or the output itself
    classes: tuple[str, ...] | None = None

    @property
    def is_class(self) -> bool:
        """Whether each value is the index of a class. A float output with classes holds scores."""
        return bool(self.classes) and not is_float(self.dtype)

    def class_name(self, value: Array | Number) -> str:
        """Return the class that an index or a vector of scores stands for.

        For an array of indices, return the name of each in turn.
        """
        values, names = np.asarray(value), self.classes or ()
        if not self.is_class:
            return classes.name_of_highest(values, names)
        return ", ".join(classes.name_at(int(index), names) for index in values.flat)

    def label(self, index: tuple[int, ...]) -> str:
        if self.names:
            return self.names[index[-1]] + _subscripts(index[:-1])
        return super().label(index)

    @property
    def columns(self) -> tuple[str, ...]:
        """The names to show for the places of the last axis, if they have any."""
        parts = lowering.PARTS if self.is_complex else ()
        return self.names or tuple(f"{self.name}.{part}" for part in parts)

    def rule(self, expected: Array, measured: Array | None = None) -> Rule:
        if measured is not None and self.is_class and not self.is_bool:
            # The order of the classes means nothing, so a tie cannot be a distance between two.
            measured = np.where(measured >= 1, UNCHECKED, 0.0)
        return self.tolerance.rule(expected, self.names, measured)

    def allowed_drift(self, frozen: Array, measured: Array | None = None) -> Array:
        """Return how far a regenerated value may be from the frozen one and count as unmoved."""
        if self.drift is not None:
            return self.drift.allowed(frozen, self.names)
        rule = self.rule(frozen, measured)
        # Another machine's Python rounds differently wherever the C may.
        by_rounding = np.zeros(frozen.shape) if rule.measured is None else rule.measured
        if not is_float(self.dtype):
            return np.where(by_rounding == 1, 1, by_rounding / _DRIFTS_IN_A_TOLERANCE)
        allowed = rule.allowed(frozen)
        if rule.noise:
            allowed = np.minimum(allowed, rule.noise.for_each(frozen.size))
        drift = np.minimum(allowed / _DRIFTS_IN_A_TOLERANCE, _DRIFT_BY_PEAK * float(peak(frozen)))
        drift = np.maximum(drift, by_rounding / _DRIFTS_IN_A_TOLERANCE)
        return np.asarray(np.maximum(drift, ulp(frozen)))


@frozen
class Interface:
    sizes: tuple[Size, ...]
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    reference_refuses: str | None = None
    has_reference: bool = True  # else only inputs are frozen, and the properties judge the C

    @property
    def ports(self) -> tuple[Port, ...]:
        """The inputs and outputs, in the order in which the harness numbers its buffers."""
        return (*self.inputs, *self.outputs)

    @property
    def port_names(self) -> list[str]:
        """The ports' names, by which a twin is recognised under another file name."""
        return [port.name for port in self.ports]

    @property
    def unchecked(self) -> tuple[Exemption, ...]:
        return tuple(exemption for output in self.outputs for exemption in output.unchecked)

    @property
    def typical(self) -> dict[str, int]:
        return {size.name: size.typical for size in self.sizes}

    @cached_property
    def counts(self) -> tuple[str, ...]:
        """The output axes whose length the code itself decides."""
        axes = (axis for output in self.outputs for axis in output.shape)
        given = {*self.typical, *self.formulas}
        return tuple(dict.fromkeys(a for a in axes if isinstance(a, str) and a not in given))

    @cached_property
    def formulas(self) -> tuple[str, ...]:
        """The output axes whose length follows from the sizes."""
        return tuple(dict.fromkeys(axis for output in self.outputs for axis in output.formulas))

    def with_formulas(self, lengths: Lengths) -> dict[str, int]:
        """Return a scene's lengths together with each formula's, which the C gets as a number."""
        return _with_formulas(lengths, self.formulas)
