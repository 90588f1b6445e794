"""What `impact` found, in the words that all views share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from golden_guard.results.impacts import FAILURE, MOST_WORST, Accuracy, Impact, Window
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Exit, Finding
from golden_guard.support.frozen import frozen
from golden_guard.support.groups import grouped
from golden_guard.views import grouping, table

NOT_RUN = "Not run: `impact`"  # begins a note that no view may fold away
MOST_FLIPS = 12
_MOST_PLACES = 12  # decimals of a percentage


@frozen
class Comparison:
    """An impact, and all the toolchains on which the counts are the same."""

    impact: Impact
    toolchains: tuple[str, ...]

    @property
    def sides(self) -> str:
        if self.impact.base:
            return f"today's Python against that of {self.impact.base[:7]}"
        return f"the C on {words.listed(self.toolchains, most=4)} against the Python"


def comparisons(result: Result) -> list[Comparison]:
    """Return each outcome once. Those of the C come first, and of them the failures."""
    alike = grouped(result.impacts, lambda each: replace(each, toolchain=None, worst=()))
    found = (
        Comparison(same[0], tuple(dict.fromkeys(each.toolchain or "" for each in same)))
        for same in alike.values()
    )
    return sorted(found, key=lambda each: (bool(each.impact.base), not fails(each.impact)))


def fails(impact: Impact) -> bool:
    return not impact.base and impact.outside_tolerance > 0


def differs(impact: Impact) -> bool:
    return bool(impact.outside_tolerance or impact.decisions_differ)


def is_all_clear(impact: Impact, result: Result) -> bool:
    """Return whether nothing differs, and no file or window of the twin's was left unchecked."""
    unchecked = (f.twin for f in grouping.outside_runs(result) if f.kind.exit is Exit.UNCHECKED)
    return not differs(impact) and impact.twin not in unchecked


def advice(finding: Finding) -> str:
    return f"Probable cause: {finding.hint}" if finding.diagnosis else finding.hint


def findings_of(impact: Impact, result: Result) -> list[Finding]:
    of_the_twin = (f for f in result.findings if f.code == FAILURE and f.twin == impact.twin)
    return list(of_the_twin) if fails(impact) else []


def without_findings(result: Result) -> Result:
    """Return the result, less the findings that are shown as a part of an impact."""
    failed = {impact.twin for impact in result.impacts if fails(impact)}
    others = (f for f in result.findings if not (f.code == FAILURE and f.twin in failed))
    return replace(result, findings=tuple(others))


def not_run(result: Result) -> list[str]:
    return [note for note in result.notes if note.startswith(NOT_RUN)]


def to_review(result: Result) -> list[Impact]:
    """Return the comparisons with the base in which something changed."""
    found = (each.impact for each in comparisons(result))
    return [impact for impact in found if impact.base and differs(impact)]


def failure(impact: Impact) -> str:
    """Return what a C that fails does, as the predicate of a headline."""
    windows = f"{impact.outside_tolerance:,} of {words.count(impact.windows, 'recorded window')}"
    return f"differs from the Python in {windows}{part(impact)}"


def change(impacts: Sequence[Impact]) -> str:
    """Return what a change does to the recordings, as the predicate of a headline."""
    if len(impacts) != 1:
        return "alters what the Python gives for the recordings" if impacts else ""
    (impact,) = impacts
    if impact.decisions_differ:
        what = f"alters {impact.decisions_differ:,} of {words.count(impact.windows, 'decision')}"
    else:
        windows = words.count(impact.windows, "recorded window")
        what = f"moves values in {impact.outside_tolerance:,} of {windows}"
    return what + part(impact)


def verdict(result: Result) -> str:
    """Return the headline of a pass with no test in it."""
    of_the_c = [impact for impact in result.impacts if not impact.base]
    # Each toolchain gets the same windows, so they are counted once.
    impacts = {impact.twin: impact for impact in of_the_c or result.impacts}.values()
    windows = words.count(sum(impact.windows for impact in impacts), "recorded window")
    windows += next(filter(None, map(part, of_the_c or result.impacts)), "")
    if of_the_c:
        return f"the C matches the Python on {windows}"
    if to_review(result):
        return "the Python was compared with the base's"
    return f"the Python gives what the base's gave for {windows}"


def side_names(impact: Impact) -> tuple[str, str]:
    """Return the names of the expected side and of the other, as a table's headings."""
    return ("before", "now") if impact.base else ("Python", "C")


def part(impact: Impact) -> str:
    """Return the words to append to any count, if it is of only some shards."""
    if impact.is_whole:
        return ""
    shards = words.listed(map(str, impact.shards), most=6)
    return f" in {'shards' if len(impact.shards) > 1 else 'shard'} {shards} of {impact.shard_count}"


def extent(impact: Impact) -> str:
    files = f"{words.count(impact.windows, 'window')} in {words.count(impact.files, 'file')}"
    return files if impact.is_whole else f"{files}, only those{part(impact)}"


def outside(impact: Impact) -> str:
    if impact.base:
        verbs = "moves by more than the tolerance", "move by more than the tolerance"
    else:
        verbs = "is outside the tolerance", "are outside the tolerance"
    return _so_many(impact.outside_tolerance, impact.windows, "window", verbs)


