"""One failure in full: what the scene catches, the hint, the worst values, and the command."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from golden_guard.results.result import Result, labels
from golden_guard.support import words
from golden_guard.support.findings import Difference, Exit
from golden_guard.views import grouping, plot, step_tables, table
from golden_guard.views.grouping import Failure
from golden_guard.views.markdown import escaping, headlines
from golden_guard.views.markdown.escaping import block, cell, code, code_in_html, in_html, prose

ROWS = 6  # of each output
MOST_OUTPUTS = 3
SHORT_DETAIL = 12  # lines; a longer one is folded
MOVE_HEADINGS = ("feature", "index", "new", "old", "difference")


def opened(failure: Failure, result: Result, said: str) -> str:
    """It does not repeat what the first lines have `said`."""
    title = _title(failure, result, code, headlines.builds(failure.runs))
    return f"#### {title}\n\n{_body(failure, said)}"


def folded(failure: Failure, result: Result) -> str:
    builds = words.listed(labels(failure.runs), most=4)
    title = _title(failure, result, code_in_html, in_html(builds))
    return escaping.folded(title, _body(failure, said=""))


def _title(failure: Failure, result: Result, as_code: Callable[[str], str], builds: str) -> str:
    finding = failure.finding
    verb = "could not be checked" if finding.kind.exit is Exit.UNCHECKED else "fails"
    twin = f", in {as_code(failure.runs[0].twin)}" * grouping.has_several_twins(result)
    return f"{as_code(finding.scene) if finding.scene else 'The C'} {verb} on {builds}{twin}"


def _body(failure: Failure, said: str) -> str:
    finding = failure.finding
    advice = finding.hint.removeprefix(finding.cause)
    sentences = prose(words.sentence(finding.message)), escaping.prose_with_code(advice)
    where = f"{finding.file}:{finding.line}" if finding.line else finding.file
    start = f"Start at {code(where)}." if where else ""
    again = finding.reproduce and f"To reproduce:\n\n{block(finding.reproduce, 'sh')}"
    tables = (one for one in failure.runs[0].properties if one.name == finding.scene)
    parts = [
        f"**What it catches:** {prose(failure.catches)}" if failure.catches else "",
        headlines.cause(finding) if finding.diagnosis and not said else "",
        " ".join(filter(None, [*(text for text in sentences if text not in said), start, again])),
        values(table.headings(finding), finding.values, finding.failed),
        *(block(plot.render(one)) for one in finding.plots[:MOST_OUTPUTS]),
        *(block("\n".join(step_tables.lines(one, finding))) for one in tables),
        _detail(finding.detail, is_open=bool(said)),
    ]
    return "\n\n".join(filter(None, parts))


def values(headings: Sequence[str], worst: Sequence[Difference], failed: int) -> str:
    shown = table.worst_values(worst, ROWS)[: ROWS * MOST_OUTPUTS]
    rows = ([cell(text) for text in table.cells(value)[: len(headings)]] for value in shown)
    rest = f"\n\nThese are the worst {len(shown)} of {failed:,}." * (failed > len(shown))
    return escaping.table(headings, rows, text_columns=1) + rest if shown else ""


def _detail(printed: str, is_open: bool) -> str:
    if is_open and printed.count("\n") >= SHORT_DETAIL:
        start = "\n".join(printed.splitlines()[:4])
        return f"{block(start)}\n\n{escaping.folded('All that it printed', block(printed))}"
    return block(printed)
