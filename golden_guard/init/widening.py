"""Whether the reference needs its inputs in a wider dtype than the C has them in."""

from __future__ import annotations

import numpy as np

from golden_guard.init.draft import Draft
from golden_guard.init.draft_runner import DraftRunner
from golden_guard.init.parts import Results
from golden_guard.model import lowering
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.tolerance import Tolerance

_ROUGHLY = Tolerance(rms=1e-3)


def wider_dtype(draft: Draft, runner: DraftRunner) -> tuple[str, str] | None:
    """Return a dtype for the inputs, and why: in NumPy, int16 overflows and float32 rounds."""
    dtypes = {entry.keys["dtype"] for entry in draft.inputs if entry.shape}
    signal = draft.sets[0].input
    scenes = sorted(runner.scenes, key=lambda s: float(peak(s.inputs[signal].astype(np.float64))))
    for wider in ["float64"] if any(map(is_float, dtypes)) else ["float64", "int64"]:
        pairs = [(runner.results(s.inputs), runner.results(s.inputs, wider)) for s in scenes]
        if any(isinstance(wide, str) and not isinstance(own, str) for own, wide in pairs):
            continue
        same = [_agree(*pair) for pair in pairs]
        if "float32" in dtypes and any(same):
            return wider, "so that the reference adds no rounding of its own"
        if same[0] and not all(same):
            return wider, "else the reference overflows. Check what training passes it"
        if all(isinstance(own, str) for own, _ in pairs):
            return wider, "the reference needs it"
    return None


def _agree(a: Results | str, b: Results | str) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str)
    pairs = ((_real(a[key]), _real(b[key])) for key in a)
    return a.keys() == b.keys() and all(
        x.shape == y.shape and _ROUGHLY.accepts(x, y).all() for x, y in pairs
    )


def _real(values: Array) -> Array:
    parts = lowering.lowered(values, "complex128") if values.dtype.kind == "c" else values
    return parts.astype(np.float64)
