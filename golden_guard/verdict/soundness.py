"""Whether a run can be believed at all, whatever it says of the scenes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from golden_guard.native.harness.protocol import Transcript
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind

_VOID_HINT = (
    "Look for a flag or a macro that changes arithmetic or the C library, or a stray write."
)

# As in c/gg_self_check.h: what each probe is, and whether it must be rejected.
_FLOAT = (("a right", False), ("a wrong", True), ("a NaN", True), ("an unwritten", True))
_NARROW = [
    *(("a right acceptance", False), ("a wrong refusal", True)),
    *(("a wrong acceptance", True), ("a right refusal", False)),
    *((f"{what} float", rejected) for what, rejected in _FLOAT),
    *((f"{what} integer", rejected) for what, rejected in _FLOAT if what != "a NaN"),
]
_PROBES = [*_NARROW, *((f"{what} double", rejected) for what, rejected in _FLOAT)]


def self_check(transcript: Transcript) -> Finding | None:
    flags = transcript.head.get("probes")
    if flags is None:
        return None  # the run is incomplete, which is said elsewhere
    faults = [
        f"{'accepts' if must_reject else 'rejects'} {what}"
        for (what, must_reject), rejected in zip(_PROBES, flags, strict=False)
        if bool(rejected) != must_reject
    ]
    if len(flags) not in (len(_NARROW), len(_PROBES)):  # some compilers have no 64-bit double
        faults = ["does not answer each probe"]
    if not faults:
        return None
    fact = f"the run is void: in its self-check, this build {words.listed(faults, most=3)}."
    return Finding(Kind.COULD_NOT_CHECK, fact, _VOID_HINT, code="self-check-failed")


def disagreement(scene: str, by_the_c: int, by_the_host: int) -> Finding:
    fact = (
        f"the run is void: in scene {scene} the harness counts {words.count(by_the_c, 'failure')},"
        f" and golden-guard {by_the_host:,} in the same bits."
    )
    return Finding(Kind.COULD_NOT_CHECK, fact, _VOID_HINT, code="verdicts-disagree")


def gaps(transcript: Transcript) -> Iterator[Finding]:
    stopped = transcript.bad_exit or any(scene.cut_short for scene in transcript.scenes)
    miscounted = transcript.announced not in (None, len(transcript.scenes))
    headless = transcript.scenes and not transcript.has_head
    if transcript.damaged or (not stopped and (miscounted or headless)):
        fact = "some of the harness's lines were lost or damaged on the way."
        hint = "Over a serial line, try a lower baud rate or flow control, and capture it again."
        yield Finding(Kind.COULD_NOT_CHECK, fact, hint, code="records-damaged")
    elif transcript.announced is None and not stopped:
        fact = "the harness's lines stop before the end of the run."
        hint = "Capture them up to the line that counts scenes."
        yield Finding(Kind.COULD_NOT_CHECK, fact, hint, code="records-incomplete")


def no_result(scenes: Sequence[str]) -> Finding:
    noun = "scenes" if len(scenes) > 1 else "scene"
    fact = f"there is no result for {noun} {words.listed(scenes, most=5)}."
    hint = "For the log of an export with `--scene`, name the same scenes here."
    return Finding(Kind.COULD_NOT_CHECK, fact, hint, code="no-result")
