"""Takes a closer look at a few windows that the C fails, for findings, plots and new scenes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from golden_guard.analysis.impact.lanes import deciding_output
from golden_guard.analysis.impact.running import Run
from golden_guard.analysis.impact.sides import CompiledSide, Fault
from golden_guard.analysis.impact.tally import Kept
from golden_guard.analysis.search.aims import NewScene
from golden_guard.analysis.search.candidates import Candidate, flow, literal
from golden_guard.config.layout import Layout
from golden_guard.model.interface import Interface
from golden_guard.native.reading import Ending, Reading
from golden_guard.results.exhibits import Exhibit
from golden_guard.results.impacts import FAILURE
from golden_guard.scenes.recordings import recording
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.vectors import bounds
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict import endings, exhibits, memory, parity, state
from golden_guard.verdict.diagnosis import theories

MOST_SCENES = 5
_LOOKED_AT = 6  # windows, besides one of each fault

_UNSTEADY = "the C gives another result after other windows than in a new process."
_UNSET = "the C's result changes with what an output or a variable held before the call."
_SAVE = "To keep some of them as scenes, add `--save FILE`."
_NO_MODEL = (
    "Only the class differs, and rounding does not account for that. If the features' own"
    " differences may, declare `model.predict`."
)
_OTHER_MODEL = (
    "The features agree, and Python's model does not give the C's class for them. Is the C's model"
    " an older export?"
)


@frozen
class _Failure:
    kept: Kept
    case: FrozenScene  # with its own measured bounds
    reading: Reading
    verdict: parity.Verdict
    is_steady: bool  # it goes the same way in a process of its own


@dataclass(frozen=True, eq=False)
class _Recorded(Candidate):
    text: str = ""

    @property
    def body(self) -> str:
        return self.text


class Failures:
    def __init__(self, run: Run, c: CompiledSide, vectors: Vectors) -> None:
        self._run, self._c, self._vectors = run, c, vectors
        varied = run.tally.varied()
        faults = {kept.fault: kept for kept in reversed(varied) if kept.fault}
        values = [kept for kept in varied if not kept.fault][:_LOOKED_AT]
        self._failures = list(map(self._looked_at, [*faults.values(), *values]))

    def findings(self) -> Iterator[Finding]:
        for failure in self._failures:
            if failure.kept.fault and failure.is_steady and (finding := failure.verdict.finding):
                others = self._run.tally.failing[failure.kept.fault] - 1
                more = f" It is the same in {words.count(others, 'more window')}." if others else ""
                yield _placed(replace(finding, message=finding.message + more), failure.kept)
        if unsteady := next((each for each in self._failures if not each.is_steady), None):
            finding = Finding(Kind.STATE, _UNSTEADY, state.HINT, code="state-leaks")
            yield _placed(finding, unsteady.kept)
        if self._run.tally.failing:
            yield self._of_all()

    def exhibits(self, twin: str, toolchain: str) -> tuple[Exhibit, ...]:
        shown = [each for each in self._failures if each.verdict.finding][: exhibits.MOST_SCENES]
        return tuple(
            exhibits.of_one(twin, toolchain, f.case, f.reading, self._vectors) for f in shown
        )

    def scenes(self, layout: Layout) -> list[NewScene]:
        """Return windows that can be frozen, and that `test` will then fail."""
        interface, found = self._vectors.interface, []
        finite = [output.name for output in interface.outputs if not output.allow_nonfinite]
        for failure in self._failures:
            kept, finding = failure.kept, failure.verdict.finding
            if finding and all(np.isfinite(kept.case.expected[name]).all() for name in finite):
                candidate = _candidate(kept, interface, layout)
                stem = "".join(
                    c if c.isascii() and c.isalnum() else "_" for c in kept.file.path.stem
                )
                name = f"window_{stem[:40]}_{kept.window.row}"
                found.append(NewScene(candidate, _catches(kept, finding), name))
        return found[:MOST_SCENES]

    def _looked_at(self, kept: Kept) -> _Failure:
        case, vectors, c = kept.case, self._vectors, self._c
        if not kept.fault and (lacking := bounds.lacking(case, vectors.interface)):
            measured = self._run.lane.meter.measure(case.inputs, case.lengths).bounds
            case = replace(case, bounds={output.name: measured[output.name] for output in lacking})
        reading = Reading(cut_short=Ending(None)) if kept.fault is Fault.HANG else c.alone(case)
        if reading.cut_short:
            ending = endings.judge(reading.cut_short, c.builder.c.spec.timeout, "on this window")
            verdict = parity.Verdict(0, 1, ending)
        elif stray := memory.judge(case, reading, vectors.interface):
            verdict = parity.Verdict(0, 1, stray)
        elif kept.fault in (Fault.UNSTEADY, Fault.LATER_HANG):
            unset = Finding(Kind.STATE, _UNSET, state.HINT, code="state-leaks")
            verdict = parity.Verdict(0, 1, unset)
        else:
            verdict = parity.judge(case, reading, vectors)
        alone = {name: values.tobytes() for name, values in reading.outputs.items()}
        is_same = alone == {name: values.tobytes() for name, values in kept.got.items()}
        return _Failure(
            kept, case, reading, verdict, bool(verdict.finding) if kept.fault else is_same
        )

    def _of_all(self) -> Finding:
        """Return the finding on all the windows, with the values and the cause of the worst."""
        tally = self._run.tally
        count = tally.failing.total()
        fact = f"{count:,} of {words.count(tally.windows, 'window')}"
        fact += f" {'is' if count == 1 else 'are'} outside the tolerance."
        wrong = [each for each in self._failures if not each.kept.fault and each.verdict.finding]
        if not wrong:
            return Finding(Kind.MISMATCH, fact, code=FAILURE)
        window, (worst, *_) = wrong[0].kept.window, _diagnosed(wrong, self._vectors)
        hint = self._on_the_class(worst) or worst.cause
        return replace(
            worst,
            kind=Kind.MISMATCH,
            message=f"{fact} One is at row {window.row}.",
            hint=f"{hint} {_SAVE}".strip(),
            scene=None,
            file=window.file,
            line=window.line,
            code=FAILURE,
        )

    def _on_the_class(self, finding: Finding) -> str:
        output = deciding_output(self._vectors.interface)
        if output and output.is_class and {v.output for v in finding.values} == {output.name}:
            return _OTHER_MODEL if self._run.lane.predictor else _NO_MODEL
        return ""


def _diagnosed(failures: Sequence[_Failure], vectors: Vectors) -> list[Finding]:
    findings = [
        replace(f.verdict.finding, scene=f.case.name) for f in failures if f.verdict.finding
    ]
    samples = {each.case.name: each.verdict.samples for each in failures}
    cases = replace(vectors, scenes=tuple(each.case for each in failures))
    return [
        replace(f, diagnosis=tuple(replace(d, text=_of_windows(d.text)) for d in f.diagnosis))
        for f in theories.explained(findings, samples, cases)
    ]


def _of_windows(text: str) -> str:
    return re.sub(r"(?<=\d) scene(?=s?\b)", " sampled window", text)


def _placed(finding: Finding, kept: Kept) -> Finding:
    window = kept.window
    fact = f"at row {window.row}, {finding.message}"
    return replace(finding, message=fact, file=window.file, line=window.line)


def _candidate(kept: Kept, interface: Interface, layout: Layout) -> Candidate:
    """Point at the recording, or spell the values out if a clone or a scene could not read it."""
    file, inputs = kept.file, kept.case.inputs
    sizes = {name: kept.case.lengths[name] for name in interface.typical}
    is_committed = file.path.is_relative_to(layout.root) and not layout.ignored_among([file.path])
    if is_committed and file.size <= recording.MAX_BYTES:
        text = _as_yaml(file.scene_body(kept.window.row, layout.folder))
        return _Recorded(interface.inputs, sizes, {}, inputs, text)
    return Candidate(interface.inputs, sizes, {n: literal(v) for n, v in inputs.items()}, inputs)


def _catches(kept: Kept, finding: Finding) -> str:
    window, names = kept.window, dict.fromkeys(value.name for value in finding.values)
    what = f"a wrong {words.listed(names, most=3)}" if names else finding.message.rstrip(".")
    if window.expected_class != window.got_class and not kept.fault:
        what = f"{window.got_class} instead of {window.expected_class}"
    return f"a difference that was found in a recording: {what}"


def _as_yaml(body: dict[str, dict[str, object]]) -> str:
    """Return a line for each size and each input, whose value is in YAML's flow style."""
    lines = []
    for key, entries in body.items():
        lines += [f"{key}:", *(f"  {flow(name)}: {flow(value)}" for name, value in entries.items())]
    return "\n".join(lines)