def decisions(impact: Impact) -> str:
    if impact.decisions_differ is None:
        return ""
    verbs = ("changes", "change") if impact.base else ("differs", "differ")
    text = _so_many(impact.decisions_differ, impact.windows, "decision", verbs)
    return f"{text} ({impact.borderline:,} borderline)" if impact.borderline else text


def _so_many(number: int, whole: int, noun: str, verbs: tuple[str, str]) -> str:
    verb = verbs[0] if number in (0, 1) else verbs[1]
    return f"{f'{number:,}' if number else 'none'} of {words.count(whole, noun)} {verb}"


def accuracy(impact: Impact) -> str:
    if not impact.accuracy or impact.accuracy.labelled <= 0:
        return ""
    expected, got = percentages(impact.accuracy)
    if expected == got:
        return f"accuracy stays at {got}" if impact.base else f"accuracy {got} on both sides"
    if impact.base:
        return f"accuracy {expected} to {got}"
    return f"accuracy {expected} in Python and {got} in C"


def percentages(counts: Accuracy) -> tuple[str, str]:
    """Write both sides' accuracy, with the decimals that tell them apart, and from 0% and 100%."""
    rights = counts.expected_right, counts.got_right
    distinct = {0, *rights, counts.labelled}
    for places in range(1, _MOST_PLACES + 1):
        texts = {right: _percentage(right, counts.labelled, places) for right in distinct}
        if len(set(texts.values())) == len(texts):
            break
    texts |= {0: "0%", counts.labelled: "100%"}
    return texts[rights[0]], texts[rights[1]]


def _percentage(number: int, whole: int, places: int) -> str:
    """Round in integers, since a forged count may be too large for a float."""
    scale = 10**places
    units, decimals = divmod((200 * scale * number + whole) // (2 * whole), scale)
    return f"{units}.{decimals:0{places}}%"


def summary(impact: Impact) -> str:
    """Return the whole outcome in one line, with what matters most to its reader first."""
    if impact.base and impact.decisions_differ is not None:
        moved = outside(impact) if impact.outside_tolerance and not impact.decisions_differ else ""
        parts = [decisions(impact), accuracy(impact), moved]
    else:
        parts = [outside(impact), decisions(impact), accuracy(impact)]
    parts[0] += part(impact)
    if impact.unanswered:
        parts.append(f"Python failed on {words.count(impact.unanswered, 'more window')}")
    return "; ".join(filter(None, parts))


def facts(impact: Impact) -> Iterator[str]:
    """Yield the sentences that say what `summary` leaves out."""
    is_left_out = impact.base and impact.decisions_differ
    yield f"{extent(impact)}; {outside(impact)}." if is_left_out else f"{extent(impact)}."
    if (counts := impact.accuracy) and counts.labelled > 0:
        expected, got = ("before", "now") if impact.base else ("in Python", "in C")
        yield (
            f"Of {words.count(counts.labelled, 'labelled window')}, the decision is right for"
            f" {counts.expected_right:,} {expected} and {counts.got_right:,} {got}."
        )
    if impact.base and impact.decisions_differ is not None:
        yield "Where `model.predict` decides, it is today's model on both sides."
    if impact.borderline:
        yield "A borderline decision flips though all its window's values are within the tolerance."


def flips(impact: Impact) -> list[tuple[str, ...]]:
    """Return the commonest changes of class as a table, whose first row is its headings."""
    rows = [(f.expected, f.got, f"{f.windows:,}") for f in impact.confusion[:MOST_FLIPS]]
    return [(*side_names(impact), "windows"), *rows] if rows else []


def worst(impact: Impact) -> list[tuple[str, ...]]:
    """Return the worst windows as a table with its headings, and without its empty columns."""
    headings = "file", "row", "line", "value", *side_names(impact), "error", "decision", "label"
    rows = [_cells(window) for window in impact.worst[:MOST_WORST]]
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    return list(zip(*columns, strict=True))


def _cells(window: Window) -> tuple[str, ...]:
    name, got, expected = "no values" if window.excess is None else "", "", ""
    if window.value:
        name, _, got, expected, _, _ = table.cells(window.value)
    decision = window.expected_class or ""
    if window.got_class != window.expected_class:
        decision = f"{window.expected_class or 'none'} -> {window.got_class or 'none'}"
    line = "" if window.line is None else str(window.line)
    place = window.file, str(window.row), line
    return *place, name, expected, got, _error(window), decision, window.label or ""


def _error(window: Window) -> str:
    """Return the error as a multiple of the tolerance, which never rounds down to 1x."""
    if window.is_borderline:
        return "borderline"
    if window.excess is None or (window.value and not window.value.tolerance):
        return ""
    if 1 < window.excess < 1.01:
        return "1.01x"
    return f"{window.excess:,.0f}x" if 100 <= window.excess < 1e9 else f"{window.excess:.3g}x"


def tables(impact: Impact, draw: Callable[[Sequence[Sequence[str]]], str]) -> Iterator[str]:
    """Yield the sentences and the tables that follow the counts. `draw` lays a table out."""
    if rows := flips(impact):
        yield "From which class to which:"
        yield draw(rows)
    if (rest := len(impact.confusion) - MOST_FLIPS) > 0:
        yield f"and {words.count(rest, 'more pair')} of classes"
    if rows := worst(impact):
        yield "The worst windows, with each error as a multiple of the tolerance:"
        yield draw(rows)
