"""Which scenes fail on which builds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from golden_guard.results.result import Result, Run
from golden_guard.support import words
from golden_guard.support.findings import Exit, Finding, Kind
from golden_guard.support.groups import grouped
from golden_guard.views import grouping
from golden_guard.views.markdown import headlines
from golden_guard.views.markdown.escaping import cell, code, folded, prose, rest_in_log, table

MOST_SCENES = 15
MOST_COLUMNS = 8
MOST_KNOWN = 5
MOST_TWINS = 5  # with a table each; and with a line each before those are folded


def tables(result: Result) -> Iterator[str]:
    twins = grouped(result.runs, lambda run: run.twin)
    # Where there are several twins, nothing says which of them a lost leg was to test.
    missing = result.missing if len(twins) == 1 else ()
    failing = {
        twin: runs
        for twin, runs in twins.items()
        if any(run.scenes for run in runs) and (missing or any(map(result.findings_of, runs)))
    }
    for twin, runs in list(failing.items())[:MOST_TWINS]:
        yield _table(f"scene of {cell(twin)}" if len(twins) > 1 else "scene", runs, missing, result)
    yield rest_in_log(len(failing) - MOST_TWINS, "more failing twin")


def passing(result: Result) -> str:
    twins = grouped(result.runs, lambda run: run.twin)
    lines = [
        f"- ✅ {code(twin)} on {headlines.builds(runs)}: {grouping.counts(runs[0])}{_margins(runs)}"
        for twin, runs in twins.items()
        if not any(map(result.findings_of, runs)) and not (result.missing and len(twins) == 1)
    ]
    listed = "\n".join(lines[:100])
    return folded(f"✅ {len(lines):,} twins pass", listed) if len(lines) > MOST_TWINS else listed


def _margins(runs: Sequence[Run]) -> str:
    """Return the least headroom on any build, and a list of what the config lets pass."""
    nearest = max((r for run in runs for r in run.headroom), key=lambda r: r.used, default=None)
    known = {s.name: s.known_difference for run in runs for s in run.known_differences}
    lines = [
        f"⚠️ {code(name)} is known to differ: {prose(why or '')}" for name, why in known.items()
    ]
    properties = {one.name: one for run in runs for one in run.properties}.values()
    held = [f"{code(one.name)} {prose(grouping.held(one))}" for one in properties][:MOST_KNOWN]
    room = f"; {prose(grouping.headroom(nearest))}" if nearest and nearest.used > 0 else ""
    return "\n  - ".join([room, *held, *lines[:MOST_KNOWN], *_exempt(runs[0])])


def _exempt(run: Run) -> Iterator[str]:
    for word, exempt in (("Skipped", run.skipped), ("Unchecked", run.unchecked)):
        for because, names in list(grouping.by_reason(exempt).items())[:MOST_KNOWN]:
            yield f"⚠️ {word}: {words.listed(map(code, names), most=MOST_KNOWN)} ({prose(because)})"
    if run.ill_conditioned:
        yield f"⚠️ Unchecked: {prose(grouping.ill_conditioned(run))}"


def _rows(runs: Sequence[Run], result: Result) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each row's label, what it catches, and the scenes that it stands for."""
    catches = {scene.name: scene.catches for run in runs for scene in run.outcomes}
    failed = {finding.scene for run in runs for finding in result.findings_of(run)}
    bad = [name for name in catches if name in failed]
    held = {one.name: None for run in runs for one in run.properties if one.name not in failed}
    for name in [*bad[:MOST_SCENES], *list(held)[:MOST_SCENES]]:
        yield cell(name), prose(catches[name]), [name]
    if more_bad := bad[MOST_SCENES:]:
        yield words.count(len(more_bad), "more failed scene"), "", more_bad
    if good := [name for name in catches if name not in failed and name not in held]:
        yield words.count(len(good), "other scene" if bad else "scene"), "", good
    if None in failed or not catches:
        yield "the whole program", "", []


def _table(title: str, runs: Sequence[Run], missing: Sequence[str], result: Result) -> str:
    rows = list(_rows(runs, result))
    # Builds with the same cells share a column, which has all their labels.
    columns: dict[tuple[str, ...], dict[str, None]] = {}
    for run in runs:
        cells = tuple(_cell(run, names, result.findings_of(run)) for _, _, names in rows)
        columns.setdefault(cells, {})[prose(run.label)] = None
    if missing:
        columns[("⚠️ no result",) * len(rows)] = dict.fromkeys(map(prose, missing))
    kept = sorted(columns, key=lambda cells: set(cells) == {"✅"})[:MOST_COLUMNS]
    headings = [title, "what it catches", *(words.listed(columns[c], most=4) for c in kept)]
    body = [[label, aim, *(c[n] for c in kept)] for n, (label, aim, _) in enumerate(rows)]
    rest = rest_in_log(len(columns) - len(kept), "more outcome")
    if exempt := grouping.exemptions(runs):
        rest = f"Not tested: {words.listed(exempt)}. {rest}"
    return f"{table(headings, body, text_columns=len(headings))}\n\n{rest}".rstrip()


def _cell(run: Run, scenes: Sequence[str], findings: Sequence[Finding]) -> str:
    """Return how these scenes fared on one build. With none, return how the whole program did."""
    names = set(scenes)
    ran = [scene for scene in run.outcomes if scene.name in names]
    found = [f for f in findings if (f.scene in names if names else f.scene is None)]
    if not found:
        return "✅" if len(ran) == len(names) else "not run"
    if found[0].kind.exit is Exit.UNCHECKED:
        return "⚠️ could not check"
    if ran and all(f.kind in (Kind.MISMATCH, Kind.PROPERTY) and f.failed for f in found):
        wrong, compared = sum(s.failures for s in ran), sum(s.compared for s in ran)
        return f"❌ {wrong:,} of {compared:,} wrong"
    return f"❌ {found[0].kind.value}"
