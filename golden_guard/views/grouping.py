"""Findings that say the same thing, brought together so that a view can say it once."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from golden_guard.results.measures import Explanation
from golden_guard.results.result import Exemption, Fresh, Headroom, PropertyOutcome, Result, Run
from golden_guard.support import words
from golden_guard.support.findings import Difference, Exit, Finding, JsonNumber, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.groups import grouped

_MOST_NAMED = 6  # features in a sentence


@frozen
class Failure:
    """A finding, and all the builds that have it."""

    finding: Finding
    catches: str
    runs: list[Run]


def content(finding: Finding) -> Finding:
    """Return the finding without the build in which it was found."""
    return replace(finding, leg=None, toolchain=None, reproduce="")


def across_builds(result: Result) -> list[Failure]:
    """Group the builds' findings. What is wrong comes first, and then what explains the most."""
    failures: dict[Finding, list[Failure]] = {}
    for run in result.runs:
        catches = {scene.name: scene.catches for scene in run.outcomes}
        for finding in result.findings_of(run):
            known = failures.setdefault(replace(content(finding), values=(), plots=()), [])
            if same := next((f for f in known if _agree(f.finding, finding)), None):
                same.runs.append(run)
            else:
                known.append(Failure(finding, catches.get(finding.scene or "", ""), [run]))
    found = (failure for known in failures.values() for failure in known)
    return sorted(found, key=lambda failure: _rank(failure.finding))


def _rank(finding: Finding) -> tuple[Exit, bool, bool]:
    return finding.kind.exit, not finding.diagnosis, not finding.detail


def _agree(a: Finding, b: Finding) -> bool:
    """Return whether two builds show one mistake, though rounding may change their worst values."""
    theirs = {(value.output, value.index): value.got for value in b.values}
    pairs = [(v, theirs[v.output, v.index]) for v in a.values if (v.output, v.index) in theirs]
    if len(pairs) < len(a.values) and (len(a.values) == a.failed or not pairs):
        return False
    return all(value.got == got or _is_near(value, got) for value, got in pairs)


def _is_near(value: Difference, got: JsonNumber | None) -> bool:
    if not (isinstance(value.got, float) and isinstance(got, float)):
        return False
    # Values that agree to a tenth of the tolerance differ only by rounding.
    allowed = value.tolerance if isinstance(value.tolerance, float) else 0
    return math.isclose(value.got, got, rel_tol=1e-6, abs_tol=max(allowed / 10, 0))


def across_scenes(findings: Iterable[Finding], result: Result) -> list[Finding]:
    """Return one finding for each fault, which names its scenes, and its legs unless it is all."""
    alike = grouped(findings, lambda finding: replace(content(finding), scene=None))
    parts: list[Finding | Run] = [*result.findings, *result.runs]
    legs = {part.leg for part in parts} - {None, *result.missing}
    return _hinted_once([_with_where(finding, same, legs) for finding, same in alike.items()])


def outside_in_brief(result: Result) -> list[Finding]:
    """Return the findings outside any build, with a twin's first moved scene standing for all."""

    def key(finding: Finding) -> object:
        is_move = finding.kind is Kind.MOVED and finding.values
        return (finding.twin, finding.leg) if is_move else finding

    findings = []
    for first, *others in grouped(outside_runs(result), key).values():
        if others:
            where = words.in_scenes([str(other.scene) for other in others])
            first = replace(first, message=f"{first.message} Values moved {where} too.")
        findings.append(first)
    return across_scenes(findings, result)


def _hinted_once(findings: list[Finding]) -> list[Finding]:
    """Leave a hint that neighbouring findings share on the last of them only."""
    return [
        replace(finding, hint="") if following and following.hint == finding.hint else finding
        for finding, following in zip_longest(findings, findings[1:])
    ]


def _with_where(finding: Finding, same: Sequence[Finding], legs: set[str | None]) -> Finding:
    # A move names its own scene.
    scenes = list(dict.fromkeys(f.scene for f in same if f.scene and f.kind is not Kind.MOVED))
    own = list(dict.fromkeys(f.leg for f in same if f.leg and f.leg in legs))
    where = [words.in_scenes(scenes)] if scenes else []
    if 0 < len(own) < len(legs):
        where.append(f"in the leg {words.listed(own, most=3)}")
    message = f"{finding.message.removesuffix('.')} ({', '.join(where)})."
    return replace(finding, message=message) if where else finding


def best_explanations(result: Result) -> list[Explanation]:
    """Return one explanation for each twin that fails. Legs that ran out of time found less."""

    def worth(found: Explanation) -> tuple[bool, ...]:
        return tuple(map(bool, (found.c_fix, found.python_like, found.stages, found.c_suspects)))

    failed = {finding.twin for finding in result.findings}
    by_twin = grouped(result.explanations, lambda found: found.twin)
    return [max(found, key=worth) for twin, found in by_twin.items() if twin in failed]


