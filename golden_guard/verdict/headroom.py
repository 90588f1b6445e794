"""How near a C that passes comes to failing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from golden_guard.model.distance import gap
from golden_guard.model.dtypes import index_at
from golden_guard.model.interface import Interface, Output
from golden_guard.results.result import Headroom
from golden_guard.verdict.diagnosis.evidence import Sample


def of(passed: Iterable[Mapping[str, Sample]], interface: Interface) -> tuple[Headroom, ...]:
    """Return the value of each output that came nearest to failing, in the scenes that passed."""
    nearest: dict[str, Headroom] = {}
    for samples in passed:
        for output in (output for output in interface.outputs if output.name in samples):
            for found in _in_scene(output, samples[output.name]):
                if output.name not in nearest or found.used > nearest[output.name].used:
                    nearest[output.name] = found
    return tuple(nearest.values())


def _in_scene(output: Output, sample: Sample) -> Iterator[Headroom]:
    got, expected, scene = sample.got, sample.expected, sample.scene
    if not expected.size:
        return
    rule = scene.rule(output)
    with np.errstate(all="ignore"):
        shares = np.nan_to_num(gap(got, expected) / rule.allowed(expected))
    index = index_at(np.argmax(shares), expected.shape)
    yield Headroom(output.name, float(shares[index]), scene.name, output.label(index))
    if rule.noise:
        yield Headroom(output.name, rule.noise.share_used(got, expected), scene.name, "")
