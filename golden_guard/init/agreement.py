"""Runs a whole draft on both sides, and says how alike their numbers are.

This only ranks drafts. No tolerance and no expected value comes from it.
"""

from __future__ import annotations

import math

import numpy as np

from golden_guard.init.c_runner import CRunner
from golden_guard.init.draft import Draft
from golden_guard.init.trial import Bench, Trial
from golden_guard.model.dtypes import Array
from golden_guard.native.probe import Buffer
from golden_guard.support.errors import FindingsError
from golden_guard.vectors.model import FrozenScene

_CLOSE = 2e-3  # of a value, and a tenth as much of the largest
_UNWRITTEN = 90


def measured(draft: Draft, bench: Bench, runner: CRunner) -> float | None:
    """Return from 0 to 1, which is for numbers that are all close, or None if a side fails."""
    try:
        trial = Trial(draft, bench)
    except FindingsError:
        return None
    outcomes = map(trial.outcome, trial.twin.scenes)
    case = next((each for each in outcomes if isinstance(each, FrozenScene)), None)
    if case is None:
        return None
    interface = trial.twin.interface
    buffers = [Buffer(p.name, case.inputs[p.name].ravel(), p.shape) for p in interface.inputs]
    for port in interface.outputs:
        unwritten = np.full(case.expected[port.name].size, _UNWRITTEN, port.dtype)
        buffers.append(Buffer(port.name, unwritten, port.shape))
    run = runner.run("\n".join(draft.call), buffers, interface.typical, draft.build.headers)
    if run is None:
        return None
    pairs = ((run.values[name], values.ravel()) for name, values in case.expected.items())
    shares = [_likeness(got[: expected.size], expected) for got, expected in pairs]
    return 0.0 if run.is_refused else float(np.mean(shares))


def _likeness(got: Array, expected: Array) -> float:
    """Return the share of close values. Values that only rise and fall together count for half."""
    is_whole = expected.dtype.kind != "f"
    with np.errstate(all="ignore"):
        got, expected = got.astype(np.float64), expected.astype(np.float64)
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        slack = max(_CLOSE / 10 * largest, float(is_whole and largest > 20))
        close = np.isclose(got, expected, rtol=_CLOSE, atol=slack, equal_nan=True)
        if close.all():
            return 1.0
        together = float(np.corrcoef(got, expected)[0, 1]) if expected.size > 3 else 0.0
    return max(float(close.mean()), together / 2 if math.isfinite(together) else 0.0)
