"""From two functions to a draft: the prototype gives the types, and the reference the shapes."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_functions import CFunction
from golden_guard.init import fitting, inputs, outputs, probing, ranges
from golden_guard.init.call import CallWriter
from golden_guard.init.draft import Draft, SceneSet
from golden_guard.init.draft_runner import DraftRunner
from golden_guard.init.inputs import DraftInputs
from golden_guard.init.outputs import DraftOutputs, Observation
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.roles import Role, Signature
from golden_guard.init.survey import Survey
from golden_guard.init.trial import Bench
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Exit, verdict


class _Attempt(NamedTuple):
    inputs: DraftInputs
    outputs: DraftOutputs
    runner: DraftRunner | None  # None if the reference gave no result
    observations: list[Observation]


class Drafter:
    def __init__(
        self,
        python: PythonFunction,
        c: CFunction,
        survey: Survey,
        bench: Bench,
    ) -> None:
        self._python, self._bench = python, bench
        self._signature = Signature(c, python.arguments or (), survey)
        self._build = survey.build(self._signature.functions)
        self._first_failure, self._has_loaded = "", False

    def draft(self) -> Draft:
        """Return the draft for the first reading of the prototype that the reference confirms."""
        attempts = []
        for found in inputs.candidates(self._signature, self._python.arguments):
            attempt = self._attempt(found)
            if attempt.runner and not attempt.outputs.size_conflicts:
                return self._finished(attempt)
            attempts.append(attempt)
        return self._finished(next((a for a in attempts if a.runner), attempts[0]))

    def trial(self) -> tuple[bool, float]:
        """Tell whether the reference confirms a reading of the prototype. No C is run."""
        found = inputs.candidates(self._signature, self._python.arguments)
        return any(a.runner and not a.outputs.size_conflicts for a in map(self._attempt, found)), 0

    def _attempt(self, found: DraftInputs) -> _Attempt:
        runner, observations = self._observed(found)
        probe = probing.Probe(runner).results_at if runner else None
        matcher = outputs.Matcher(self._signature, observations, found, self._python.parts, probe)
        return _Attempt(found, matcher.outputs(), runner, observations)

    def _long_enough(self, attempt: _Attempt) -> _Attempt:
        """Return the attempt at a longer length, if its results are too short to test here."""
        found, lengths = attempt.inputs, inputs.lengths_to_try(self._signature)
        sizes = attempt.runner and probing.longer_sizes(
            attempt.observations, lengths, lambda sizes: self._run_at(found, sizes)[1]
        )
        if not sizes:
            return attempt
        longer = self._attempt(replace(deepcopy(found), sizes=sizes))
        # A C that writes no more than before has no room. Any other conflict may be its bug.
        was, now = attempt.outputs.written, longer.outputs.written
        is_full = any(now[name] == was.get(name) for name in longer.outputs.size_conflicts)
        return longer if longer.runner and not is_full else attempt

    def _observed(self, found: DraftInputs) -> tuple[DraftRunner | None, list[Observation]]:
        if any(MARK in (entry.keys["dtype"], *entry.shape) for entry in found.entries):
            return None, []
        runner, observations = self._run_at(found, found.sizes)
        if runner and self._find_ranges(found, runner):
            runner, observations = self._run_at(found, found.sizes)
        if not observations:
            return None, []
        for name, length in found.sizes.items():
            # Other lengths tell an axis that follows the size from one that only equals it.
            lengths = length + length // 4 + 1, 2 * length
            others = [
                one for n in lengths for one in self._run_at(found, {**found.sizes, name: n})[1]
            ]
            if not others:
                return self._observed(_with_fixed_sizes(found))
            observations += others
        return runner, observations

    def _find_ranges(self, found: DraftInputs, runner: DraftRunner) -> bool:
        """Give the signals the ranges that the reference accepts. Tell whether any got one."""
        entries = {entry.name: entry for entry in found.signals if "range" not in entry.keys}
        if found.signal.name not in entries.keys() - found.rising:
            return False
        ports = [port for name in entries for port in runner.ports if port.name == name]
        usual = runner.scenes[0].inputs
        accepted = ranges.accepted(ports, usual, runner.gives_numbers, runner.literals())
        for name, ends in accepted.items():
            ranges.state(entries[name], ends)
        return bool(accepted)

    def _run_at(
        self, found: DraftInputs, sizes: Mapping[str, int]
    ) -> tuple[DraftRunner | None, list[Observation]]:
        draft = replace(self._without_outputs(found), sizes=dict(sizes))
        try:
            runner = DraftRunner(draft, self._bench.config, self._bench.interpreter)
        except FindingsError as error:
            first = error.findings[0]
            lacks_the_function = first.code == "python-name-unknown"
            if verdict(error.findings) is Exit.USAGE and lacks_the_function:
                message = f"--{first.message}"
                raise FindingsError(replace(first, file=None, line=None, message=message)) from None
            failure = f"{first.message.rstrip('.')}. {first.hint}".strip()
            self._first_failure = self._first_failure or failure
            return None, []
        self._has_loaded = True
        for wider in (None, "float64"):
            given = [runner.results(scene.inputs, wider) for scene in runner.scenes]
            failures = (why for why in given if isinstance(why, str))
            self._first_failure = self._first_failure or next(failures, "")
            results = [result for result in given if not isinstance(result, str)]
            if any(part.size for result in results for part in result.values()):
                return runner, [Observation(dict(sizes), result) for result in results]
        return runner, []

    def _without_outputs(self, found: DraftInputs) -> Draft:
        driven = found.signal
        sets = [SceneSet("times" if driven.name in found.rising else "edges", driven.name)]
        if "missing" in driven.keys:
            sets.append(SceneSet("gaps", driven.name))
        return Draft(self._python.target, self._build, found.entries, sizes=found.sizes, sets=sets)

    def _finished(self, attempt: _Attempt) -> Draft:
        attempt = self._long_enough(attempt)
        if attempt.outputs.needs_fixed_sizes and attempt.inputs.sizes:
            attempt = self._attempt(_with_fixed_sizes(attempt.inputs))
        found, found_outputs, runner, _ = attempt
        draft = replace(self._without_outputs(found), outputs=found_outputs.entries)
        draft.most_samples = max(inputs.lengths_to_try(self._signature))
        draft.call = CallWriter(self._signature, found, found_outputs).lines()
        if runner:
            fitting.fit(draft, runner, self._bench)
        else:
            self._finish_without_results(draft)
        self._add_warnings(draft, found, found_outputs)
        return draft

    def _add_warnings(self, draft: Draft, found: DraftInputs, found_outputs: DraftOutputs) -> None:
        entries = {entry.name: entry for entry in (*draft.inputs, *draft.outputs)}
        for slot in self._signature.having(Role.IN_PLACE):
            is_copied = slot.name in found_outputs.through.keys() - found_outputs.shortened
            if slot.name in entries and not is_copied:
                entries[slot.name].state("scratch", True, "the C overwrites it")
        for name, why in found_outputs.size_conflicts.items():
            # A loop's bound may be a bug, which `run` will show; a declared length is none.
            if any(s.name == name and None not in s.parameter.axes for s in self._signature.slots):
                comment = f"{why}. Are an input's axes the other way round?"
                entries[found_outputs.through[name]].state("shape", [MARK], comment)
            else:
                draft.notes.append(f"For {name}, {why}. Check the inputs' shapes and order.")
        if names := [*found.by_order, *found_outputs.by_order]:
            draft.notes.append(
                f"Only their order matches {words.listed(names)} to the reference's: check it."
            )

    def _finish_without_results(self, draft: Draft) -> None:
        fitting.give_tolerances(draft.outputs, rounds_floats=False)
        if not self._first_failure:
            draft.notes.append("The reference was not run, so check the outputs against it.")
            return
        draft.notes.append(f"There was no result to go by: {words.one_line(self._first_failure)}")
        draft.notes.append(
            "Check the inputs' shapes. If it takes no arrays, give `reference` an adapter."
            if self._has_loaded
            else "The config is a guess. Mend that, delete it and its scenes, and run init again."
        )
        for entry in (entry for entry in draft.inputs if entry.shape and "default" in entry.keys):
            entry.state("default", MARK, "its values as a list, or {file: ...}")


def _with_fixed_sizes(found: DraftInputs) -> DraftInputs:
    """Replace each free size with its length, in place, where no other length would work."""
    for entry in (entry for entry in found.entries if entry.shape):
        entry.keys["shape"] = [found.sizes.get(axis, axis) for axis in entry.shape]
    found.values |= {name: str(length) for name, length in found.sizes.items()}
    found.sizes = {}
    return found
