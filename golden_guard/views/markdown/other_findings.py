"""What is wrong outside any build: the config, stale vectors, a missing compiler or result."""

from __future__ import annotations

from collections.abc import Iterator

from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.views import grouping, table
from golden_guard.views.markdown import failures
from golden_guard.views.markdown.escaping import block, code, prose, prose_with_code

MOST_FINDINGS = 20


def parts(result: Result) -> Iterator[str]:
    tested = {run.twin for run in result.runs}
    told = [f for f in grouping.outside_in_brief(result) if f.kind is not Kind.MISSED_MUTANT]
    yield from (_told(finding, result) for finding in told[:MOST_FINDINGS])
    yield more(len(told) - MOST_FINDINGS, "more finding")
    blocked = (f.twin for f in told if f.kind in (Kind.STALE, Kind.CONFIG, Kind.MOVED))
    if twins := [code(twin) for twin in dict.fromkeys(blocked) if twin and twin not in tested]:
        yield f"Until that is mended, the C of {words.listed(twins, most=4)} is not tested."


def more(number: int, noun: str) -> str:
    return f"The job's log has {words.count(number, noun)}." if number > 0 else ""


def _told(finding: Finding, result: Result) -> str:
    place = grouping.place(finding, result)
    headings = table.headings(finding) if finding.input else failures.MOVE_HEADINGS
    told = [
        f"- {f'{code(place)}: ' if place else ''}{prose(finding.message)}",
        failures.values(headings, finding.values, finding.failed),
        block(finding.detail),
        block(finding.input),
        prose_with_code(finding.hint),
    ]
    return "\n\n".join(filter(None, told))
