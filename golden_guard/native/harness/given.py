"""Builds and runs c/gg_given.c, which makes the call on inputs that are no scene."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths
from golden_guard.model.scene import InputArrays
from golden_guard.native.build.dependencies import Dependencies
from golden_guard.native.build.driver import build_from
from golden_guard.native.harness import adapter, bits, harness_files
from golden_guard.native.harness.execute import Program, run_plan
from golden_guard.native.harness.protocol import Transcript
from golden_guard.native.reading import HIGHEST, POISON, Zones
from golden_guard.native.toolchain import Toolchain
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import Workers
from golden_guard.vectors.model import Vectors

_PARTS = ("gg_given.c",)


class Trial(NamedTuple):
    """What the outputs, and the zones beside the inputs, hold before one call."""

    filling: int = POISON
    zones: Zones = Zones(POISON, 0)


@frozen
class GivenProgram:
    program: Program
    interface: Interface
    rooms: dict[str, int]  # how many values each port's buffer holds
    read: Sequence[Dependencies | None]  # by each step of the build

    def run(self, sizes: Lengths, inputs: InputArrays, trials: Sequence[Trial]) -> Transcript:
        """Make the trials in one fresh process."""
        lengths = self.interface.with_formulas(sizes)
        case = "".join(f"{lengths[name]:08x}" for name in _given_lengths(self.interface))
        case += "".join(_digits(inputs[port.name]) for port in self.interface.inputs)
        if not self.program.toolchain.run:
            file = self.program.path.with_name("case")
            file.write_text(case, encoding="ascii")
            case = str(file)
        steps = "".join(f"{t.filling}{t.zones.filling}{t.zones.filled:04x}" for t in trials)
        return run_plan(self.program, f"{len(trials):x}{steps}{case}")


def rooms_for(vectors: Vectors) -> dict[str, int]:
    """Return how many values each port's buffer holds in a program for inputs like these scenes."""
    return {port.name: adapter.room(port, vectors) for port in vectors.interface.ports}


def build(c: CSide, toolchain: Toolchain, vectors: Vectors, folder: Path) -> GivenProgram:
    """Build the program in `folder`. The scenes only say how large its buffers are."""
    c, interface, rooms = (
        replace(c, properties=(), mirrors=()),
        vectors.interface,
        rooms_for(vectors),
    )
    dtypes = [np.dtype(port.dtype) for port in interface.ports]
    types = ", ".join(f"{{'{dtype.kind}', {dtype.itemsize}}}" for dtype in dtypes)
    lengths = len(_given_lengths(interface))
    size = sum(rooms[port.name] * np.dtype(port.dtype).itemsize for port in interface.inputs)
    setup = [
        "/* Written by golden-guard from the config. */",
        f"#define GG_INPUTS {len(interface.inputs)}",
        f"#define GG_BUFFERS {len(interface.ports)}",
        f"#define GG_TYPES {types}",
        f"#define GG_LENGTHS {lengths}",
        f"#define GG_CASE_DIGITS {8 * lengths + 2 * size}UL",
    ]
    files = {
        **harness_files.headers(c),
        "gg_given.h": "\n".join([*setup, ""]).encode(),
        adapter.FILE: adapter.source(c, vectors).encode(),
    }
    with Workers() as workers:
        built = build_from(_PARTS, c, toolchain, files, folder, workers)
    program = Program(built.path, 1, len(interface.inputs), c, toolchain)
    return GivenProgram(program, interface, rooms, built.read)


def completed(sent: Array, shape: tuple[int, ...], filling: int) -> Array:
    """Return an output in its shape, with the filling that the program left off its end."""
    values = np.full(math.prod(shape), initial_value(sent.dtype, filling))
    values[: sent.size] = sent[: values.size]
    return values.reshape(shape)


def initial_value(dtype: np.dtype[np.generic], filling: int) -> Array:
    """Return what an output holds before the call, as c/gg_rule.h has it."""
    if filling == POISON:
        return bits.poison(dtype)
    limits = np.finfo(dtype.name) if dtype.kind == "f" else np.iinfo(dtype.name)
    return np.array(limits.max if filling == HIGHEST else limits.min, dtype)


def _given_lengths(interface: Interface) -> list[str]:
    return [*interface.typical, *interface.formulas]


def _digits(values: Array) -> str:
    return values.astype(values.dtype.newbyteorder(">")).tobytes().hex()
