"""Counts the judged windows, and keeps the few that are worth showing."""

from __future__ import annotations

import math
from bisect import insort
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest

import numpy as np

from golden_guard.analysis.impact import labels
from golden_guard.analysis.impact.judging import Judged, Unanswered
from golden_guard.analysis.impact.sides import Fault
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface
from golden_guard.native.forkserver.stacks import picked
from golden_guard.results import impacts
from golden_guard.results.impacts import Accuracy, Impact, Window
from golden_guard.scenes.data import DataFile
from golden_guard.support.findings import Difference, Finding
from golden_guard.support.frozen import frozen
from golden_guard.vectors.differences import worst
from golden_guard.vectors.model import FrozenScene

MOST_UNANSWERED = 5  # that are named
_OF_A_KIND = 5  # windows that are kept, each from another file
_MOST_LABELS = 1000  # that are told apart


@frozen
class Kept:
    window: Window
    file: DataFile
    case: FrozenScene
    got: Mapping[str, Array]
    allowed: Mapping[str, Array]
    wrong: Mapping[str, Array]
    fault: Fault


class Tally:
    def __init__(self, interface: Interface, classes: Sequence[str] | None) -> None:
        """`classes` is None if nothing decides, and empty if a model's classes are not declared."""
        self._interface, self._classes = interface, classes
        self._class_of = cache(partial(labels.class_of, classes=classes or ()))
        self.files = self.windows = self.borderline = self.unanswered = 0
        self.failing = Counter[Fault]()  # the windows outside the tolerance
        self.excuses: list[tuple[Window, Finding]] = []
        self.unmatched = Counter[str]()  # windows, by a label that is no class
        self._flips = Counter[tuple[str, str]]()
        self._accuracy = [0, 0, 0]
        self._labels, self._decided = set[str](), set[str]()
        self._worst: list[Kept] = []
        self._by_kind: dict[Hashable, list[Kept]] = {}

    def add(self, judged: Judged | Unanswered) -> None:
        if isinstance(judged, Unanswered):
            self.unanswered += 1
            if len(self.excuses) < MOST_UNANSWERED:
                self.excuses.append((_at(judged, judged.place), judged.finding))
            return
        counted, written = np.flatnonzero(judged.is_counted).tolist(), judged.batch.windows.labels
        self.windows += len(counted)
        for number, is_outside in zip(counted, judged.is_outside[counted].tolist(), strict=True):
            expected, got = judged.decisions[number] if judged.decisions else (None, None)
            label = written[judged.places[number]] if written else None
            if expected is not None and got is not None:
                self._count(expected, got, label)
            if is_outside or expected != got:
                self.borderline += not is_outside
                excess, at = float(judged.excess[number]), _at(judged, judged.places[number])
                finite = excess if math.isfinite(excess) else None
                window = Window(
                    at.file, at.row, at.line, finite, None, expected, got, label, not is_outside
                )
                self._consider(window, judged, number)

    def impact(self, empty: Impact) -> Impact:
        return replace(
            empty,
            files=self.files,
            windows=self.windows,
            outside_tolerance=self.failing.total(),
            decisions_differ=None if self._classes is None else self._flips.total(),
            borderline=self.borderline,
            confusion=impacts.confusion(self._flips),
            accuracy=Accuracy(*self._accuracy) if self._accuracy[0] else None,
            worst=tuple(replace(k.window, value=self._worst_value(k)) for k in self._worst),
            unanswered=self.unanswered,
            unmatched_labels=self.unmatched.total(),
        )

    def varied(self) -> list[Kept]:
        """Return failing windows: the worst of each fault and flip, and then others of each."""
        kinds = sorted(self._by_kind.values(), key=lambda kept: _severity(kept[0]))
        return [kept for turn in zip_longest(*kinds) for kept in turn if kept]

    @property
    def never_decided(self) -> list[str]:
        """The labels that neither side ever gave, if the classes are not declared."""
        return sorted(label for label in self._labels if labels.folded(label) not in self._decided)

    def _count(self, expected: str, got: str, label: str | None) -> None:
        if expected != got:
            self._flips[expected, got] += 1
        if not self._classes:
            expected, got = labels.folded(expected), labels.folded(got)
            self._decided |= {expected, got} if len(self._decided) < _MOST_LABELS else set()
        if label is None:
            return
        if not self._classes and len(self._labels) < _MOST_LABELS:
            self._labels.add(label)
        truth = self._class_of(label) if self._classes else labels.folded(label)
        if truth is None:
            is_known = label in self.unmatched or len(self.unmatched) < _MOST_LABELS
            self.unmatched[label if is_known else "..."] += 1
            return
        for place, is_right in enumerate((True, expected == truth, got == truth)):
            self._accuracy[place] += is_right

    def _consider(self, window: Window, judged: Judged, number: int) -> None:
        severity, fault = impacts.severity(window), Fault(judged.got.faults[number])
        lists = [(self._worst, impacts.MOST_WORST)]
        if not window.is_borderline:
            self.failing[fault] += 1
            is_flip = not fault and window.expected_class != window.got_class
            kind = (window.expected_class, window.got_class) if is_flip else fault
            alike = self._by_kind.setdefault(kind, [])
            rival = next((n for n, k in enumerate(alike) if k.window.file == window.file), None)
            if rival is None or severity < _severity(alike[rival]):
                alike[:] = [kept for n, kept in enumerate(alike) if n != rival]
                lists.append((alike, _OF_A_KIND))
        for kept, most in lists:
            if len(kept) < most or severity < _severity(kept[-1]):
                insort(kept, _kept(window, judged, number), key=_severity)
                del kept[most:]

    def _worst_value(self, kept: Kept) -> Difference | None:
        """Return the worst value. A class is one only if no other is wrong."""
        found: list[Difference] = []
        for output in sorted(self._interface.outputs, key=lambda output: output.is_class):
            name, wrong = output.name, kept.wrong[output.name]
            if wrong.any() and not kept.fault and not (output.is_class and found):
                arrays = kept.got[name], kept.case.expected[name], kept.allowed[name]
                found += worst(output, *arrays, wrong, np.zeros(wrong.shape, bool))[:1]
        return max(found, key=_excess, default=None)


def _excess(value: Difference) -> float:
    share = abs(float(value.difference or 0)) / (float(value.tolerance) or math.nan)
    return math.inf if math.isnan(share) else share


def _severity(kept: Kept) -> impacts.Severity:
    return impacts.severity(kept.window)


def _at(judged: Judged | Unanswered, place: int) -> Window:
    windows = judged.batch.windows
    line = None if windows.lines is None else int(windows.lines[place])
    return Window(judged.batch.name, int(windows.rows[place]), line, None, None)


def _kept(window: Window, judged: Judged, number: int) -> Kept:
    return Kept(
        window=window,
        file=judged.batch.file,
        case=replace(judged.stack.case(number), name=f"{window.file}, row {window.row}"),
        got=picked(judged.got.values, number),
        allowed=picked({name: one.allowed for name, one in judged.values.items()}, number),
        wrong=picked({name: one.wrong for name, one in judged.values.items()}, number),
        fault=Fault(judged.got.faults[number]),
    )
