"""From two functions to a draft: the prototype gives the types, and the reference the shapes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_syntax import text_of
from golden_guard.init import inputs, outputs, tuning
from golden_guard.init.call import CallWriter
from golden_guard.init.draft import Draft, SceneSet
from golden_guard.init.inputs import DraftInputs
from golden_guard.init.outputs import DraftOutputs, Results
from golden_guard.init.prototypes import CFunction
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.roles import Role, Signature
from golden_guard.init.survey import Survey
from golden_guard.init.trial import DraftRunner
from golden_guard.reference.launch import Interpreter
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Exit, verdict

_SPECTRAL = re.compile(r"fft|mfcc|(\b|_|log)mel(\b|_)|spectr|cepstr|audio", re.IGNORECASE)

_Seen = list[tuple[Mapping[str, int], Results]]


class Drafter:
    def __init__(
        self,
        python: PythonFunction,
        c: CFunction,
        survey: Survey,
        config: Path,
        interpreter: Interpreter,
    ) -> None:
        self._python, self._config, self._interpreter = python, config, interpreter
        self._signature = Signature(c, python.arguments or (), survey)
        self._build = survey.build(self._signature.functions)
        sources = (survey.parsed(survey.folder / name) for name in self._build.sources)
        code = "\n".join(text_of(file.root) for file in dict.fromkeys([c.file, *sources]))
        self._c_text = re.sub(r"//.*|/\*[\s\S]*?\*/", "", code)
        self._trouble = ""

    def draft(self) -> Draft:
        """By the first reading of the prototype that the reference bears out."""
        attempts = []
        for found in inputs.candidates(self._signature, self._python.arguments):
            attempts.append(attempt := self._attempt(found))
            if attempt[2] and not attempt[1].misfits:
                return self._finished(*attempt)
        return self._finished(*next((a for a in attempts if a[2]), attempts[0]))

    def _attempt(self, found: DraftInputs) -> tuple[DraftInputs, DraftOutputs, DraftRunner | None]:
        trial, seen = self._observed(found)
        matcher = outputs.Matcher(self._signature, seen, found, self._python.parts)
        return found, matcher.outputs(), trial

    def _observed(self, found: DraftInputs) -> tuple[DraftRunner | None, _Seen]:
        if any(MARK in (entry.keys["dtype"], *entry.shape) for entry in found.entries):
            return None, []
        trial, seen = self._at(found, found.sizes)
        if not seen:
            return None, []
        for name, length in found.sizes.items():
            # Other lengths tell an axis that follows the size from one that only equals it.
            lengths = length + length // 4 + 1, 2 * length
            others = [one for n in lengths for one in self._at(found, {**found.sizes, name: n})[1]]
            if not others:
                return self._observed(_with_fixed_sizes(found))
            seen += others
        return trial, seen

    def _at(self, found: DraftInputs, sizes: Mapping[str, int]) -> tuple[DraftRunner | None, _Seen]:
        try:
            trial = DraftRunner(
                replace(self._bare(found), sizes=dict(sizes)), self._config, self._interpreter
            )
        except FindingsError as error:
            first = error.findings[0]
            if (
                verdict(error.findings) is Exit.USAGE
                and first.message.startswith("reference: ")
                and " has no " in first.message
            ):
                raise FindingsError(
                    replace(first, file=None, line=None, message=f"--{first.message}")
                ) from None
            self._trouble = self._trouble or f"{first.message} {first.hint}".strip()
            return None, []
        for wider in (None, "float64"):
            given = [trial.results(scene.inputs, wider) for scene in trial.scenes]
            self._trouble = self._trouble or next(
                (why for why in given if isinstance(why, str)), ""
            )
            results = [result for result in given if not isinstance(result, str)]
            if any(part.size for result in results for part in result.values()):
                return trial, [(dict(sizes), result) for result in results]
        return trial, []

    def _bare(self, found: DraftInputs) -> Draft:
        driven = found.signal
        is_audio = _SPECTRAL.search(f"{self._python.text} {self._signature.function.name}")
        names = ["audio" if is_audio else "edges", *["gaps"] * ("missing" in driven.keys)]
        sets = [SceneSet(name, driven.name) for name in names]
        return Draft(self._python.target, self._build, found.entries, sizes=found.sizes, sets=sets)

    def _finished(self, found: DraftInputs, ways: DraftOutputs, trial: DraftRunner | None) -> Draft:
        if ways.needs_fixed_sizes and found.sizes:
            found, ways, trial = self._attempt(_with_fixed_sizes(found))
        draft = replace(self._bare(found), outputs=ways.entries)
        draft.call = CallWriter(self._signature, found, ways).lines()
        if trial:
            tuning.Tuner(draft, ways, trial, self._c_text, self._python.text).tune()
        else:
            self._untried(draft)
        self._doubts(draft, found, ways)
        return draft

    def _doubts(self, draft: Draft, found: DraftInputs, ways: DraftOutputs) -> None:
        entries = {entry.name: entry for entry in (*draft.inputs, *draft.outputs)}
        for slot in self._signature.having(Role.IN_PLACE):
            if slot.name in entries and slot.name not in ways.through:
                entries[slot.name].state("scratch", True, "the C overwrites it")
        for name, why in ways.misfits.items():
            # A loop's bound may be a bug, which `run` will show; a declared length is none.
            if any(s.name == name and None not in s.parameter.axes for s in self._signature.slots):
                entries[ways.through[name]].state(
                    "shape", [MARK], f"{why}. Are an input's axes the other way round?"
                )
            else:
                draft.notes.append(f"For {name}, {why}. Check the inputs' shapes and order.")
        if names := [*found.by_order, *ways.by_order]:
            draft.notes.append(
                f"Only their order matches {words.listed(names)} to the reference's: check it."
            )

    def _untried(self, draft: Draft) -> None:
        for entry in draft.outputs:
            tuning.default_tolerance(entry)
        if not self._trouble:
            draft.notes.append("The reference was not run, so check the outputs against it.")
            return
        draft.notes.append(f"There was no result to go by: {words.one_line(self._trouble)}")
        draft.notes.append(
            "Check the inputs' shapes. If it takes no arrays, give `reference` an adapter."
        )
        for entry in (entry for entry in draft.inputs if entry.shape and "default" in entry.keys):
            entry.state("default", MARK, "its values as a list, or {file: ...}")


def _with_fixed_sizes(found: DraftInputs) -> DraftInputs:
    """In place: the reference takes no other length, or its result's length is no size's."""
    for entry in (entry for entry in found.entries if entry.shape):
        entry.keys["shape"] = [found.sizes.get(axis, axis) for axis in entry.shape]
    found.values |= {name: str(length) for name, length in found.sizes.items()}
    found.sizes = {}
    return found
