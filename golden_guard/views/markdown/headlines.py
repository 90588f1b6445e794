"""The first lines: which scene failed, on which builds, and what the mistake probably is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from golden_guard.results.result import Result, Run, labels
from golden_guard.support import words
from golden_guard.support.findings import Exit, Finding, Kind
from golden_guard.views import changes, grouping
from golden_guard.views.grouping import Failure
from golden_guard.views.markdown import analyses
from golden_guard.views.markdown.escaping import code, prose, prose_with_code

_MOST_CAUSES = 3
_LINKERS = re.compile(r"(undefined reference|multiple definition).*")
_COMPILERS = re.compile(r"(fatal )?\berror:.*")
_TITLES = {
    Kind.CONFIG: "the config has errors",
    Kind.MOVED: "what is frozen has moved",
    Kind.STALE: "the vectors are stale",
}


def headline(result: Result) -> str:
    mark = {Exit.OK: "✅", Exit.UNCHECKED: "⚠️"}.get(result.exit, "❌")
    return f"### {mark} golden-guard: {_passed(result) if mark == '✅' else _failed(result)}"


def _passed(result: Result) -> str:
    """A pass that was had by moving the target must not look like any other."""
    deeds = {
        "matches the Python" if run.has_reference else "keeps its properties" for run in result.runs
    }
    matches = f"the C {' and '.join(sorted(deeds, reverse=True))} on {builds(result.runs)}"
    if exempt := grouping.exemptions(result.runs):
        matches += f" apart from {words.listed(exempt)}"
    other = analyses.verdict(result) if result.has_measures else "the vectors are fresh"
    verdict = matches if result.runs else other
    moves = changes.to_review(result.diffs)
    return f"{verdict}, but ⚠️ this change {moves}" if moves else verdict


def _failed(result: Result) -> str:
    clauses = list(_failed_scenes(result))
    kinds = {f.kind for f in result.findings if f.kind is not Kind.CONFIG or f.file or f.twin}
    titles = _TITLES | {Kind.MOVED: _what_moved(result.findings)}
    clauses += [title for kind, title in titles.items() if kind in kinds][:1]
    if any(f.input and f.kind is not Kind.MISSED_MUTANT for f in result.findings):
        clauses.append("an input was found on which the two sides disagree")
    clauses += filter(None, [analyses.clause(result)])
    if not clauses and result.exit is not Exit.UNCHECKED:
        clauses.append("bad usage" if result.exit is Exit.USAGE else "the check failed")
    lost = set(result.missing)
    if broken := [
        f for f in result.findings if f.kind.exit is Exit.UNCHECKED and f.leg not in lost
    ]:
        clauses.append(f"could not check{_where(broken, result)}")
    if lost:
        clauses.append(f"no result from {words.listed(map(prose, result.missing), most=4)}")
    return "; ".join(clauses)


def _what_moved(findings: Sequence[Finding]) -> str:
    moved = [f for f in findings if f.kind is Kind.MOVED and f.code != "check-weakened"]
    if any(finding.values or finding.file for finding in moved):
        return "the Python no longer gives the frozen vectors"
    return _TITLES[Kind.MOVED] if moved else "a check was weakened with no reason"


def _where(findings: Sequence[Finding], result: Result) -> str:
    known = {run.build: run.label for run in result.runs}
    twins = {code(f.twin): None for f in findings if f.twin and _is_worth_naming(f.twin, result)}
    on = {prose(known.get(f.build, f.toolchain)): None for f in findings if f.toolchain}
    which = f" {words.listed(twins, most=2)}" if twins else ""
    return f"{which} on {words.listed(on, most=4)}" if on else which


def _is_worth_naming(twin: str, result: Result) -> bool:
    """One in a folder may have siblings that another step tests."""
    return "/" in twin or grouping.has_several_twins(result)


def _failed_scenes(result: Result) -> Iterator[str]:
    """A scene is only ever named beside builds on which it fails."""
    where: dict[tuple[str, str], list[Run]] = {}
    for run in result.runs:
        wrong = (f.scene for f in result.findings_of(run) if f.kind.exit is Exit.WRONG)
        for scene in dict.fromkeys(filter(None, wrong)):
            where.setdefault((run.twin, scene), []).append(run)
    groups: dict[tuple[str, str], list[str]] = {}
    for (twin, scene), runs in where.items():
        groups.setdefault((twin, builds(runs)), []).append(code(scene))
    for (twin, on), scenes in list(groups.items())[:2]:
        noun = "" if any("`property/" in scene for scene in scenes) else " scenes"
        named = [scenes[0], f"{len(scenes) - 1:,} more{noun}"] if len(scenes) > 2 else scenes
        of = f" of {code(twin)}" * _is_worth_naming(twin, result)
        yield f"{words.listed(named)}{of} fail{'s' * (len(scenes) == 1)} on {on}"
    if rest := sum(map(len, list(groups.values())[2:])):
        yield f"and {words.count(rest, 'more scene')}"


def builds(runs: Iterable[Run]) -> str:
    return words.listed(map(prose, labels(runs)), most=4)


def causes(failures: Sequence[Failure]) -> str:
    """Where they differ, each says which twin or builds it is about."""
    by_line: dict[str, list[Failure]] = {}
    for failure in failures:
        if not _is_unexplained(failure.finding):
            by_line.setdefault(cause(failure.finding), []).append(failure)
    if not by_line:
        return _aims(failures)
    twins, all_builds = _twins(failures), _builds_of(failures)
    lines = []
    for line, these in list(by_line.items())[:_MOST_CAUSES]:
        scope = f" in {_twins(these)}" * (_twins(these) != twins)
        scope += f" on {_builds_of(these)}" * (_builds_of(these) != all_builds)
        lines.append(line.replace(":**", f"**{scope}:", 1) if scope else line)
    return lines[0] if len(lines) == 1 else "\n".join(f"- {line}" for line in lines)


def cause(finding: Finding) -> str:
    if finding.diagnosis:
        return f"**Probable cause:** {prose_with_code(finding.cause)}"
    printed = finding.detail[:6000]
    error = _LINKERS.search(printed) or _COMPILERS.search(printed)
    place = (
        f"{finding.file}:{finding.line}: "
        if error and error.re is _COMPILERS and finding.line
        else ""
    )
    after = code(place + error[0]) if error else prose_with_code(finding.hint)
    return f"**What happened:** {prose(words.sentence(finding.message))} {after}".rstrip()


def _is_unexplained(finding: Finding) -> bool:
    is_written = bool(finding.values) and all(value.got is not None for value in finding.values)
    return finding.kind is Kind.MISMATCH and is_written and not finding.diagnosis


def _aims(failures: Sequence[Failure]) -> str:
    """Without a diagnosis, the best guess is what the failed scenes were written to catch."""
    aims: dict[str, str] = {}
    for failure in failures[:_MOST_CAUSES]:
        aims.setdefault(failure.catches, failure.finding.scene or "")
    listed = "; ".join(f"{prose(aim)} ({code(scene)})" for aim, scene in aims.items())
    return listed and f"**No known pattern fits.** What failed was written to catch: {listed}."


def _twins(failures: Sequence[Failure]) -> str:
    return words.listed(sorted({code(failure.runs[0].twin) for failure in failures}), most=3)


def _builds_of(failures: Sequence[Failure]) -> str:
    return builds(sorted((run for f in failures for run in f.runs), key=lambda run: run.label))
