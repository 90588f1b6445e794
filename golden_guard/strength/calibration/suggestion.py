"""A tolerance that leaves the noise some room and no more, in the kinds of bound now in use."""

from __future__ import annotations

import json
from collections.abc import Sequence

import numpy as np

from golden_guard.strength.calibration.ledger import Ledger
from golden_guard.strength.search.oracle import MARGIN, ROUNDINGS
from golden_guard.twin.dtypes import Array, is_float
from golden_guard.twin.tolerance import rounded_up

ROOM = 10  # times the noise
_ALIKE = 10  # groups whose bounds are within this factor share one


def is_rounding(ledger: Ledger) -> bool:
    """Else no tolerance should be made to fit."""
    room = MARGIN * (ledger.movement + ROUNDINGS * _half_a_step(ledger))
    return bool(np.all((ledger.shares(ledger.error) <= 1) | (ledger.error <= room)))


def block(ledgers: Sequence[Ledger]) -> str:
    lines = (line for ledger in ledgers for line in (f"  {ledger.output.name}:", *_lines(ledger)))
    return "\n".join(["outputs:", *lines])


def _lines(ledger: Ledger) -> list[str]:
    is_usual = [ledger.output.name not in scene.terms.tolerances for scene in ledger.scenes]
    noise = np.array(is_usual)[ledger.scene_of] * ledger.error
    if not is_float(ledger.output.dtype):
        steps = max(noise.max(initial=0), min(ledger.movement.max(initial=0), 1))
        return [f"    tolerance: {f'{{abs: {steps:.0f}}}' if steps else 'exact'}"]
    # What was not seen here may be on another compiler, or with another libm.
    likely = np.maximum(ledger.movement / ROUNDINGS, _half_a_step(ledger))
    needed = ROOM * np.maximum(noise, np.array(is_usual)[ledger.scene_of] * likely)
    now = ledger.output.tolerance
    if now.rms or (now.snr_db and not now.abs):
        return [f"    tolerance: {_flow(_of_a_signal(ledger, needed))}"]
    rel = 0.0 if now.abs and not (now.rel or now.ulp) else _share(needed, ledger.sizes, 0.75)
    left = needed * (needed > rel * ledger.sizes)
    floors = {group: _up(left[chosen].max(initial=0)) for group, chosen in ledger.groups.items()}
    most = max(floors.values())
    own = [
        f"        {json.dumps(group, ensure_ascii=False)}: {_flow({'rel': rel, 'abs': floor})}"
        for group, floor in floors.items()
        if floor * _ALIKE < most or (floor < most and now.per_name)
    ]
    if not own:
        return [f"    tolerance: {_flow({'rel': rel, 'abs': most})}"]
    bounds = [f"      {key}: {value:g}" for key, value in (("rel", rel), ("abs", most)) if value]
    return ["    tolerance:", *bounds, "      per_name:", *own]


def _of_a_signal(ledger: Ledger, needed: Array) -> dict[str, float]:
    squares = np.bincount(ledger.scene_of, ledger.sizes**2)
    rms = np.sqrt(squares / np.maximum(np.bincount(ledger.scene_of), 1))[ledger.scene_of]
    is_loud = needed < rms / 100
    share = _share(needed[is_loud], rms[is_loud], 1)
    return {"rms": share, "abs": _up(needed[needed > share * rms].max(initial=0))}


def _share(needed: Array, sizes: Array, quantile: float) -> float:
    shares = needed[sizes > 0] / sizes[sizes > 0]
    return _up(np.quantile(shares, quantile)) if shares.size else 0.0


def _half_a_step(ledger: Ledger) -> Array:
    dtype = ledger.output.dtype
    return ledger.sizes * (float(np.finfo(dtype).eps) / 2 if is_float(dtype) else 0)


def _up(value: float) -> float:
    return rounded_up(float(value)) if value > 0 else 0.0


def _flow(bounds: dict[str, float]) -> str:
    given = ", ".join(f"{key}: {value:g}" for key, value in bounds.items() if value)
    return f"{{{given}}}" if given else "exact"
