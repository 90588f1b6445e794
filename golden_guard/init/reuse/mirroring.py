"""Which of the C's copies to hold to the contract, judged by the values that the compiler gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from golden_guard.config.mirrors import MirroredConstant
from golden_guard.init.draft import Draft
from golden_guard.init.reuse import copies
from golden_guard.init.reuse.copies import Copy
from golden_guard.init.reuse.rehearsal import Rehearsal, Tested
from golden_guard.model.dtypes import Array
from golden_guard.support.errors import FindingsError
from golden_guard.verdict.mirrors import difference

_ROUNDED = 1e-3  # of the value, as 9.81 is for 9.80665
_LEAST_FRACTION_BITS = 7

_Reading = tuple[MirroredConstant, Array]


def verified(
    draft: Draft, offered: Mapping[str, Copy], rehearsal: Rehearsal
) -> tuple[dict[str, str], list[str]]:
    """Return the mirrors, and a note on each copy that differs. Raise if the C does not run."""
    wanted = {name: copy.expression for name, copy in offered.items()}
    readings = list(_readings(draft, wanted, rehearsal))
    mirrors = {mirror.name: wanted[mirror.name] for mirror, _ in readings}
    differing = [(mirror, got) for mirror, got in readings if difference(mirror, got)]
    harmless = _without_effect(draft, rehearsal) if differing else set()
    equal = {mirror.name for mirror, got in readings if not difference(mirror, got)}
    notes = []
    for mirror, got in differing:
        copy = offered[mirror.name]
        if copy.name in harmless:
            doubt = "The C computes with it and the results agree"
        elif is_another_form(np.ravel(mirror.value), got):
            doubt = "That may be another unit or precision"
        elif not copy.is_certain or mirror.name in equal:
            doubt = "Its name may mean something else there"
        else:
            notes.append(f"{difference(mirror, got)} `run` fails until the two are the same.")
            continue
        mirrors.pop(mirror.name, None)
        notes.append(f"{difference(mirror, got)} {doubt}, so it is no mirror. Check it.")
    return mirrors, notes


def _readings(draft: Draft, wanted: dict[str, str], rehearsal: Rehearsal) -> Iterator[_Reading]:
    """Yield each copy with its value, but for those that do not compile, as behind an #if."""
    try:
        tested = _tested(draft, wanted, rehearsal)
    except FindingsError:
        if not wanted:
            raise
        _tested(draft, {}, rehearsal)
        yield from _of_halves(draft, wanted, rehearsal)
    else:
        yield from _read(tested)


def _of_halves(draft: Draft, failed: dict[str, str], rehearsal: Rehearsal) -> Iterator[_Reading]:
    items, middle = list(failed.items()), len(failed) // 2
    for half in map(dict, (items[:middle], items[middle:])) if middle else ():
        try:
            yield from _read(_tested(draft, half, rehearsal))
        except FindingsError:
            yield from _of_halves(draft, half, rehearsal)


def _tested(draft: Draft, mirrors: dict[str, str], rehearsal: Rehearsal) -> Tested:
    assert draft.contract
    twin = rehearsal.load(replace(draft, contract=replace(draft.contract, mirrors=mirrors)))
    return rehearsal.test(twin, rehearsal.freeze(twin, lambda scene: scene is twin.scenes[0]))


def _read(tested: Tested) -> Iterator[_Reading]:
    values = {n: got for each in tested.transcripts for n, got in each.mirrors.items()}
    return ((tested.c.mirrors[number], np.array(got)) for number, got in sorted(values.items()))


def _without_effect(draft: Draft, rehearsal: Rehearsal) -> set[str]:
    """Return the names that the C computes with, if it passes every scene all the same."""
    with suppress(FindingsError):
        twin = rehearsal.load(draft)
        tested = rehearsal.test(twin, rehearsal.freeze(twin, lambda _: True))
        if not tested.findings:
            return copies.reached(tested.c.calls, copies.files_of(tested.c))
    return set()


def is_another_form(ours: Array, theirs: Array) -> bool:
    """Tell whether theirs is ours with fewer digits, in fixed point, in thousandths or inverted."""
    if ours.size != theirs.size:
        return False
    is_float = ours.dtype.kind == "f"
    if is_float and any(
        np.allclose(form, ours, _ROUNDED, 0) for form in (theirs, 1 / np.where(theirs, theirs, 1))
    ):
        return True
    steps = [2.0**bits for bits in range(_LEAST_FRACTION_BITS, 32)] if is_float else []
    return any(np.allclose(theirs, ours * step, 0, 1) for step in steps) or any(
        np.allclose(theirs, ours * unit, _ROUNDED, 0) for unit in (1e-6, 1e-3, 1e3, 1e6)
    )