def outside_runs(result: Result) -> list[Finding]:
    builds = {run.build for run in result.runs}
    return [f for f in result.findings if f.build not in builds]


def place(finding: Finding, result: Result) -> str:
    """Return the finding's file and line; else its twin, where there is more than one."""
    if finding.file:
        is_named = finding.kind is Kind.MOVED and finding.message.startswith(f"{finding.file} ")
        return "" if is_named else file_and_line(finding)
    return (finding.twin or "") if has_several_twins(result) else ""


def file_and_line(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}" if finding.line else finding.file or ""


def has_several_twins(result: Result) -> bool:
    parts: list[Finding | Fresh | Run] = [*result.findings, *result.fresh, *result.runs]
    return len({part.twin for part in parts} - {None}) > 1


def counts(run: Run, outside_scenes: int = 0) -> str:
    """Return the verdict line, which also counts all that the config lets pass untested."""
    parts = [words.count(len(run.scenes), "scene")]
    if run.properties:
        parts.append(words.count(len(run.properties), "property"))
    parts.append(words.count(run.compared, "comparison"))
    parts.append(words.count(run.failures + outside_scenes, "failure"))
    if run.known_differences:
        parts.append(words.count(len(run.known_differences), "known difference"))
    if run.skipped:
        parts.append(f"{len(run.skipped)} skipped")
    if run.unchecked:
        parts.append(f"{len(run.unchecked)} unchecked")
    if run.ill_conditioned:
        parts.append(f"{run.ill_conditioned} ill-conditioned")
    return ", ".join(part.replace(",", "") for part in parts)


def exemptions(runs: Sequence[Run]) -> list[str]:
    """Count in words what these runs let pass untested, once for each twin."""
    by_noun = {
        "known difference": {(run.twin, s.name) for run in runs for s in run.known_differences},
        "skipped scene": {(run.twin, s.name) for run in runs for s in run.skipped},
        "unchecked value": {(run.twin, s.name) for run in runs for s in run.unchecked},
    }
    counted = {noun: len(names) for noun, names in by_noun.items()}
    counted["ill-conditioned value"] = sum({r.twin: r.ill_conditioned for r in runs}.values())
    return [words.count(count, noun) for noun, count in counted.items() if count]


def extent(run: Run) -> str:
    """Say what is ever wrong and what never is, or nothing if there is only one thing."""
    features = Counter(name for each in run.extents for name in (*each.wrong, *each.right))

    def parts(output: str, these: Sequence[str], others: Sequence[str]) -> list[str]:
        unique = [name if features[name] == 1 else f"{output}.{name}" for name in these]
        return unique if others else [output]

    wrong = [name for each in run.extents for name in parts(each.output, each.wrong, each.right)]
    right = [name for each in run.extents for name in parts(each.output, each.right, each.wrong)]
    if not right:
        is_several = sum(len(each.wrong) for each in run.extents) > 1
        return (
            f"Every part of {words.listed(wrong, most=_MOST_NAMED)} is wrong in some scene."
            if is_several
            else ""
        )
    verb = "is" if len(wrong) == 1 else "are"
    named = (words.listed(names, most=_MOST_NAMED) for names in (wrong, right))
    return "Only {} {verb} ever wrong, and never {}.".format(*named, verb=verb)


def ill_conditioned(run: Run) -> str:
    where = words.in_scenes(list(run.ill_conditioned_scenes))
    return f"{words.count(run.ill_conditioned, 'value')} that rounding alone decides, {where}"


def by_reason(exempt: Iterable[Exemption]) -> dict[str, list[str]]:
    groups = grouped(dict.fromkeys(exempt), lambda exemption: exemption.because)
    return {because: [each.name for each in group] for because, group in groups.items()}


def held(one: PropertyOutcome) -> str:
    where = words.count(one.scenes, "scene")
    blind = f" (not in {words.listed(one.blind, most=4)})" if one.blind else ""
    noticed = f"noticed a result that was wrong on purpose in {one.noticed:,}"
    return f"holds in {where}, and {noticed}{blind}"


def headroom(room: Headroom) -> str:
    if not room.used:
        return f"{room.output} matches exactly"
    times = 1 / room.used
    factor = f"{times:.2g}" if times < 10 else f"{times:,.0f}" if times < 1e6 else "over 1,000,000"
    return (
        f"{room.output} has {factor}x headroom (least at {room.name or 'the SNR'} in {room.scene})"
    )
