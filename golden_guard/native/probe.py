"""Runs any call of the user's C between guard pages, to see what it reads and writes."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.csource import c_text
from golden_guard.model.dtypes import Array, c_type
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.driver import Driver, write_files
from golden_guard.native.harness import adapter, harness_files
from golden_guard.native.harness.execute import environment_for
from golden_guard.native.toolchain import Toolchain
from golden_guard.support.frozen import frozen
from golden_guard.support.processes import DEVNULL, Process

_PART = "gg_probe.c"
# Nothing is judged here, so a copy's zones are only room to spare.
_HEAD = """#define gg_begin_copy(copy, room, bytes, port) \\
    (copy)->values = room + GG_GUARD_BYTES + -(uintptr_t)room % GG_COPY_ALIGNMENT; \\
    for ((copy)->used = 0; (copy)->used < (bytes);) (copy)->values[(copy)->used++] = 0
#define gg_seal_copy(copy)
#define gg_check_copy(copy)
#ifdef __cplusplus
extern "C"
#endif
void gg_probe_call(void **gg_starts, const int64_t *gg_sizes, int64_t *gg_told) {"""
_MOST_VALUES = 2**22  # to which a buffer grows while the call runs past its end
# With these the C stops where it leaves an array of its own. They need no library.
_BOUNDS = (
    *("-fsanitize=bounds", "-fsanitize-undefined-trap-on-error"),
    *("-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=1"),
)


@frozen
class Buffer:
    """A variable of the call, which is declared as the harness would declare it."""

    name: str
    values: Array  # flat, and repeated if the call needs more
    shape: Sequence[int | str]
    is_measured: bool = False


@frozen
class Run:
    is_refused: bool
    count: int
    values: Mapping[str, Array]  # as the call left them, and longer if it ran past the end
    written: Mapping[str, int]  # one more than the last place that changed
    reached: Mapping[str, int]  # one more than the last place that was touched, where measured


class Probe:
    """The user's sources are compiled once, and each call is linked with them."""

    def __init__(self, c: CSide, toolchain: Toolchain, folder: Path, checks_bounds: bool) -> None:
        self._c, self._folder = replace(c, mirrors=()), folder
        write_files(
            harness_files.shipped([_PART, "gg_system.h"]) | harness_files.headers(c), folder
        )
        parts = [] if toolchain.run else [_PART]
        lines = CommandLines(
            self._c, toolchain, str(folder), parts, optimisation="-O1", parts_optimisation="-O0"
        )
        self._driver = Driver(lines, folder, Event(), cached=False)
        self._flags = ["-w", "-pipe", *(_BOUNDS if checks_bounds else ())]
        self._objects: dict[int, Path] = {}
        self._programs: dict[str, Path] = {}

    def run(self, body: str, buffers: Sequence[Buffer], sizes: Mapping[str, int]) -> Run | None:
        """Return None if the call crashes or hangs. Raises BuildError if it does not build."""
        if body not in self._programs:
            program = self._folder / f"probe{len(self._programs)}"
            self._programs[body] = self._driver.link(self.compiled(body), program)
        request, reply = self._folder / "request", self._folder / "reply"
        parts = [_numbers(len(buffers), len(sizes), *sizes.values())]
        for buffer in buffers:
            pattern, length = _pattern(buffer), buffer.values.size
            about = (pattern.itemsize, length, _MOST_VALUES, buffer.is_measured, pattern.size)
            parts += [_numbers(*about), pattern.tobytes()]
        request.write_bytes(b"".join(parts))
        reply.write_bytes(b"")
        program = self._programs[body]
        environment = environment_for(program, self._driver.lines.toolchain)
        with Process(
            [program],
            folder=self._folder,
            environment={**environment, "GG_REQUEST": str(request), "GG_REPLY": str(reply)},
            stdout=DEVNULL,
        ) as process:
            if process.wait():
                return None
        try:
            return _read(io.BytesIO(reply.read_bytes()), buffers)
        except (ValueError, IndexError):  # The call overwrote the probe's own memory.
            return None

    def compiled(self, body: str) -> list[Path]:
        """Return the object files for a call. For a board, they leave out the probe itself."""
        names = (name if name[0] == "<" else f'"{name}"' for name in self._c.spec.headers)
        lines = [f"#include {name}" for name in ('"gg_harness.h"', *names)]
        write_files({adapter.FILE: "\n".join([*lines, _HEAD, body, "}\n"]).encode()}, self._folder)
        if not self._objects:
            self._driver.leave_out_what_is_not_reached()
        for number, unit in enumerate(self._driver.lines.units()):
            if number not in self._objects or unit[-1].endswith(adapter.FILE):
                flags = [] if unit[-1].endswith(_PART) else self._flags
                product = self._folder / f"{number}.o"
                self._objects[number] = self._driver.compile(unit, product, flags)
        return list(self._objects.values())


def body_of(call: str, buffers: Sequence[Buffer], sizes: Iterable[str], count: str) -> str:
    """Return a call with the declarations of its variables. `count` is the name of a count."""
    lines = [f"size_t {name} = gg_sizes[{number}];" for number, name in enumerate(sizes)]
    scalars = {}
    for number, buffer in enumerate(buffers):
        element = c_type(buffer.values.dtype.name)
        is_free = any(isinstance(axis, str) for axis in buffer.shape)
        rows = "" if is_free else "".join(f"[{axis}]" for axis in buffer.shape[1:])
        pointer = f"({element} (*){rows})gg_starts[{number}]"
        if buffer.shape:
            lines.append(f"{element} (*{buffer.name}){rows} = {pointer};")
        else:
            scalars[buffer.name] = f"(*{pointer})"
    lines += [f"int refused = 0; size_t {count} = 0; {{", c_text.renamed(call, scalars)]
    return "\n".join([*lines, f";}} gg_told[0] = refused; gg_told[1] = {count};"])


def as_a_call(body: str) -> str:
    """Return a `c.call` that names all that the body does. It is never run."""
    given = "void **volatile gg_starts = 0; int64_t *volatile gg_sizes = 0, *volatile gg_told = 0;"
    return f"{given}\n{body}"


def _numbers(*numbers: int) -> bytes:
    return np.array(numbers, np.int64).tobytes()


def _pattern(buffer: Buffer) -> Array:
    return buffer.values if buffer.values.size else np.zeros(1, buffer.values.dtype)


def _read(reply: io.BytesIO, buffers: Sequence[Buffer]) -> Run:
    def number() -> int:
        return int(np.frombuffer(reply.read(8), np.int64)[0])

    is_refused, count = bool(number()), number()
    values, written = {}, {}
    for buffer in buffers:
        pattern = _pattern(buffer)
        after = np.frombuffer(reply.read(number() * pattern.itemsize), pattern.dtype)
        before, values[buffer.name] = np.resize(pattern, after.size), after
        changed = np.flatnonzero(
            after.view(f"u{after.itemsize}") != before.view(f"u{after.itemsize}")
        )
        written[buffer.name] = int(changed[-1]) + 1 if changed.size else 0
    return Run(is_refused, count, values, written, {buffer.name: number() for buffer in buffers})
