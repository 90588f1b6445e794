"""Inputs that are hard on any C, whatever mutants it has: full scale, rails, offsets and silence.

The least input that shows one mutant is gentle, and would miss the mistakes that nobody planted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search.candidates import Candidate, Edit, Wave
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array, Number, is_float
from golden_guard.model.interface import Input
from golden_guard.scenes.span import Span
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

_OFFSET_TO_RIPPLE = 1000  # The mean of the squares then has no digit of the variance left.
_DECAY = 1e-7  # of a float signal, from its start to its end
_LATE, _PAUSE = 3e9, 2**16
_GAPS = (Edit(0, None), Edit((3, None, 5), None))


@frozen
class _Kind:
    name: str
    catches: str
    wave: Callable[[Span, int], Wave]  # for a signal of this length
    is_met: Callable[[Array, Span], bool]  # by a scene's valid values
    is_long: bool = False  # it takes the greatest length
    has_gaps: bool = False  # where the input has a sentinel


def _short(level: float, span: Span) -> Number:
    return float(f"{level:.3g}") if is_float(span.port.dtype) else int(level)


def _rest(span: Span) -> Number:
    return min(max(0, span.low), span.high)


def _full_scale(span: Span, length: int) -> Wave:
    middle = _short(span.levels()["centre"], span)
    return Wave("noise", (middle, min(span.high - middle, middle - span.low)))


def _on_an_offset(span: Span, length: int) -> Wave:
    offset = span.levels()["offset"]
    ripple = max(abs(offset) / _OFFSET_TO_RIPPLE, 0 if is_float(span.port.dtype) else 2)
    return Wave("noise", (_short(offset, span), _short(ripple, span)))


def _decaying(span: Span, length: int) -> Wave:
    levels = span.levels()
    fall = _DECAY if is_float(span.port.dtype) else 0.3 / levels["usual"]
    decay = 1 - float(f"{1 - fall ** (1 / max(length, 1)):.2g}")
    numbers = _short(levels["centre"], span), _short(levels["usual"], span)
    return Wave("noise", numbers, decay=max(round(decay, 9), 0.1))


def _is_wide(values: Array, span: Span) -> bool:
    return np.unique(values).size > 2 and np.ptp(values) >= 0.8 * (span.high - span.low)


def _swings(values: Array, span: Span) -> bool:
    return bool(np.any(np.abs(np.diff(values, axis=0)) >= span.high - span.low))


def _is_on_an_offset(values: Array, span: Span) -> bool:
    ripple = _on_an_offset(span, len(values)).numbers[1]
    return bool(0 < np.ptp(values) <= 3 * ripple and peak(values) >= span.levels()["offset"] / 2)


def _decays(values: Array, span: Span) -> bool:
    parts = np.array_split(values, 4)
    return len(values) >= 8 and np.ptp(parts[0]) > 100 * np.ptp(parts[-1]) and np.ptp(parts[1]) > 0


_KINDS = (
    _Kind(
        "full_scale",
        "a sum, a square or a product that wraps, or a start taken from a missing reading",
        _full_scale,
        _is_wide,
        is_long=True,
        has_gaps=True,
    ),
    _Kind(
        "rail_to_rail",
        "a difference that wraps, or a rail that is taken for a missing reading",
        lambda span, _: Wave("alternate", (span.high, span.low)),
        _swings,
    ),
    _Kind(
        "all_highest",
        "a long sum that wraps, or a minimum that starts too low",
        lambda span, _: Wave("constant", (span.high,)),
        lambda values, span: bool(np.all(values == span.high)),
        is_long=True,
    ),
    _Kind(
        "all_lowest",
        "a negation that wraps, or a maximum that starts too high",
        lambda span, _: Wave("constant", (span.low,)),
        lambda values, span: bool(np.all(values == span.low)),
        is_long=True,
    ),
    _Kind(
        "large_offset",
        "cancellation in float32, as in a variance from the mean of squares",
        _on_an_offset,
        _is_on_an_offset,
        is_long=True,
        has_gaps=True,
    ),
    _Kind(
        "silence",
        "a division by 0, or a wrong floor under a logarithm",
        lambda span, _: Wave("constant", (_rest(span),)),
        lambda values, span: bool(np.all(values == _rest(span))),
    ),
    _Kind("decay", "a floor or an epsilon that shows only at some levels", _decaying, _decays),
)


def hard_inputs(
    domain: Domain, scenes: Sequence[FrozenScene] = ()
) -> Iterator[tuple[str, str, Candidate]]:
    """Yield a name, what it catches and the input, for each kind that none of the scenes is."""
    ports = [port for port in domain.varied if domain.is_a_signal(port)]
    longest = {name: lengths[-1] for name, lengths in domain.lengths.items()}
    for kind in _KINDS if ports else ():
        sizes = longest if kind.is_long else domain.interface.typical
        if any(all(_is_met(kind, scene, port, domain) for port in ports) for scene in scenes):
            continue
        waves = {port.name: _wave(kind, port, sizes, domain) for port in ports}
        if candidate := domain.ordinary(sizes, waves):
            yield kind.name, kind.catches, candidate
    for port in domain.rising:
        yield from _of_times(port, domain, [scene.inputs[port.name] for scene in scenes])


def _of_times(
    port: Input, domain: Domain, known: Sequence[Array]
) -> Iterator[tuple[str, str, Candidate]]:
    span, usual = domain.spans[port.name], domain.usual_rise(port)
    start, unevenness, step = usual.numbers
    is_unbounded = port.dtype == "float64" and not port.range
    late = _LATE if is_unbounded else _short(min(0.6 * span.high, _LATE), span)
    wanted = []
    if not any(peak(times) >= late for times in known):
        wanted.append(("late", "a time that loses its last digits, or its sign", (late, step)))
    if not any(np.diff(times.astype(np.float64)).max(initial=0) > _PAUSE for times in known):
        wanted.append(("slow", "an interval that wraps at 16 bits", (start, _PAUSE + step)))
    for name, catches, (first, apart) in wanted:
        wave = replace(usual, numbers=(first, unevenness, apart))
        if candidate := domain.ordinary(waves={port.name: wave}):
            yield f"{name}_{port.name}", catches, candidate


def rollovers(
    domain: Domain, scenes: Sequence[FrozenScene]
) -> Iterator[tuple[str, str, Candidate]]:
    """Yield an input in which a tick counter rolls over. Only some references are made for that."""
    ordinary = domain.ordinary()
    for port in (port for port in domain.rising if port.dtype.startswith("u")):
        high = domain.spans[port.name].high
        if ordinary and not any(scene.inputs[port.name][:1] == high for scene in scenes):
            _, unevenness, step = domain.usual_rise(port).numbers
            wave = Wave("walk", (unevenness, 0, step), edits=(Edit(0, high),))
            inputs = {**ordinary.inputs, port.name: wave.values(port, ordinary.sizes)}
            candidate = replace(ordinary, waves={**ordinary.waves, port.name: wave}, inputs=inputs)
            yield f"rollover_{port.name}", "a counter that rolls over", candidate


def _wave(kind: _Kind, port: Input, sizes: dict[str, int], domain: Domain) -> Wave:
    axis, span = domain.time_axis(port), domain.spans[port.name]
    seed = [each for each in domain.varied if domain.is_a_signal(each)].index(port)
    if not port.shape:
        return Wave("constant", (_one_value(kind.wave(span, 1), seed, span),))
    length = port.shape_at(sizes)[axis]
    gaps = _GAPS if kind.has_gaps and port.missing is not None and length > 4 else ()
    return replace(kind.wave(span, length), variant=20 + seed, edits=gaps, axis=axis)


def _one_value(wave: Wave, seed: int, span: Span) -> Number:
    """Return a value of the wave for a scalar. Each seed has another, so that a swap shows."""
    if wave.kind != "noise":
        return wave.numbers[-1 - seed % len(wave.numbers)]
    centre, amplitude = wave.numbers
    level = centre + amplitude * (-0.7) ** seed
    return min(
        max(float(f"{level:.6g}") if is_float(span.port.dtype) else int(level), span.low), span.high
    )


def _is_met(kind: _Kind, scene: FrozenScene, port: Input, domain: Domain) -> bool:
    values = np.moveaxis(np.atleast_1d(scene.inputs[port.name]), domain.time_axis(port), 0)
    is_missing = port.is_missing(values)
    is_short = any(scene.lengths[name] < lengths[-1] for name, lengths in domain.lengths.items())
    lacks_gaps = port.missing is not None and not is_missing[:1].all()
    if is_missing.all() or (kind.is_long and is_short) or (kind.has_gaps and lacks_gaps):
        return False
    if not port.shape:
        return bool(values[0] == np.array(_wave(kind, port, {}, domain).numbers, port.dtype)[0])
    valid = values[~is_missing] if is_missing.any() else values
    return kind.is_met(valid.astype(np.float64), domain.spans[port.name])
