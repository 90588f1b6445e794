"""Findings in full: what the scene catches, the hint, the worst values, and the command."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from golden_guard.results.result import Result, labels
from golden_guard.support import words
from golden_guard.support.findings import Difference, Exit, Finding, Kind
from golden_guard.support.groups import grouped
from golden_guard.views import grouping, plot, table
from golden_guard.views.grouping import Failure
from golden_guard.views.markdown import escaping, headlines
from golden_guard.views.markdown.escaping import block, cell, code, code_in_html, in_html, prose

ROWS = 6  # of each output
MOST_OUTPUTS = 3
MOST_FAILURES = 12  # that are given in full
MOST_FINDINGS = 20  # outside any build
SHORT_DETAIL = 12  # lines; a longer one is folded


def in_full(alike: Sequence[Failure]) -> list[Failure]:
    """Return the failures to describe. More tables of one twin's wrong values would add little."""
    tabled = (one for one in alike if one.finding.kind is Kind.MISMATCH and one.finding.values)
    by_twin = grouped(tabled, lambda one: one.finding.twin).values()
    counted = {id(one) for same in by_twin for one in same[table.MOST_TABLES :]}
    return [one for one in alike if id(one) not in counted][:MOST_FAILURES]


def opened(failure: Failure, result: Result, said: str) -> str:
    """Return the failure unfolded, without what the comment's first lines have `said`."""
    title = _title(failure, result, code, headlines.builds(failure.runs))
    return f"#### {title}\n\n{_body(failure, result, said)}"


def folded(failure: Failure, result: Result) -> str:
    builds = words.listed(labels(failure.runs), most=4)
    title = _title(failure, result, code_in_html, in_html(builds))
    return escaping.folded(title, _body(failure, result, said=""))


def _title(failure: Failure, result: Result, as_code: Callable[[str], str], builds: str) -> str:
    finding = failure.finding
    verb = "could not be checked" if finding.kind.exit is Exit.UNCHECKED else "fails"
    twin = f", in {as_code(failure.runs[0].twin)}" if grouping.has_several_twins(result) else ""
    return f"{as_code(finding.scene) if finding.scene else 'The C'} {verb} on {builds}{twin}"


def _body(failure: Failure, result: Result, said: str) -> str:
    finding = failure.finding
    advice = finding.hint.removeprefix(finding.cause)
    sentences = escaping.message(words.sentence(finding.message)), escaping.prose_with_code(advice)
    where = grouping.file_and_line(finding)
    has_a_better_line = any(e.twin == finding.twin and e.c_suspects for e in result.explanations)
    start = f"Start at {code(where)}." if where and not has_a_better_line else ""
    again = f"To reproduce:\n\n{block(finding.reproduce, 'sh')}" if finding.reproduce else ""
    tables = (one for one in failure.runs[0].properties if one.name == finding.scene)
    outputs = len(failure.runs[0].extents)
    parts = [
        f"**What it catches:** {prose(failure.catches)}" if failure.catches else "",
        headlines.cause(finding) if finding.diagnosis and not said else "",
        " ".join(filter(None, [*(text for text in sentences if text not in said), start, again])),
        values(table.headings(finding), finding.values, finding.failed, outputs),
        *(block(plot.render(one)) for one in finding.plots[:MOST_OUTPUTS]),
        *(block("\n".join(table.of_steps(one, finding))) for one in tables),
        _detail(finding.detail, is_open=bool(said)),
    ]
    return escaping.paragraphs(parts)


def values(
    headings: Sequence[str], worst: Sequence[Difference], failed: int, outputs: int = 1
) -> str:
    cells = table.cells_of_a_move if headings == table.MOVE_HEADINGS else table.cells
    listed = table.worst_values(worst, ROWS, outputs)[: ROWS * MOST_OUTPUTS]
    rows = ([cell(text) for text in cells(value)] for value in listed)
    rest = f"\n\nThese are the worst {len(listed)} of {failed:,}." if failed > len(listed) else ""
    return escaping.table(headings, rows, text_columns=1) + rest if listed else ""


def _detail(printed: str, is_open: bool) -> str:
    if is_open and printed.count("\n") >= SHORT_DETAIL:
        start = "\n".join(printed.splitlines()[:4])
        return f"{block(start)}\n\n{escaping.folded('All that it printed', block(printed))}"
    return block(printed)


def outside_builds(result: Result) -> Iterator[str]:
    """Yield what is wrong in no build: the config, stale vectors, a lost compiler or result."""
    tested = {run.twin for run in result.runs}
    findings = [f for f in grouping.outside_in_brief(result) if f.kind is not Kind.MISSED_MUTANT]
    for finding in findings[:MOST_FINDINGS]:
        yield escaping.paragraphs(_outside_build(finding, result))
    yield escaping.rest_in_log(len(findings) - MOST_FINDINGS, "more finding")
    blocked = (f.twin for f in findings if f.kind in (Kind.STALE, Kind.CONFIG, Kind.MOVED))
    if twins := [code(twin) for twin in dict.fromkeys(blocked) if twin and twin not in tested]:
        yield f"Until that is fixed, the C of {words.listed(twins, most=4)} is not tested."


def _outside_build(finding: Finding, result: Result) -> Iterator[str]:
    place = grouping.place(finding, result)
    headings = table.headings(finding) if finding.input else table.MOVE_HEADINGS
    fact = escaping.message(finding.message)
    yield f"- {code(place)}: {fact}" if place else f"- {fact}"
    yield values(headings, finding.values, finding.failed)
    yield block(finding.detail)
    yield block(finding.input)
    yield escaping.prose_with_code(finding.hint)
