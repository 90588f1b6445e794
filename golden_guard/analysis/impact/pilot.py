"""The few windows that are measured for all the others. Every shard chooses the same ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from threading import Lock, Semaphore

import numpy as np

from golden_guard.analysis.impact import batches
from golden_guard.analysis.impact.estimates import LEAST_ANCHORS, Anchor, Estimator, levels_of
from golden_guard.analysis.impact.lanes import Lane
from golden_guard.analysis.impact.sides import Fault
from golden_guard.model.distance import within
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths
from golden_guard.native.forkserver.stacks import Stack, by_case, picked
from golden_guard.reference.rounding import Rounding
from golden_guard.scenes.data import DataFile
from golden_guard.support import progress
from golden_guard.support.frozen import frozen

_ANCHORS = 20
_BATCHES, _OF_EACH = 24, 64  # among whose windows they are chosen
_MOST_HELPERS = 2  # threads, since each starts a process to measure in
_LEAST_WINDOWS = 40  # With fewer, it is quicker to measure those that need it.

_Key = frozenset[tuple[str, int]]


@frozen
class Survey:
    estimator: Estimator
    is_wrong: Mapping[str, Array]  # the values that are past their measured bound in some anchor


class _Measuring:
    """The anchors of one set of lengths. The threads that wait for them share the work."""

    def __init__(self, stack: Stack) -> None:
        self._stack, self._helpers, self._lock = stack, Semaphore(_MOST_HELPERS), Lock()
        self._claims = [Lock() for _ in range(len(stack))]
        self._roundings: dict[int, Rounding] = {}
        self._survey: Survey | None = None

    def survey(self, lane: Lane) -> Survey:
        if self._survey is None:
            with self._helpers, progress.working("measuring the rounding"):
                self._measure(lane, waits=False)
                self._measure(lane, waits=True)
        with self._lock:
            self._survey = self._survey or self._surveyed(lane)
        return self._survey

    def _measure(self, lane: Lane, waits: bool) -> None:
        for place, claim in enumerate(self._claims):
            if claim.acquire(blocking=waits):
                try:
                    if place not in self._roundings:
                        case = self._stack.case(place)
                        self._roundings[place] = lane.meter.measure(case.inputs, case.lengths)
                finally:
                    claim.release()

    def _surveyed(self, lane: Lane) -> Survey:
        stack, levels = self._stack, levels_of(self._stack.inputs, lane.interface)
        anchors = [
            Anchor(levels[place], picked(stack.expected, place), self._roundings[place])
            for place in range(len(stack))
        ]
        (got,), is_wrong = lane.other.run([stack]), {}
        for name, expected in stack.expected.items():
            bounds = np.stack([anchor.rounding.bounds[name] for anchor in anchors])
            wrong = ~within(got.values[name], expected, bounds)
            is_wrong[name] = np.asarray(wrong[got.faults == Fault.NONE].any(axis=0))
        return Survey(Estimator(anchors, lane.interface), is_wrong)


class Pilot:
    def __init__(self, files: Sequence[DataFile], interface: Interface) -> None:
        self._files, self._interface, self._lock = files, interface, Lock()
        self._candidates: dict[_Key, list[dict[str, Array]]] | None = None
        self._chosen: dict[_Key, dict[_Key, _Measuring]] = {}  # by sizes, and then by lengths

    def survey(self, lengths: Lengths, lane: Lane) -> Survey | None:
        """Return what the anchors of these lengths show, if there are enough of them."""
        sizes = {name: lengths[name] for name in self._interface.typical}
        with self._lock:
            if (key := frozenset(sizes.items())) not in self._chosen:
                self._chosen[key] = dict(self._choose(sizes, lane))
        measuring = self._chosen[key].get(frozenset(lengths.items()))
        return measuring.survey(lane) if measuring else None

    def _choose(self, sizes: Lengths, lane: Lane) -> Iterator[tuple[_Key, _Measuring]]:
        self._candidates = self._read() if self._candidates is None else self._candidates
        parts = self._candidates.get(frozenset(sizes.items()), [{}])
        inputs = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        if not inputs or len(levels := levels_of(inputs, self._interface)) < _LEAST_WINDOWS:
            return
        for _, stack in lane.answered(picked(inputs, _varied(levels)), sizes)[0]:
            if len(stack) >= LEAST_ANCHORS:
                yield frozenset(stack.lengths.items()), _Measuring(stack)

    def _read(self) -> dict[_Key, list[dict[str, Array]]]:
        """Return some windows from the start of files that are spread over the whole list."""
        files = [self._files[number] for number in _spread(len(self._files), _BATCHES)]
        size, found = batches.batch_size(self._interface), dict[_Key, list[dict[str, Array]]]()
        for file in files:
            for batch in islice(
                batches.read(batches.Share(file), size, []), _BATCHES // len(files)
            ):
                some = picked(batch.windows.inputs, _spread(len(batch), _OF_EACH))
                found.setdefault(frozenset(batch.windows.sizes.items()), []).append(some)
        return found


def _spread(count: int, most: int) -> list[int]:
    return [number * count // min(count, most) for number in range(min(count, most))]


def _varied(levels: Array) -> list[int]:
    """Choose some windows evenly, and then each time the one that is least like those chosen."""
    points = np.log(np.clip(np.nan_to_num(by_case(levels)), 1e-30, None))
    chosen = _spread(len(points), _ANCHORS // 2)
    while len(chosen) < _ANCHORS:
        distances = np.abs(points[:, None] - points[chosen]).max(axis=2).min(axis=1)
        distances[chosen] = -1
        chosen.append(int(np.argmax(distances)))
    return sorted(chosen)
