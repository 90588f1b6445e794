"""A tolerance that leaves the noise some room and no more, in the kinds of bound now in use."""

from __future__ import annotations

import json
from collections.abc import Sequence

import numpy as np

from golden_guard.analysis.calibration.error_tables import Ledger
from golden_guard.analysis.search.oracle import MARGIN, ROUNDINGS
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.tolerance import BOUNDS, Tolerance, rounded_up

ROOM = 10  # times the noise
_ALIKE = 10  # groups whose bounds are within this factor share one


def is_rounding(ledger: Ledger) -> bool:
    """Else no tolerance should be made to fit."""
    # A long sum rounds the same way at each step, which no nudge of its input shows.
    longest = np.array([max(v.size for v in scene.inputs.values()) for scene in ledger.scenes])
    roundings = MARGIN * ROUNDINGS + longest[ledger.scene_of] / 2
    room = MARGIN * ledger.movement + roundings * _half_a_step(ledger)
    return bool(np.all((ledger.shares(ledger.error) <= 1) | (ledger.error <= room)))


def block(ledgers: Sequence[Ledger]) -> str:
    lines = (line for ledger in ledgers for line in (f"  {ledger.output.name}:", *_lines(ledger)))
    return "\n".join(["outputs:", *lines])


def _lines(ledger: Ledger) -> list[str]:
    now, needed = ledger.output.tolerance, _needed(ledger)
    groups = ledger.groups if now.per_name or (now.abs and not now.rms) else {}
    own = {group: dict(now.per_name).get(group) for group in groups}
    rest = np.any([groups[g] for g in groups if own[g] is None] or [needed >= 0], axis=0)
    main = _bounds(ledger, needed, rest, now) | _snr(ledger, needed)
    named = {}
    for group, chosen in groups.items():
        if (written := own[group]) is not None:
            named[group] = _bounds(ledger, needed, chosen, written)
        elif not now.per_name and group != "*":
            floor = _up(_beyond(ledger, needed, main)[chosen].max(initial=0))
            named |= {group: main | {"abs": floor}} if floor * _ALIKE < main.get("abs", 0) else {}
    if not named:
        return [f"    tolerance: {_flow(main)}"]
    lines = [f"      {key}: {value:g}" for key, value in main.items() if value]
    patterns = (
        f"        {json.dumps(group, ensure_ascii=False)}: {_flow(bounds | {'snr_db': 0})}"
        for group, bounds in named.items()
    )
    return ["    tolerance:", *lines, "      per_name:", *patterns]


def _needed(ledger: Ledger) -> Array:
    """What was not seen here may be on another compiler, or with another libm."""
    output = ledger.output
    is_usual = np.array([output.name not in scene.terms.tolerances for scene in ledger.scenes])
    if is_float(output.dtype):
        likely = np.maximum(ledger.movement / ROUNDINGS, _half_a_step(ledger))
        is_exact = output.tolerance == Tolerance() and not np.any(ledger.error)
        needed = ROOM * np.maximum(ledger.error, likely) * (not is_exact)
    else:
        needed = np.maximum(ledger.error, np.minimum(ledger.movement, 1))
    return np.asarray(needed * is_usual[ledger.scene_of])


def _bounds(ledger: Ledger, needed: Array, chosen: Array, now: Tolerance) -> dict[str, float]:
    """A share of each value for most of them, and a floor for the rest."""
    bounds: dict[str, float] = {}
    if now.snr_db and not any(getattr(now, bound) for bound in BOUNDS):
        return bounds
    if not is_float(ledger.output.dtype) and not now.rms:
        return {"abs": float(needed[chosen].max(initial=0))}
    if now.rel or not (now.abs or now.rms or now.ulp):
        bounds["rel"] = _share(needed[chosen], ledger.sizes[chosen], 0.75)
    elif now.ulp:
        bounds["ulp"] = _share(needed[chosen], ledger.steps[chosen], 0.75)
    left = _beyond(ledger, needed, bounds) * chosen
    if now.rms:
        is_loud = left < ledger.rms / 100
        bounds["rms"] = _share(left[is_loud], ledger.rms[is_loud], 1)
        left = left * (left > bounds["rms"] * ledger.rms)
    return bounds | {"abs": _up(left.max(initial=0))}


def _beyond(ledger: Ledger, needed: Array, bounds: dict[str, float]) -> Array:
    given = np.maximum(bounds.get("rel", 0) * ledger.sizes, bounds.get("ulp", 0) * ledger.steps)
    return np.asarray(needed * (needed > given))


def _snr(ledger: Ledger, needed: Array) -> dict[str, float]:
    if not (demanded := ledger.output.tolerance.snr_db):
        return {}
    room = 1 if is_float(ledger.output.dtype) else 2
    signal, noise = (np.bincount(ledger.scene_of, v**2) for v in (ledger.sizes, room * needed))
    heard = (signal > 0) & (noise > 0)
    worst = np.min(10 * np.log10(signal[heard] / noise[heard]), initial=np.inf)
    return {"snr_db": max(int(worst), 1) if np.isfinite(worst) else demanded}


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
