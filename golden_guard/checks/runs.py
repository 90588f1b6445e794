"""The verdict on one build, from all that it reported."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from golden_guard.checks import endings, memory, parity, soundness, state
from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind
from golden_guard.native.protocol import Reading, Transcript
from golden_guard.result import SceneOutcome
from golden_guard.vectors.model import Golden, Vectors


def judge(
    transcripts: Sequence[Transcript], numbers: Sequence[int], vectors: Vectors, timeout: float
) -> tuple[list[SceneOutcome], list[Finding]]:
    """Stops where the run is void. A scene's first reading is the one compared with Python."""
    if void := next(filter(None, map(soundness.self_check, transcripts)), None):
        raise Stop(void)
    findings = [f for transcript in transcripts for f in _of_program(transcript, vectors, timeout)]
    readings: dict[int, list[Reading]] = {number: [] for number in numbers}
    for transcript in transcripts:
        for reading in transcript.readings:
            readings.get(reading.scene, []).append(reading)
    outcomes = []
    for number in filter(readings.get, numbers):
        scene = vectors.scenes[number]
        compared, failures, finding = _of_scene(scene, readings[number], vectors, timeout)
        failures = max(failures, int(finding is not None))
        outcomes.append(SceneOutcome(scene.name, scene.catches, compared, failures))
        findings += [replace(finding, scene=scene.name)] if finding else []
    if missing := [vectors.scenes[number].name for number in numbers if not readings[number]]:
        findings.append(soundness.unheard(missing))
    return outcomes, list(dict.fromkeys(findings))


def _of_program(transcript: Transcript, vectors: Vectors, timeout: float) -> Iterator[Finding]:
    yield from soundness.gaps(transcript)
    compiled, frozen = transcript.text("contract").strip('"'), vectors.contract_hash
    if vectors.constants and len(compiled) == len(frozen) and compiled != frozen:
        fact = f"the C includes a header made from contract {compiled}; the vectors carry {frozen}."
        yield Finding(Kind.STALE, fact, "Look for an old copy of the contract's header.")
    if transcript.bad_exit:
        yield endings.judge(transcript.bad_exit, timeout, "outside any scene")


def _of_scene(
    scene: Golden, readings: Sequence[Reading], vectors: Vectors, timeout: float
) -> tuple[int, int, Finding | None]:
    first = readings[0]
    if first.cut_short:
        return 0, 1, endings.judge(first.cut_short, timeout, "in the middle of the scene")
    compared, failures, mismatch = parity.judge(scene, first, vectors)
    if stray := memory.judge(scene, first, vectors.interface):
        values = mismatch.values if mismatch else ()
        return compared, failures, replace(stray, values=values, failed=failures if values else 0)
    if first.failures != failures:
        raise Stop(soundness.disagreement(scene.name, first.failures, failures))
    unsteady = state.judge(scene, readings, vectors.interface)
    if mismatch and unsteady:
        mismatch = replace(mismatch, hint=f"Results change from call to call. {state.HINT}")
    return compared, failures, mismatch or unsteady
