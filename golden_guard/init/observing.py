"""Runs the reference on one reading of the inputs, at several lengths."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from golden_guard.config.todo_marks import MARK
from golden_guard.init import ranges
from golden_guard.init.draft import Draft, SceneSet
from golden_guard.init.draft_runner import DraftRunner
from golden_guard.init.outputs import Observation
from golden_guard.init.trial import Bench
from golden_guard.init.wiring import DraftInputs
from golden_guard.support.errors import FindingsError


class Observed(NamedTuple):
    runner: DraftRunner | None  # None if the reference gave no result
    observations: list[Observation]


class Observer:
    def __init__(self, bare: Draft, bench: Bench) -> None:
        self._bare, self._bench = bare, bench
        self.first_failure = ""

    def draft(self, found: DraftInputs) -> Draft:
        """Return a draft with these inputs and their scenes."""
        driven = found.signal
        sets = [SceneSet("times" if driven.name in found.rising else "edges", driven.name)]
        if "missing" in driven.keys:
            sets.append(SceneSet("gaps", driven.name))
        return replace(
            self._bare, inputs=found.entries, sizes=found.sizes, sets=sets, notes=[], values={}
        )

    def observed(self, found: DraftInputs) -> Observed:
        """Run the reference. The inputs get the ranges and the fixed sizes that it demands."""
        if any(MARK in (entry.keys["dtype"], *entry.shape) for entry in found.entries):
            return Observed(None, [])
        runner, observations = self.at(found, found.sizes)
        if runner and self._find_ranges(found, runner):
            runner, observations = self.at(found, found.sizes)
        if not observations:
            return Observed(None, [])
        for name, length in found.sizes.items():
            # Other lengths tell an axis that follows the size from one that only equals it.
            lengths = length + length // 4 + 1, 2 * length
            others = [one for n in lengths for one in self.at(found, {**found.sizes, name: n})[1]]
            if not others:
                return self.observed(found.fix_sizes())
            observations += others
        keys = observations[0].results.keys()
        return Observed(runner, [each for each in observations if each.results.keys() == keys])

    def runner(self, found: DraftInputs, sizes: Mapping[str, int]) -> DraftRunner | None:
        try:
            return DraftRunner(replace(self.draft(found), sizes=dict(sizes)), found, self._bench)
        except FindingsError as error:
            self.first_failure = self.first_failure or error.findings[0].message
            return None

    def at(self, found: DraftInputs, sizes: Mapping[str, int]) -> Observed:
        runner = self.runner(found, sizes)
        for wider in (None, "float64") if runner else ():
            assert runner
            given = [runner.results(scene.inputs, wider) for scene in runner.scenes]
            failures = (why for why in given if isinstance(why, str))
            self.first_failure = self.first_failure or next(failures, "")
            results = [result for result in given if not isinstance(result, str)]
            if any(part.size for result in results for part in result.values()):
                return Observed(runner, [Observation(dict(sizes), result) for result in results])
        return Observed(runner, [])

    def _find_ranges(self, found: DraftInputs, runner: DraftRunner) -> bool:
        """Give the signals the ranges that the reference accepts. Tell whether any got one."""
        entries = {entry.name: entry for entry in found.signals if "range" not in entry.keys}
        if found.signal.name not in entries.keys() - found.rising:
            return False
        ports = [p for name in entries for p in runner.ports if p.name == name and not p.is_bool]
        usual = runner.scenes[0].inputs
        accepted = ranges.accepted(ports, usual, runner.gives_numbers, runner.literals())
        for name, ends in accepted.items():
            ranges.state(entries[name], ends)
        return bool(accepted)
