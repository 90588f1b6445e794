"""WAV and NPY files, which hold their numbers ready-made."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib import format as npy

from golden_guard.twin.dtypes import Array, Unfit, is_float
from golden_guard.twin.recordings.source import Excerpt, chosen
from golden_guard.twin.recordings.spec import RecordingSpec

_PCM_BITS = {"PCM_U8": 8, "PCM_S8": 8, "PCM_16": 16, "PCM_24": 24, "PCM_32": 32}
_FLOATS = {"FLOAT": "float32", "DOUBLE": "float64"}


@dataclass(frozen=True)
class Stored:
    values: Array
    labels: Sequence[str]

    @property
    def row_shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape[1:])

    def length(self) -> int:
        return len(self.values)

    def excerpt(self, start: int, rows: int, has_sentinel: bool) -> Excerpt:
        values = self.values[start : start + rows]
        return Excerpt(values, np.isnan(values))


def from_npy(data: bytes, spec: RecordingSpec) -> Stored:
    try:
        array = np.atleast_1d(npy.read_array(io.BytesIO(data), allow_pickle=False))
    except (ValueError, EOFError, MemoryError, OverflowError, SyntaxError) as error:
        raise Unfit(f"this is not a whole NPY file of numbers: {error}.") from None
    if names := array.dtype.names:
        names = tuple(names[number] for number in chosen(spec.columns, names, len(names)))
        fields = [array[name] for name in names]
        if all(field.dtype.kind in "biuf" and field.shape == array.shape for field in fields):
            return Stored(np.stack(fields, axis=-1), names)
    if array.dtype.kind not in "biuf":
        raise Unfit(f"this holds {array.dtype}, and not real numbers.")
    return _with_columns(array, spec)


def from_wav(data: bytes, spec: RecordingSpec, dtype: str) -> Stored:
    """PCM comes as the whole numbers that are stored: nothing is scaled unless `scale` says so."""
    import soundfile  # it loads a C library, which most twins do without

    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            bits = _PCM_BITS.get(file.subtype)
            if not bits and file.subtype not in _FLOATS:
                raise Unfit(f"this is compressed ({file.subtype_info}). Save it as PCM or float.")
            _require_whole(file.extra_info)
            if spec.scale is None:
                _require_same_units(bits, dtype)
            read_as = _FLOATS.get(file.subtype, "int32")
            samples = file.read(dtype=read_as, always_2d=True)
    except soundfile.LibsndfileError as error:
        raise Unfit(f"this is not a WAV file that can be read: {error.error_string}") from None
    stored = samples >> (32 - bits) if bits else samples
    return _with_columns(stored + 128 if (bits, dtype) == (8, "uint8") else stored, spec)


def _require_whole(log: str) -> None:
    """libsndfile reads what there is. A recorder that streams declares gigabytes."""
    cut = re.search(r"^data : (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    if cut and int(cut[2]) < int(cut[1]) < 2**30:
        raise Unfit(
            f"this is cut off: it has {int(cut[2]):,} of its {int(cut[1]):,} bytes of sound."
        )


def _require_same_units(bits: int | None, dtype: str) -> None:
    if dtype == f"int{bits}" or (bits, dtype) == (8, "uint8") or (not bits and is_float(dtype)):
        return
    stored = f"{bits}-bit integers" if bits else "floats from -1 to 1"
    width = 1 if is_float(dtype) else np.iinfo(dtype).bits
    steps = width - (bits or 1)
    factor = f"{2**steps - (not bits)}" if steps >= 0 else f"1/{2**-steps}"
    full = "-1 to 1" if is_float(dtype) else "the full scale"
    kept = ", or `scale: 1` to keep the numbers" if bits and steps else ""
    raise Unfit(
        f"this holds {stored}, and the input is {dtype}. Say `scale: {factor}` for {full}{kept}."
    )


def _with_columns(array: Array, spec: RecordingSpec) -> Stored:
    array = array if array.ndim > 1 else array[:, None]
    numbers = chosen(spec.columns, (), array.shape[-1])
    return Stored(array[..., numbers] if spec.columns else array, [*map(str, numbers)])
