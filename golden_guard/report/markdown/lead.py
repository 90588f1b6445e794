"""The first lines: which scene failed, on which builds, and what the mistake probably is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from golden_guard import words
from golden_guard.findings import Exit, Kind
from golden_guard.report.grouping import Failure
from golden_guard.report.markdown.escaping import code, prose, prose_with_code
from golden_guard.result import Result, Run

_MOST_CAUSES = 3
_TITLES = {
    Kind.CONFIG: "the config has errors",
    Kind.MOVED: "the Python no longer gives the frozen vectors",
    Kind.STALE: "the vectors are stale",
}


def headline(result: Result) -> str:
    mark = {Exit.OK: "✅", Exit.UNCHECKED: "⚠️"}.get(result.exit, "❌")
    return f"### {mark} golden-guard: {_verdict(result)}"


def _verdict(result: Result) -> str:
    if result.exit is Exit.OK:
        matches = f"the C matches the Python on {builds(result.runs)}"
        return matches if result.runs else "the vectors are fresh"
    found = [(run, finding) for run in result.runs for finding in result.findings_of(run)]
    failed = [(run, f) for run, f in found if f.scene and f.kind.exit is Exit.WRONG]
    if scenes := [code(str(s)) for _, s in dict.fromkeys((r.twin, f.scene) for r, f in failed)]:
        if len(scenes) > 2:
            scenes[1:] = [f"{len(scenes) - 1:,} more scenes"]
        verb = "fails" if len(scenes) == 1 else "fail"
        return f"{words.listed(scenes)} {verb} on {builds(run for run, _ in failed)}"
    if result.missing and result.exit is Exit.UNCHECKED:
        return f"no result from {words.listed(map(code, result.missing), most=4)}"
    if result.exit is Exit.UNCHECKED:
        return "could not check" + (f" on {builds(run for run, _ in found)}" if found else "")
    kinds = {finding.kind for finding in result.findings}
    return next((title for kind, title in _TITLES.items() if kind in kinds), "the check failed")


def builds(runs: Iterable[Run]) -> str:
    return words.listed(map(prose, dict.fromkeys(run.label for run in runs)), most=4)


def cause(failures: Sequence[Failure]) -> str:
    """Without a diagnosis, the best guess is what the failed scenes were written to catch."""
    if not failures:
        return ""
    by_text = {part.text: None for same in failures for part in same.finding.diagnosis}
    if by_text:
        return "**Probable cause:** " + " ".join(map(prose_with_code, list(by_text)[:_MOST_CAUSES]))
    finding = failures[0].finding
    if finding.kind is not Kind.MISMATCH or any(value.got is None for value in finding.values):
        said = prose(words.sentence(finding.message)), prose_with_code(finding.hint)
        return f"**What happened:** {' '.join(said)}".rstrip()
    aims = {same.catches: same.finding.scene or "" for same in reversed(failures[:_MOST_CAUSES])}
    listed = "; ".join(f"{prose(aim)} ({code(scene)})" for aim, scene in reversed(aims.items()))
    return f"**No known pattern fits.** What failed was written to catch: {listed}."
