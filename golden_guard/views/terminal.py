"""Results as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from golden_guard.results.measures import Explanation
from golden_guard.results.result import UNSIGNED_CHAR, Fresh, PropertyOutcome, Result, Run
from golden_guard.support import words
from golden_guard.support.findings import Exit, Finding, Kind
from golden_guard.support.words import printable
from golden_guard.views import (
    changes,
    explanation,
    grouping,
    impact_text,
    table,
    terminal_analysis,
    terminal_impact,
)
from golden_guard.views.lines import FAIL, bold, contract, indented

_OK = click.style("ok   ", "green")
_KNOWN = click.style("known", "yellow")
_SKIP = click.style("skip ", "yellow")


def render(result: Result) -> str:
    seen: dict[Finding, str] = {}
    # A finding with an input is printed with the proof or the hunt of its twin.
    searched = {proof.twin for proof in result.proofs} | {hunt.twin for hunt in result.hunts}
    outside = grouping.outside_in_brief(impact_text.without_findings(result))
    others = [f for f in outside if not (f.input and f.twin in searched)]
    blocks = [
        *(list(changes.diff_lines(diff)) for diff in result.diffs),
        list(map(_fresh, result.fresh)),
        *(list(_run(run, result, seen)) for run in result.runs),
        *terminal_analysis.blocks(result),
        *terminal_impact.blocks(result),
        *(list(_explanation(each)) for each in result.explanations),
        list(_findings(others, result)),
        list(map(printable, result.notes)),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _explanation(found: Explanation) -> Iterator[str]:
    yield bold(f"Why {found.twin} fails")
    for sentence, code in explanation.statements(found):
        yield from indented([sentence], 2)
        yield from indented(code.splitlines(), 4)


def _fresh(fresh: Fresh) -> str:
    state = "the stamps hold" if fresh.regenerated is None else "the vectors are fresh"
    about = ", ".join([*contract(None, fresh.contract_hash), words.count(fresh.scenes, "scene")])
    return printable(f"{fresh.twin}: {state} ({about}).")


def _run(run: Run, result: Result, seen: dict[Finding, str]) -> Iterator[str]:
    """Yield one build's lines. `seen` has the build on which each failure was printed in full."""
    findings = result.findings_of(run)
    yield bold(f"{run.twin} on {run.label}")
    if earlier := _with_the_same_outcome(run, result):
        why = ", though plain `char` is unsigned" if run.toolchain.endswith(UNSIGNED_CHAR) else ""
        yield printable(f"  The same as on {earlier.label}{why}.")
        yield from _totals(run, findings)
        return
    by_scene = {finding.scene: finding for finding in findings}
    names = [*(scene.name for scene in run.outcomes), *(scene.name for scene in run.skipped)]
    width = min(max(map(len, names), default=0), 40)
    if extent := grouping.extent(run):
        yield printable(f"  {extent}")
    tabled = [f for f in findings if f.kind is Kind.MISMATCH and f.values]
    brief = set(tabled[table.MOST_TABLES :])
    for scene in run.outcomes:
        finding = by_scene.get(scene.name)
        mark = FAIL if finding else _KNOWN if scene.known_difference else _OK
        yield f"  {mark} {printable(f'{scene.name:{width}}  {scene.catches}')}"
        if scene.known_difference and not finding:
            yield from indented([scene.known_difference], 8)
        if finding in brief:
            continue
        if finding and (first := seen.get(grouping.content(finding))):
            yield printable(f"        The same as on {first}.")
        elif finding:
            seen[grouping.content(finding)] = run.label
            values = table.of_values(
                finding, in_full=len(run.scenes) == 1, outputs=len(run.extents)
            )
            yield from indented([finding.message, *values, *table.detail(finding)], 8)
        if isinstance(scene, PropertyOutcome):
            holds = [] if finding else [f"It {grouping.held(scene)}."]
            yield from indented([*holds, *table.of_steps(scene, finding)], 8)
    if brief:
        more = words.count(len(brief), "more failed scene")
        yield f"  To see the values of {more}, add `--scene ID` to `test`."
    for skipped in run.skipped:
        yield f"  {_SKIP} {printable(f'{skipped.name:{width}}  {skipped.because}')}"
    for because, listed in grouping.by_reason(run.unchecked).items():
        yield printable(f"  Unchecked: {words.listed(listed)} ({because}).")
    if run.ill_conditioned:
        yield printable(f"  Unchecked: {grouping.ill_conditioned(run)}.")
    for finding in (finding for finding in findings if finding.scene is None):
        mark = f"{FAIL} " if finding.kind.exit is Exit.WRONG else ""
        yield f"  {mark}{_placed(finding, grouping.file_and_line(finding))}"
        yield from indented(table.detail(finding), 2)
    if not findings:
        yield from indented([f"{grouping.headroom(room)}." for room in run.headroom], 2)
    yield from _totals(run, findings)
    # A cause that has been verified follows, and a probable one would only compete with it.
    is_explained = any(e.twin == run.twin and e.is_verified for e in result.explanations)
    hinting = [f for f in findings if f.hint and not (f.diagnosis and is_explained)]
    hints = (f"Probable cause: {f.hint}" if f.diagnosis else f.hint for f in hinting)
    yield from indented(dict.fromkeys(hints), 2)
    yield from indented([f"To reproduce: {finding.reproduce}" for finding in findings[:1]], 2)


def _with_the_same_outcome(run: Run, result: Result) -> Run | None:
    """Return an earlier run that has said all that there is to say of this one."""

    def outcome(of: Run) -> object:
        findings = [grouping.content(finding) for finding in result.findings_of(of)]
        return of.twin, [scene.name for scene in of.outcomes], findings

    # A toolchain that was asked for and passes has a headroom of its own to show.
    if not (result.findings_of(run) or run.toolchain.endswith(UNSIGNED_CHAR)):
        return None
    earlier = result.runs[: result.runs.index(run)]
    return next((other for other in earlier if outcome(other) == outcome(run)), None)


def _totals(run: Run, findings: Sequence[Finding]) -> Iterator[str]:
    if run.scenes:
        wrong = [f for f in findings if f.scene is None and f.kind.exit is Exit.WRONG]
        yield bold(grouping.counts(run, len(wrong)), "red" if findings else "green")


def _placed(finding: Finding, place: str) -> str:
    is_named = not place or finding.message.startswith(f"{place} ")
    return printable(finding.message if is_named else f"{place}: {finding.message}")


def _findings(findings: Sequence[Finding], result: Result) -> Iterator[str]:
    for finding in findings:
        nearest = "" if finding.file else finding.twin or "golden-guard"
        yield _placed(finding, grouping.place(finding, result) or nearest)
        yield from indented(table.detail(finding), 2)
        yield from indented(finding.input.splitlines(), 2)
        if finding.hint:
            yield from indented([finding.hint], 2)
