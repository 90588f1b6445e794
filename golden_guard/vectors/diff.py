"""What differs between two sets of vectors."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from golden_guard.config import declared_checks
from golden_guard.model.distance import alike, is_identical, within
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Output
from golden_guard.model.measured import UNCHECKED
from golden_guard.results.result import Change, ChangeKind, Moved
from golden_guard.support import words
from golden_guard.support.findings import Difference
from golden_guard.vectors.differences import worst
from golden_guard.vectors.model import FrozenScene, Vectors


def changes(old: Vectors | None, new: Vectors) -> list[Change]:
    if old is None:
        return _only_in(new, {}, ChangeKind.ADDED)
    before = old.by_name
    found = _only_in(new, before, ChangeKind.ADDED)
    for scene in new.scenes:
        if scene.name in before:
            found += in_scene(before[scene.name], scene, old, new)
        found += _in_criteria(before.get(scene.name), scene, old, new)
    found += _only_in(old, new.by_name, ChangeKind.REMOVED)
    return [*found, *_in_interface(old, new), *_in_bounds(old, new), *_in_checks(old, new)]


def what_moved(old: Vectors | None, new: Vectors, found: Sequence[Change]) -> Moved | None:
    """Say what the reference now computes differently. A scene that was edited shows nothing."""
    if old is None:
        return None
    before, moved = old.by_name, {c.scene for c in found if c.sort is ChangeKind.MOVED}
    pairs = [(before[s.name], s) for s in new.scenes if s.expected and s.name in before]
    # A new contract may reshape every input, and the features with them.
    if old.contract_hash == new.contract_hash:
        pairs = [(was, now) for was, now in pairs if not changed_inputs(was, now, new)] or pairs
    outputs = [
        output
        for frozen, scene in pairs
        for was, output in _paired_outputs(frozen, scene, old, new)
        if scene.name in moved and output.name in frozen.expected
        if any(_in_output(was, output, frozen, scene))
        and not _is_renumbered(was, output, frozen, scene)
    ]
    if not outputs:
        return None
    return "decisions" if all(output.classes for output in outputs) else "features"


def _is_renumbered(was: Output, now: Output, frozen: FrozenScene, scene: FrozenScene) -> bool:
    if not (was.is_class and now.is_class):
        return False
    return was.class_name(frozen.expected[now.name]) == now.class_name(scene.expected[now.name])


def _only_in(vectors: Vectors, others: Container[str], kind: ChangeKind) -> list[Change]:
    return [Change(kind, s.catches, s.name) for s in vectors.scenes if s.name not in others]


def _in_checks(old: Vectors, new: Vectors) -> list[Change]:
    if not (old.checks and new.checks):
        return []
    outputs = [output.name for output in new.interface.outputs]
    facts = declared_checks.weakenings(old.checks, new.checks, outputs)
    return [Change(ChangeKind.WEAKENED, fact) for fact in facts]


def in_scene(old: FrozenScene, new: FrozenScene, olds: Vectors, news: Vectors) -> list[Change]:
    found = []
    if old.refuses != new.refuses:
        fact = f"the C must now {'refuse' if new.refuses else 'accept'} it"
        found.append(Change(ChangeKind.MOVED, fact, new.name))
    elif changed := changed_inputs(old, new, news):
        found.append(Change(ChangeKind.MOVED, f"{words.listed(changed)} changed", new.name))
    for was, now in _paired_outputs(old, new, olds, news):
        if now.name in old.expected and now.name in new.expected:
            found += (_told_apart(move, now, news) for move in _in_output(was, now, old, new))
    return found


def _told_apart(move: Change, output: Output, vectors: Vectors) -> Change:
    """Put the output's name before that of a feature, if another output has the same features."""
    others = (other.names or () for other in vectors.interface.outputs if other.name != output.name)
    is_shared = not set(output.names or ()).isdisjoint(chain(*others))
    return replace(move, fact=f"{output.name}.{move.fact}") if is_shared and move.values else move


def _paired_outputs(
    old: FrozenScene, new: FrozenScene, olds: Vectors, news: Vectors
) -> Iterator[tuple[Output, Output]]:
    """Yield each output that both sides have, with the tolerance that each scene gives it."""
    before = {output.name: output for output in olds.interface.outputs}
    for output in news.interface.outputs:
        if output.name in before:
            yield old.criteria.applied_to(before[output.name]), new.criteria.applied_to(output)


