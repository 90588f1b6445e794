"""A result as the pull request comment and the job summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from golden_guard import words
from golden_guard.findings import Finding
from golden_guard.report import grouping
from golden_guard.report.markdown import failures, goldens, grid, lead
from golden_guard.report.markdown.escaping import block, code, folded, prose, prose_with_code
from golden_guard.result import Result

MARKER = "<!-- golden-guard -->"
MAX_LENGTH = 65_536  # GitHub refuses a longer comment
MOST_FAILURES = 12  # told in full
MOST_FINDINGS = 20  # outside any build

_CUT = "More was found than fits here. The job's log has all of it."


def render(result: Result) -> str:
    return f"{MARKER}\n{text(result, MAX_LENGTH - len(MARKER) - 2)}\n"


def text(result: Result, room: int) -> str:
    """The verdict and the cause come first, and what a reviewer needs least is cut first."""
    alike = grouping.across_builds(result)
    told = [failures.section(same, result, n == 0) for n, same in enumerate(alike[:MOST_FAILURES])]
    outside = grouping.across_scenes(grouping.outside_runs(result))
    ranked = [
        (0, lead.headline(result)),
        (0, lead.cause(alike)),
        *((3, part) for part in _outside(outside, result)),
        *((2, part) for part in grid.tables(result)),
        *((2, part) for part in goldens.section(result.diffs)),
        *((1 if n == 0 else 5, part) for n, part in enumerate(told)),
        (4, _more(len(alike) - len(told), "more failure")),
        *((4, part) for part in grid.passing(result)),
        (4, _notes(result.notes)),
    ]
    return _fitted([(rank, part) for rank, part in ranked if part], room)


def _fitted(ranked: Sequence[tuple[int, str]], room: int) -> str:
    """Whole parts only: one that is cut could leave a code block open."""
    if len(whole := "\n\n".join(part for _, part in ranked)) <= room:
        return whole
    kept, room = {}, room - len(_CUT)
    for place, (_, part) in sorted(enumerate(ranked), key=lambda item: item[1][0]):
        if len(part) + 2 <= room:
            kept[place] = part
            room -= len(part) + 2
    return "\n\n".join([*(kept[place] for place in sorted(kept)), _CUT])


def _outside(findings: Sequence[Finding], result: Result) -> Iterator[str]:
    for finding in findings[:MOST_FINDINGS]:
        place = grouping.place(finding, result)
        fact = f"- {code(place)}: " if place else "- "
        parts = [
            fact + prose(finding.message),
            block(finding.detail),
            prose_with_code(finding.hint),
        ]
        yield "\n\n".join(filter(None, parts))
    yield _more(len(findings) - MOST_FINDINGS, "more finding")


def _more(number: int, noun: str) -> str:
    return f"The job's log has {words.count(number, noun)}." if number > 0 else ""


def _notes(notes: Sequence[str]) -> str:
    listed = "\n".join(f"- {prose_with_code(note)}" for note in notes[:MOST_FINDINGS])
    return folded(words.count(len(notes), "note"), listed) if notes else ""
