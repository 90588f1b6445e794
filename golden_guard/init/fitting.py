"""Fits a draft to how its reference answers: dtypes, ranges, tolerances and built-in scenes.

The C has no part in this. A tolerance that was fitted to it would pass its bugs.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search import literals
from golden_guard.init import ranges, widening
from golden_guard.init.draft import Draft, Entry, SceneSet
from golden_guard.init.draft_runner import DraftRunner
from golden_guard.init.trial import Bench, Trial, is_finite
from golden_guard.model.dtypes import DTYPES
from golden_guard.model.scene import InputArrays
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding
from golden_guard.vectors.model import FrozenScene

_AUTO = "a bound for each value, measured on the reference"
_UNSTEADY = "rounding alone changes how many values the reference gives"


def widen(draft: Draft, runner: DraftRunner) -> None:
    wider, why = widening.wider_dtype(draft, runner) or (None, "")
    for entry in (entry for entry in draft.inputs if entry.shape):
        if wider not in (None, entry.keys["dtype"]) and entry.keys["dtype"] in DTYPES:
            entry.state("as", wider, why)
        if runner.changes_its_input:
            entry.state("scratch", True, "the reference overwrites it")


def fit(draft: Draft, runner: DraftRunner, bench: Bench) -> None:
    widen(draft, runner)
    give_tolerances(draft.outputs, rounds_floats=False)
    with suppress(FindingsError):  # What is still marked as open may keep the draft from loading.
        _narrow_to_what_fits(draft, Trial(draft, bench))
        trial = Trial(draft, bench)
        if trial.cases:
            rounding = trial.meter.measure(trial.cases[0].inputs, trial.cases[0].lengths)
            give_tolerances(draft.outputs, rounding.computes_floats)
            if rounding.takes_a_spectrum:
                draft.sets.append(SceneSet("audio", draft.sets[0].input))
                trial = Trial(draft, bench)
        _skip_what_cannot_be_frozen(draft, trial)
        allow_what_is_not_finite(draft, trial.cases)


def give_tolerances(outputs: Iterable[Entry], rounds_floats: bool) -> None:
    """Integers must be exact, unless they are rounded from floats."""
    for entry in outputs:
        if rounds_floats or not re.search("int|bool", entry.keys["dtype"]):
            entry.state("tolerance", "auto", _AUTO)


def allow_what_is_not_finite(draft: Draft, cases: Iterable[FrozenScene]) -> None:
    """Freeze a NaN like any other value, so that a C which gives a number there is seen to."""
    for case in cases:
        for entry in (entry for entry in draft.outputs if "allow_nonfinite" not in entry.keys):
            if not np.isfinite(case.expected[entry.name]).all():
                where = f" in {case.name}" if case.name else ""
                comment = f"the reference gives NaN or infinity{where}, and so must the C"
                entry.state("allow_nonfinite", True, comment)


def _narrow_to_what_fits(draft: Draft, trial: Trial) -> None:
    """Narrow the signal's range to where the results fit their dtypes."""
    scene, signal = trial.twin.scenes[0], draft.sets[0].input
    codes = [each.code for each in trial.outcomes.values() if isinstance(each, Finding)]
    if "result-outside-dtype" not in codes or draft.sets[0].name == "times":
        return

    def accepts(inputs: InputArrays) -> bool:
        outcome = trial.outcome(replace(scene, inputs=inputs))
        return isinstance(outcome, FrozenScene) and is_finite(outcome)

    ports = [port for port in trial.twin.interface.inputs if port.name == signal]
    numbers = literals.in_python(trial.twin.session.imported().values())
    if ends := ranges.accepted(ports, scene.inputs, accepts, numbers).get(signal):
        entry = next(entry for entry in draft.inputs if entry.name == signal)
        ranges.state(entry, ends)
        entry.comments["range"] = "beyond it, the reference's result does not fit its dtype"


def _skip_what_cannot_be_frozen(draft: Draft, trial: Trial) -> None:
    sets = {each.name: each for each in draft.sets}
    for name, outcome in trial.outcomes.items():
        if isinstance(outcome, Finding):
            why = re.sub(r"^\S+?( |'s )", r"the reference\1", words.one_line(outcome.message))
        elif trial.twin.interface.counts and not _is_steady(outcome, trial):
            why = _UNSTEADY
        else:
            continue
        prefix, _, short_name = name.partition("/")
        sets[prefix].skip[short_name] = words.shortened(why, 90)


def _is_steady(case: FrozenScene, trial: Trial) -> bool:
    return trial.meter.measure(case.inputs, case.lengths).is_steady