def _in_criteria(
    old: FrozenScene | None, new: FrozenScene, olds: Vectors, news: Vectors
) -> Iterator[Change]:
    reason = new.criteria.known_difference
    if reason and not (old and old.criteria.known_difference):
        fact = f"the C may now differ from the Python ({reason})"
        yield Change(ChangeKind.WEAKENED, fact, new.name)
    if old is None:
        return  # a new scene's own tolerance loosens nothing that was checked before
    for was, now in _paired_outputs(old, new, olds, news):
        if now.name in old.criteria.tolerances or now.name in new.criteria.tolerances:
            because = f" ({new.criteria.because})" if now.name in new.criteria.tolerances else ""
            for fact in _loosened(was, now):
                yield Change(ChangeKind.WEAKENED, f"for {now.name}, {fact}{because}", new.name)


def _in_bounds(old: Vectors, new: Vectors) -> Iterator[Change]:
    """Report the values that have more room than before, where either side is measured."""
    before, wider = old.by_name, dict[str, dict[str, Array]]()
    for scene in (scene for scene in new.scenes if scene.name in before):
        for was, now in _paired_outputs(before[scene.name], scene, old, new):
            if (factors := _widened(was, now, before[scene.name], scene)).size:
                wider.setdefault(now.name, {})[scene.name] = factors
    for name, by_scene in wider.items():
        factors = np.concatenate(list(by_scene.values()))
        fact = f"{words.count(factors.size, 'value')} {words.in_scenes(list(by_scene))}"
        if (finite := factors[np.isfinite(factors)]).size:
            fact += f", up to {finite.max():,.3g} times as much"
        if finite.size < factors.size:
            fact += f"; {factors.size - finite.size:,} had no room or now go unchecked"
        yield Change(ChangeKind.WEAKENED, f"{name}: the C has more room for {fact}")


def _widened(was: Output, now: Output, old: FrozenScene, new: FrozenScene) -> Array:
    """Return by what factor the room grew, for the values that held or that went unchecked."""
    name, is_auto = now.name, now.tolerance.has_auto
    is_frozen = name in old.expected and name in new.expected
    is_measured = name in new.bounds if is_auto else was.tolerance.has_auto
    if not (is_frozen and is_measured and alike(old.expected[name], new.expected[name])):
        return np.zeros(0)
    before, after = (s.rule(o).allowed(s.expected[name]) for s, o in ((old, was), (new, now)))
    holds = within(new.expected[name], old.expected[name], old.allowed_drift(was))
    grew = (after > before) & (holds | (after == UNCHECKED))
    with np.errstate(divide="ignore"):
        return np.asarray(after[grew] / before[grew])


def _loosened(old: Output, new: Output) -> Iterator[str]:
    if old.tolerance.has_auto or new.tolerance.has_auto:
        return  # `_in_bounds` compares these value by value
    if new.tolerance.looser_than(old.tolerance, new.names or old.names):
        yield f"the tolerance was {old.tolerance} and is {new.tolerance}"
    elif new.names and old.names and new.names != old.names and len(new.names) == len(old.names):
        # A new name may bring a value under a looser pattern.
        for old_name, name in zip(old.names, new.names, strict=True):
            was = replace(old.tolerance.for_name(old_name), snr_db=None)
            if new.tolerance.for_name(name).looser_than(was):
                yield f"under its new name, {name} has a looser tolerance"
                return


def changed_inputs(old: FrozenScene, new: FrozenScene, vectors: Vectors) -> list[str]:
    def is_same(name: str) -> bool:
        a, b = old.inputs.get(name), new.inputs.get(name)
        return a is not None and b is not None and is_identical(a, b)

    inputs = [f"the input {name}" for name in {**old.inputs, **new.inputs} if not is_same(name)]
    sizes = (name for name in vectors.interface.typical if name in old.lengths)
    return inputs or [f"the size {n}" for n in sizes if old.lengths[n] != new.lengths[n]]


def _in_output(
    before: Output, output: Output, frozen: FrozenScene, scene: FrozenScene
) -> Iterator[Change]:
    old, new = frozen.expected[output.name], scene.expected[output.name]
    if not alike(old, new):
        fact = f"{output.name} was {old.dtype}{list(old.shape)} and is {new.dtype}{list(new.shape)}"
        yield Change(ChangeKind.MOVED, fact, scene.name)
        return
    if new.tobytes() == old.tobytes():
        return
    bounds = frozen.bounds.get(output.name)
    # A drift that was loosened in the same change hides no move.
    allowed = np.minimum(frozen.allowed_drift(before), output.allowed_drift(old, bounds))
    moved = ~within(new, old, allowed)
    if failed := int(np.sum(moved)):
        values = worst(output, new, old, allowed, moved, np.zeros(old.shape, bool))
        if output.is_class and before.is_class:  # the old number may have stood for another class
            values = [replace(v, expected_class=before.class_name(old[v.index])) for v in values]
        others = f", and {words.count(failed - 1, 'other value')} too" if failed > 1 else ""
        fact = _movement(values[0]) + others
        yield Change(ChangeKind.MOVED, fact, scene.name, values=tuple(values), failed=failed)


