"""Gives each scene the bounds that `tolerance: auto` asks for, and keeps those that still hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from golden_guard.model import measured
from golden_guard.model.distance import alike, within
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Output
from golden_guard.reference.rounding import Method, RoundingMeter
from golden_guard.support import progress, words
from golden_guard.vectors.model import FrozenScene, Vectors

SECONDS = 60.0  # for all the scenes of a twin; a reference that needs more gets fewer draws
_LEAST_SECONDS = 1.0  # for one scene
# Another measurement gives other bounds. Within this factor, that is no more than chance.
_SCATTER = 4


def lacking(scene: FrozenScene, interface: Interface) -> list[Output]:
    """Return the outputs for which the scene needs measured bounds, and has none."""
    outputs = (o for o in interface.outputs if o.name in scene.expected.keys() - scene.bounds)
    return [output for output in outputs if scene.criteria.applied_to(output).tolerance.has_auto]


def completed(
    vectors: Vectors, meter: RoundingMeter, old: Vectors | None
) -> tuple[Vectors, list[str]]:
    """Return the vectors with every bound that they lack, and warnings on how those were found."""
    interface, before = vectors.interface, old.by_name if old else {}
    waiting = [scene for scene in vectors.scenes if lacking(scene, interface)]
    seconds = max(SECONDS / max(len(waiting), 1), _LEAST_SECONDS)
    done, methods, unsteady = vectors.by_name, Counter[Method](), []
    for scene in progress.each("measuring the rounding", waiting):
        rounding = meter.measure(scene.inputs, scene.lengths, seconds)
        methods[rounding.method] += 1
        if not rounding.is_steady:
            unsteady.append(scene.name)
        new = {
            output.name: _kept(rounding.bounds[output.name], output, scene, before.get(scene.name))
            for output in lacking(scene, interface)
        }
        done[scene.name] = replace(scene, bounds={**scene.bounds, **new})
    return replace(vectors, scenes=tuple(done.values())), list(_warnings(methods, unsteady))


def forgotten(vectors: Vectors) -> Vectors:
    return replace(vectors, scenes=tuple(replace(scene, bounds={}) for scene in vectors.scenes))


def _kept(new: Array, output: Output, scene: FrozenScene, old: FrozenScene | None) -> Array:
    """Return the new bounds, with the old one for each value that has not moved."""
    name, values = output.name, scene.expected[output.name]
    if old is None or name not in old.bounds or not alike(old.expected[name], values):
        return new
    was = old.bounds[name]
    holds = within(values, old.expected[name], old.allowed_drift(output))
    is_alike = (new <= _SCATTER * was) & (was <= _SCATTER * new)
    return measured.leveled(np.where(holds & is_alike, was, new))


def _warnings(methods: Counter[Method], unsteady: list[str]) -> Iterator[str]:
    if scenes := methods[Method.FEW_DRAWS]:
        yield (
            f"the reference is slow, so the bounds of {words.count(scenes, 'scene')} come from"
            " fewer runs, and are wider to make up for that."
        )
    if scenes := methods[Method.FROM_OUTSIDE]:
        yield (
            "the reference is too slow to follow step by step, or does not run that way. So the"
            f" bounds of {words.count(scenes, 'scene')} come from noise on its inputs and outputs"
            " alone, and correct C may fail them. If it does, write a tolerance by hand."
        )
    if unsteady:
        yield (
            f"rounding alone changes the length of an output {words.in_scenes(unsteady)}, so"
            " correct C may fail there."
        )
