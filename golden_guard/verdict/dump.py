"""All the arrays of one build's scenes, for NumPy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from golden_guard.model import lowering
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Port
from golden_guard.native.harness.protocol import Transcript
from golden_guard.native.reading import Reading
from golden_guard.vectors.model import FrozenScene, Vectors

_MARK = "golden-guard"  # The first entry tells a dump from a recording, which it must not replace.


def arrays(transcripts: Sequence[Transcript], vectors: Vectors) -> dict[str, Array]:
    """Return the arrays by the keys SCENE/PORT/input, python, c and bound."""
    readings: dict[int, Reading] = {}
    for records in (records for transcript in transcripts for records in transcript.scenes):
        if records.property is None and not records.zones and records.scene not in readings:
            readings[records.scene] = records.decoded(vectors.interface)
    return {
        f"{vectors.scenes[number].name}/{key}": values
        for number, reading in sorted(readings.items())
        for key, values in _of_scene(vectors.scenes[number], reading, vectors)
    }


def write(path: Path, arrays: Mapping[str, Array]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    marked: dict[str, Any] = {_MARK: np.zeros(0), **arrays}
    with path.open("wb") as file:  # Given a name, NumPy would add a suffix to it.
        np.savez(file, **marked)


def _of_scene(
    scene: FrozenScene, reading: Reading, vectors: Vectors
) -> Iterator[tuple[str, Array]]:
    for port in vectors.interface.inputs:
        yield f"{port.name}/input", _as_declared(scene.inputs[port.name], port)
    for output in vectors.interface.outputs:
        got, expected = reading.outputs.get(output.name), scene.expected.get(output.name)
        if expected is not None:
            yield f"{output.name}/python", _as_declared(expected, output)
            bound = scene.rule(output).allowed(expected)
            is_complex = output.is_complex
            yield (
                f"{output.name}/bound",
                lowering.lifted(bound, "complex128") if is_complex else bound,
            )
        if got is not None:
            shaped = None if expected is None else reading.output_like(output.name, expected)
            yield f"{output.name}/c", _as_declared(got if shaped is None else shaped, output)


def _as_declared(values: Array, port: Port) -> Array:
    """A bool that is neither 0 nor 1 stays a byte, so that what the C wrote can be seen."""
    if port.is_complex and values.shape[-1] != 2:  # The C gave another count, so it is flat.
        values = values.reshape(-1, 2)
    is_invalid = port.is_bool and np.any(values > 1)
    return values if is_invalid else lowering.lifted(values, port.declared_dtype)