def _movement(value: Difference) -> str:
    old, new, step = value.expected, value.got, value.difference
    if value.got_class and value.got_class == value.expected_class:
        return f"{value.name} is still {value.got_class}, whose number was {old} and is {new}"
    if value.got_class:
        return f"{value.name} is {value.got_class} instead of {value.expected_class}"
    if isinstance(old, float) and isinstance(step, float) and abs(step) < 10 * abs(old):
        percent = 100 * abs(step / old)
        return f"{value.name} moved by {percent:{'.2f' if percent >= 0.1 else '.2g'}}%"
    was, now = (f"{n:.7g}" if isinstance(n, float) else n for n in (old, new))
    return f"{value.name} moved from {was} to {now}"


def _in_interface(old: Vectors, new: Vectors) -> Iterator[Change]:
    before = {output.name: output for output in old.interface.outputs}
    if old.interface.has_reference != new.interface.has_reference:
        kind = ChangeKind.ADDED if new.interface.has_reference else ChangeKind.REMOVED
        yield Change(kind, "the reference's outputs")
    for output in new.interface.outputs:
        if output.name in before and before[output.name].classes != output.classes:
            was, now = _numbered_classes(before[output.name]), _numbered_classes(output)
            yield Change(ChangeKind.EDITED, f"outputs.{output.name}.classes", old=was, new=now)
        if output.name in before and not old.interface.has_reference:
            del before[output.name]  # nothing was frozen that a tolerance could loosen
        elif output.name in before:
            facts = _weakenings(before.pop(output.name), output, old)
            yield from (Change(ChangeKind.WEAKENED, f"{output.name}: {fact}") for fact in facts)
        else:
            yield Change(ChangeKind.ADDED, f"the output {output.name}")
    yield from (Change(ChangeKind.REMOVED, f"the output {name}") for name in before)
    for count in _uncompared_counts(old.interface, new.interface):
        yield Change(
            ChangeKind.WEAKENED, f"the count {count} that the C gives is no longer compared"
        )
    guarded = {port.name for port in old.interface.inputs if not port.scratch}
    for port in new.interface.inputs:
        if port.scratch and port.name in guarded:
            yield Change(ChangeKind.WEAKENED, f"{port.name}: the C may now overwrite this input")
    demanded = old.interface.reference_refuses
    if demanded not in (None, new.interface.reference_refuses):
        yield Change(ChangeKind.WEAKENED, f"the reference need no longer raise {demanded}")


def _uncompared_counts(old: Interface, new: Interface) -> Iterator[str]:
    """Yield the counts whose axes are still there, and now have a stated length or another's."""
    shapes, free = {output.name: output.shape for output in new.outputs}, list(new.counts)
    pairs = [p for o in old.outputs for p in zip(o.shape, shapes.get(o.name, ()), strict=False)]
    for count in old.counts if old.has_reference else ():
        axes = [now for was, now in pairs if was == count]
        if successors := [name for name in free if name in axes]:
            free.remove(successors[0])
        elif axes:
            yield count


def _numbered_classes(output: Output) -> str:
    return "\n".join(f"{index}: {name}" for index, name in enumerate(output.classes or ()))


def _weakenings(old: Output, new: Output, vectors: Vectors) -> Iterator[str]:
    frozen = [(s.expected[old.name], s.bounds.get(old.name)) for s in vectors.scenes if s.expected]
    yield from _loosened(old, new)
    if old.drift != new.drift and any(
        np.any(new.allowed_drift(*each) > old.allowed_drift(*each)) for each in frozen
    ):
        yield f"the drift was {old.drift or 'the default'} and is {new.drift or 'the default'}"
    if new.allow_nonfinite and not old.allow_nonfinite:
        yield "NaN and infinity may now be frozen"
    exempt = {exemption.name for exemption in old.unchecked}
    if added := [exemption for exemption in new.unchecked if exemption.name not in exempt]:
        names = words.listed(exemption.name for exemption in added)
        yield f"{names} may now go unchecked ({added[0].because})"
