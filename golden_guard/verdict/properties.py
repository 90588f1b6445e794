"""The verdict on each property, from its trials in all scenes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.config.properties import Property
from golden_guard.model.dtypes import index_at
from golden_guard.model.interface import Interface
from golden_guard.model.tolerance import Tolerance
from golden_guard.native.harness import property_records
from golden_guard.native.harness.property_records import PropertyTrial, Wrong
from golden_guard.native.harness.protocol import Reading
from golden_guard.results.result import PropertyOutcome, Step, StepTable
from golden_guard.support import words
from golden_guard.support.findings import Difference, Finding, Kind
from golden_guard.vectors.header import length_names
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.vectors.spelling import shortest, spell
from golden_guard.verdict import endings, memory, soundness

_HINTS = {
    "prefix": "Look for a value that is worked out from the length, or a read of a later step.",
    "batch": "Look for an index or a stride that reaches another item, or a sum that is not reset.",
    "same_as": "Look for state that is lost between chunks. If the paths only round differently,"
    " give the property a `tolerance` with a `because`.",
    "gradient": "Look for a term that is in only one of the two, or a scene that sits on a kink."
    " If it is only rounding, give the property a `tolerance` with a `because`.",
}
_NAN = "A NaN agrees with nothing, and an output that is never written holds one."
_BROKEN = {
    property_records.REFUSED: "was refused",
    property_records.MISCOUNTED: "left a count unassigned, or too large",
    property_records.UNFINISHED: "returned before its end",
    property_records.STRAYED: "wrote where it may not",
}


def judge(
    c: CSide, readings: Sequence[Reading], due: Sequence[int], vectors: Vectors, is_whole: bool
) -> Iterator[tuple[PropertyOutcome, list[Finding]]]:
    """`due` are the scenes that must have had trials. `is_whole`: none was left out by choice."""
    was_cut_short = any(reading.cut_short for reading in readings)
    for number, one in enumerate(c.properties):
        own = [r for r in readings if r.property == number and r.scene in due]
        trials = [(vectors.scenes[r.scene], r, PropertyTrial.of(r.facts)) for r in own]
        failed = [(scene, r, t) for scene, r, t in trials if r.failures or r.cut_short]
        findings, heard = [], {reading.scene for reading in own}
        if failed:
            scenes = tuple(dict.fromkeys(scene.name for scene, _, _ in failed))
            findings.append(_failure(one, *failed[0], scenes, c, vectors.interface))
        elif was_cut_short:
            continue  # it may not have had its turn
        elif no_result := [vectors.scenes[n].name for n in due if n not in heard]:
            findings.append(soundness.no_result(no_result))
        elif is_whole and not any(t.noticed for _, _, t in trials):
            findings.append(_idle(one, [t for _, _, t in trials]))
        outcome = PropertyOutcome(
            one.name,
            one.catches,
            sum(t.compared for _, _, t in trials),
            max(sum(max(r.failures, 1) for _, r, _ in failed), len(findings)),
            scenes=len({scene.name for scene, _, t in trials if t.compared}),
            noticed=len({scene.name for scene, _, t in trials if t.noticed}),
            blind=tuple(
                dict.fromkeys(s.name for s, _, t in trials if t.compared and not t.noticed)
            ),
            tables=tuple(
                dict.fromkeys(_table(scene, t) for scene, _, t in trials if t.table and t.compared)
            ),
        )
        yield outcome, [replace(finding, scene=one.name) for finding in findings]


def _failure(
    one: Property,
    scene: FrozenScene,
    reading: Reading,
    tried: PropertyTrial,
    scenes: tuple[str, ...],
    c: CSide,
    interface: Interface,
) -> Finding:
    shape = ", ".join(f"{name}={scene.lengths[name]}" for name in interface.typical)
    where = f"in {scene.name}" + f" ({shape})" * bool(shape)
    others = f" It fails {words.in_scenes(list(scenes[1:]))} too." * bool(scenes[1:])
    if reading.cut_short:
        found = endings.judge(reading.cut_short, c.spec.timeout, "in a call that it derives")
    elif stray := memory.judge(scene, reading, interface):
        found = stray
    elif tried.broken:
        how, length, item = tried.broken[0]
        fact = f"{_derived(one, length, item, scene)} {_BROKEN[how]}."
        found = Finding(Kind.PROPERTY, fact)
    else:
        found = _differing(one, scene, reading, tried, interface)
    return replace(
        found, message=f"{one.kind} fails {where}: {found.message}{others}", scenes=scenes
    )


def _differing(
    one: Property, scene: FrozenScene, reading: Reading, tried: PropertyTrial, interface: Interface
) -> Finding:
    lengths = {
        **scene.lengths,
        **{length_names(interface)[n]: v for n, v in reading.counts.items()},
    }
    first = tried.wrong[0]
    same_call = (w for w in tried.wrong if (w.length, w.item) == (first.length, first.item))
    values = tuple(_difference(wrong, lengths, interface) for wrong in same_call)
    counted = f"{reading.failures:,} of {words.count(tried.compared, 'value')}"
    differ = "differs" if reading.failures == 1 else "differ"
    if one.wrt:
        step = next(row.step for row in tried.table if row.is_best)
        fact = f"{counted} {differ} from the central differences at a step of {step:.0e}."
    else:
        derived = _derived(one, first.length, first.item, scene)
        fact = f"{counted} {differ}, first in {derived}."
    has_nan = any("NaN" in (value.got, value.expected) for value in values)
    finding = Finding(Kind.PROPERTY, fact, _NAN if has_nan else _HINTS[one.kind])
    return replace(finding, values=values, failed=reading.failures)


def _derived(one: Property, length: int, item: int, scene: FrozenScene) -> str:
    if not one.along:
        return "the second path" if one.other else "its call"
    if length == scene.lengths[one.along.name]:
        return "its call"
    return (
        f"item {item} run alone" if one.kind == "batch" else f"a run of {one.along.name}={length}"
    )


def _difference(wrong: Wrong, lengths: dict[str, int], interface: Interface) -> Difference:
    if (number := wrong.buffer - len(interface.ports)) >= 0:
        name = length_names(interface)[number]
        return Difference(name, name, (), wrong.got, wrong.expected, wrong.got - wrong.expected, 0)
    output = interface.outputs[wrong.buffer - len(interface.inputs)]
    bits = np.array([wrong.got, wrong.expected], f"u{np.dtype(output.dtype).itemsize}")
    got, expected = shortest(bits.view(output.dtype))
    index = index_at(wrong.place, output.shape_at(lengths))
    gap = spell(got - expected) if math.isfinite(got - expected) else None
    numbers = spell(got), spell(expected), gap, float(f"{wrong.allowed:.6g}")
    return Difference(output.name, output.label(index), index, *numbers)


def _idle(one: Property, trials: Sequence[PropertyTrial]) -> Finding:
    size, has_compared = one.along and one.along.name, any(t.compared for t in trials)
    if one.is_idle:
        why, hint = "its call is the same as the first", "Make it take the other path."
    elif one.kind == "batch" and not has_compared:
        why, hint = "every scene is a batch of one", f"Add a length above 1 to {size}'s `values`."
    elif one.kind == "prefix" and not has_compared:
        why, hint = "no scene has a shorter run", f"Add a shorter length to {size}'s `values`."
    elif not has_compared:
        why, hint = "no scene gives it a value to compare", "Add a scene that does."
    elif one.kind == "gradient" and not any(t.varies for t in trials):
        why, hint = "the gradient is zero everywhere", "Add a scene that is on a slope."
    elif one.kind == "gradient":
        why = "a gradient that is wrong by 1% would pass, within the noise or the tolerance"
        hint = "Add a scene where the slope is large beside the value."
    else:
        why = {
            "batch": "the items of each batch give the same results",
            "prefix": f"the output is constant along {size}",
            "same_as": "results of the other sign would pass, or there are none",
        }[one.kind]
        hint = "Add a scene with more varied inputs" + ", or tighten the tolerance" * (
            one.tolerance != Tolerance()
        )
        hint += "."
    fact = f"{one.kind} cannot fail in any scene, so it shows nothing: {why}."
    return replace(one.place, key="").finding(fact, hint, Kind.PROPERTY)


def _table(scene: FrozenScene, tried: PropertyTrial) -> StepTable:
    def short(value: float) -> float:
        return float(f"{value:.3g}") if math.isfinite(value) else 3.4e38

    steps = (
        Step(short(r.step), short(r.discrepancy), short(r.noise) if r.noise >= 0 else None)
        for r in tried.table
    )
    return StepTable(
        scene.name, tuple(steps), max(n * r.is_best for n, r in enumerate(tried.table))
    )
