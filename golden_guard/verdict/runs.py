"""The verdict on one build, from all that it reported."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from golden_guard.config.c_side import CSide
from golden_guard.native.harness.protocol import SceneRecords, Transcript
from golden_guard.native.reading import SILENT
from golden_guard.results.result import Run, SceneOutcome
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict import (
    endings,
    extent,
    headroom,
    memory,
    mirrors,
    no_reference,
    parity,
    properties,
    soundness,
    state,
)
from golden_guard.verdict.parity import Verdict

_HASH = re.compile(r'"([0-9a-f]{12})"')  # any other CONTRACT_HASH is a macro of the user's own
_MID_SCENE = "in the middle of the scene"
_PASSES_ELSEWHERE = "Another run in this log passes the scene, but every run counts."


def judge(
    build: Run,
    runs: Sequence[Sequence[Transcript]],
    numbers: Sequence[int],
    vectors: Vectors,
    c: CSide,
) -> tuple[Run, list[Finding]]:
    """Judge a build, whose scenes must pass in every run. Raise FindingsError if one is void."""
    transcripts = [transcript for run in runs for transcript in run]
    findings: list[Finding] = []
    for transcript in transcripts:
        if void := soundness.self_check(transcript):
            raise FindingsError(void)
        findings += mirrors.judge(transcript, c.mirrors)
    findings += [f for t in transcripts for f in _of_program(t, vectors, c.spec.timeout)]
    by_run = [_by_scene(run) for run in runs]
    outcomes, missing, samples, masks = [], [], {}, []
    for number in numbers:
        scene = vectors.scenes[number]
        verdicts = [_of_scene(scene, r[number], vectors, c) for r in by_run if number in r]
        if not verdicts:
            missing.append(scene.name)
            continue
        verdict = next((v for v in verdicts if v.finding), verdicts[0])
        finding, samples[scene.name] = verdict.finding, verdict.samples
        masks.append(verdict.wrong)
        failures = max(verdict.failures, 1) if finding else verdict.failures
        known = scene.criteria.known_difference
        outcomes.append(SceneOutcome(scene.name, scene.catches, verdict.compared, failures, known))
        if finding:
            if not all(v.finding for v in verdicts):
                finding = replace(finding, hint=f"{finding.hint} {_PASSES_ELSEWHERE}".strip())
            findings.append(replace(finding, scene=scene.name))
    if missing:
        findings.append(soundness.no_result(missing))
    passed = (samples[outcome.name] for outcome in outcomes if not outcome.failures)
    if findings:  # A green run does not even import the theories.
        from golden_guard.verdict.diagnosis import theories

        findings = theories.explained(list(dict.fromkeys(findings)), samples, vectors)
    trials = [r for t in transcripts for r in t.scenes if r.property is not None]
    finished = {n for run in by_run for n in run if not run[n][0].cut_short}
    due = [n for n in numbers if n in finished and not vectors.scenes[n].refuses]
    judged = list(properties.judge(c, trials, due, vectors))
    scenes = (vectors.scenes[n] for n in numbers)
    hopeless = {scene.name: vectors.ill_conditioned_in(scene) for scene in scenes}
    build = replace(
        build,
        scenes=tuple(outcomes),
        headroom=headroom.of(passed, vectors.interface),
        properties=tuple(outcome for outcome, _ in judged),
        has_reference=vectors.interface.has_reference,
        extents=extent.of(masks, vectors.interface),
        skipped=c.skipped,
        unchecked=vectors.interface.unchecked,
        ill_conditioned=sum(hopeless.values()),
        ill_conditioned_scenes=tuple(name for name, count in hopeless.items() if count),
    )
    return build, [*findings, *(finding for _, found in judged for finding in found)]


def _by_scene(run: Sequence[Transcript]) -> dict[int, list[SceneRecords]]:
    by_scene: dict[int, list[SceneRecords]] = {}
    for transcript in run:
        for records in transcript.scenes:
            # A trial of the guard zones means nothing if the scene's first run was lost.
            if records.property is None and (not records.zones or records.scene in by_scene):
                by_scene.setdefault(records.scene, []).append(records)
    return by_scene


def _of_program(transcript: Transcript, vectors: Vectors, timeout: float) -> Iterator[Finding]:
    yield from soundness.gaps(transcript)
    ours, frozen = _HASH.fullmatch(transcript.text("contract")), vectors.contract_hash
    if vectors.constants and ours and ours[1] != frozen:
        fact = f"the C includes a header made from contract {ours[1]}; the vectors carry {frozen}."
        hint = "Look for an old copy of the contract's header."
        yield Finding(Kind.STALE, fact, hint, code="old-contract-included")
    if transcript.bad_exit:
        yield endings.judge(transcript.bad_exit, timeout, "outside any scene")


def _of_scene(
    scene: FrozenScene, records: Sequence[SceneRecords], vectors: Vectors, c: CSide
) -> Verdict:
    """The first reading is compared with Python's values, and the others with the first."""
    readings = [each.decoded(vectors.interface) for each in records if not each.zones]
    first, timeout = readings[0], c.spec.timeout
    if first.cut_short:
        return Verdict(0, 1, endings.judge(first.cut_short, timeout, _MID_SCENE))
    if vectors.interface.has_reference or scene.refuses or first.refused is not False:
        verdict = parity.judge(scene, first, vectors)
    else:
        scene = no_reference.as_reported(scene, first, vectors.interface)
        verdict = no_reference.judge(scene, first, vectors.interface)
    mismatch, failures = verdict.finding, verdict.failures
    strays = first.strays or memory.stray_reads(records[0], [r for r in records if r.zones])
    if stray := memory.judge(scene, replace(first, strays=strays), vectors.interface):
        values = mismatch.values if mismatch else ()
        stray = replace(stray, values=values, failed=failures if values else 0)
        return Verdict(verdict.compared, failures, stray, wrong=verdict.wrong)
    if first.failures != failures:
        raise FindingsError(soundness.disagreement(scene.name, first.failures, failures))
    if scene.criteria.known_difference:
        verdict = _expecting_a_difference(verdict)
        mismatch, failures = verdict.finding, verdict.failures
    last = readings[-1].cut_short
    if last and last.how == SILENT:
        return replace(verdict, finding=mismatch or endings.judge(last, timeout, _MID_SCENE))
    unsteady = state.judge(scene, readings, vectors.interface, c)
    if not unsteady:
        return verdict
    if mismatch and all(value.got is not None for value in mismatch.values):
        mismatch = replace(mismatch, hint=f"Results change from call to call. {unsteady.hint}")
    return Verdict(verdict.compared, failures, mismatch or unsteady, wrong=verdict.wrong)


def _expecting_a_difference(verdict: Verdict) -> Verdict:
    """Invert the verdict, and drop its values so that they mislead no other scene's diagnosis."""
    if verdict.finding is None:
        fact = "the two sides agree, though a difference is declared as known."
        hint = "Remove the scene's `known_difference` and run `update`, so that it guards the fix."
        finding = Finding(Kind.MISMATCH, fact, hint, code="known-difference-gone")
        return Verdict(verdict.compared, 1, finding)
    is_known = verdict.finding.kind in (Kind.MISMATCH, Kind.REFUSAL)
    return Verdict(verdict.compared, 0, None) if is_known else verdict
