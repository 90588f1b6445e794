"""A generated input, described as a YAML scene would describe it, so that it can be saved."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from golden_guard.model.dtypes import Array, Number, fit
from golden_guard.model.interface import Input, Lengths
from golden_guard.scenes import generators
from golden_guard.scenes.edits import apply_edit
from golden_guard.scenes.timeline import Timeline
from golden_guard.support import words
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

WaveKind = Literal["constant", "literal", "alternate", "ramp", "sine", "noise", "chirp", "walk"]
TimeIndex = int | tuple[int | None, int | None, int | None]  # an index, or the parts of a slice

ALL: TimeIndex = (None, None, None)

_GENERATORS: dict[str, Any] = {
    "ramp": generators.Ramp,
    "sine": generators.Sine,
    "noise": generators.UniformNoise,
    "chirp": generators.Chirp,
    "walk": generators.Walk,
}


class Edit(NamedTuple):
    time: TimeIndex
    to: Number | None  # None: the sentinel
    channel: int | None = None

    @property
    def numpy_index(self) -> tuple[Any, ...]:
        time = self.time if isinstance(self.time, int) else slice(*self.time)
        return (time,) if self.channel is None else (time, self.channel)

    @property
    def text(self) -> str:
        parts = [self.time] if isinstance(self.time, int) else self.time
        at = ":".join("" if n is None else str(n) for n in parts).removesuffix(":")
        at += "" if self.channel is None else f", {self.channel}"
        to = "missing" if self.to is None else _number(self.to)
        return f"{{at: {json.dumps(at) if set(at) & set(':,') else at}, to: {to}}}"


@frozen
class Wave:
    """A generator and its edits, for one input.

    `numbers` holds a constant, the levels that alternate, a ramp's ends, a signal's offset and
    amplitude (and a walk's step), or all the values of a literal, row by row.
    """

    kind: WaveKind
    numbers: tuple[Number, ...]
    variant: Number = 0  # the seed of noise, or the cycles of a sine
    edits: tuple[Edit, ...] = ()
    axis: int = 0
    decay: float = 1  # of a signal's amplitude, from each sample to the next

    def values(self, port: Input, sizes: Lengths) -> Array:
        """Return the values that the scene will have. Raise InvalidValueError if it is invalid."""
        shape, timeline = port.shape_at(sizes), Timeline(self.axis)
        if self._is_written_out:
            values = generators.literal(self._parameters, port.dtype, shape)
        else:
            values = timeline.restored(self._generated(port, timeline.seen(shape)), shape)
        port.require_in_range(values)
        return values

    def lines(self, port: Input, sizes: Lengths) -> list[str]:
        """Return the input as lines of YAML. The first goes after the input's name."""
        if self.kind == "literal":
            return [flow(np.array(self.numbers, object).reshape(port.shape_at(sizes)).tolist())]
        if self._is_written_out:
            return [flow(self._parameters)]
        lines = ["", f"{self.kind}: {flow(self._parameters)}"]
        if self.axis:
            lines.append(f"axis: {self.axis}")
        if self.edits:
            lines.append(f"set: [{', '.join(edit.text for edit in self.edits)}]")
        return lines

    @property
    def _is_written_out(self) -> bool:
        return self.kind == "literal" or (self.kind == "constant" and not self.edits)

    @property
    def _parameters(self) -> Any:
        if self.kind in ("constant", "alternate", "literal"):
            return self.numbers[0] if self.kind == "constant" else list(self.numbers)
        if self.kind == "ramp":
            return dict(zip(("from", "to"), self.numbers, strict=True))
        own: dict[str, dict[str, Number]] = {
            "sine": {"cycles": self.variant},
            "noise": {"seed": self.variant},
            "chirp": {"from": 0, "to": 0.5},
            "walk": {"step": self.numbers[-1], "seed": self.variant},
        }
        signal = {"amplitude": self.numbers[1], "offset": self.numbers[0], **own[self.kind]}
        return signal | ({"decay": self.decay} if self.decay != 1 else {})

    def _generated(self, port: Input, shape: tuple[int, ...]) -> Array:
        spec = self._parameters
        if self.kind in _GENERATORS:
            spec = _GENERATORS[self.kind].model_construct(**spec)
        rounded = partial(fit, dtype=port.dtype, rounding=True)
        if self.kind in ("constant", "alternate") and math.prod(shape[:1]) < len(self.numbers):
            rounded(self.numbers)  # Even a number that the input is too short for must fit.
        values = generators.evaluate(self.kind, spec, shape, rounded)
        for edit in self.edits:
            to = port.missing if edit.to is None else edit.to
            apply_edit(values, edit.numpy_index, fit(to, port.dtype, rounding=False))
        return values


@dataclass(frozen=True, eq=False)
class Candidate:
    ports: tuple[Input, ...]
    sizes: Lengths
    waves: Mapping[str, Wave]  # an input that has none takes its default
    inputs: Mapping[str, Array] = field(repr=False)

    @cached_property
    def body(self) -> str:
        """The lines of a scene of these inputs, without its name and what it catches."""
        lines = [f"sizes: {flow(dict(self.sizes))}", "inputs:"] if self.sizes else ["inputs:"]
        for port in (port for port in self.ports if port.name in self.waves):
            first, *rest = self.waves[port.name].lines(port, self.sizes)
            lines += [f"  {_key(port.name)}: {first}".rstrip(), *(f"    {line}" for line in rest)]
        return "\n".join(lines)

    @property
    def case(self) -> FrozenScene:
        """These inputs as a scene that expects nothing."""
        return FrozenScene("", "", self.sizes, self.inputs, {})

    @property
    def has_gaps(self) -> bool:
        ports = (port for port in self.ports if port.missing is not None)
        return any(np.any(port.is_missing(self.inputs[port.name])) for port in ports)

    @property
    def title(self) -> str:
        """A word or two for a scene's name."""
        plain_kinds = ("constant", "walk")
        wave = max(self.waves.values(), key=lambda w: (w.kind not in plain_kinds, len(w.edits)))
        kind = {"literal": "values", "alternate": "alternating"}.get(wave.kind, wave.kind)
        if self.has_gaps:
            return f"{kind}_with_gap"
        if wave.decay != 1:
            return f"decaying_{kind}"
        return f"{kind}_with_jump" if wave.edits else kind

    def scene(self, name: str, catches: str) -> str:
        text = json.dumps(words.printable(catches), ensure_ascii=False)
        return "\n  ".join([f"- name: {name}", f"catches: {text}", *self.body.split("\n")]) + "\n"


def literal(values: Array) -> Wave:
    if not values.size:
        return Wave("constant", (0,))
    return Wave("literal", tuple(map(plain, values.flat)))


def plain(value: np.generic) -> Number:
    return float(str(value)) if value.dtype.kind == "f" else int(value.item())


def flow(value: Any) -> str:
    """Return plain data in YAML's flow style."""
    if isinstance(value, str):
        return _key(value)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_key(key)}: {flow(item)}' for key, item in value.items())}}}"
    return f"[{', '.join(map(flow, value))}]" if isinstance(value, list) else _number(value)


def _key(name: str) -> str:
    is_plain = name.isidentifier() and name.lower() not in ("null", "true", "false")
    return name if is_plain else json.dumps(name, ensure_ascii=not name.isprintable())


def _number(value: Number) -> str:
    text = {"nan": ".nan", "inf": ".inf", "-inf": "-.inf"}.get(repr(value), repr(value))
    return text if text == "-0.0" else text.removesuffix(".0")
