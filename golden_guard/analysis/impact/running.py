"""One thread reads the data, and a lane on each core compares it. Batches are counted in order."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from queue import LifoQueue

from golden_guard.analysis.impact import batches, sides
from golden_guard.analysis.impact.batches import Batch
from golden_guard.analysis.impact.judging import Judge, Judged, Unanswered
from golden_guard.analysis.impact.lanes import Lane, Sides
from golden_guard.analysis.impact.pilot import Pilot
from golden_guard.analysis.impact.tally import Tally
from golden_guard.scenes.data import DataFiles
from golden_guard.support import progress, words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import Workers

MOST_BAD_FILES = 50  # that are named


@frozen
class Run:
    tally: Tally
    findings: list[Finding]  # on what could not be compared
    notes: list[str]
    lane: Lane  # for a closer look at a few windows


@contextmanager
def compared(both: Sides, files: DataFiles, shard: tuple[int, int]) -> Iterator[Run]:
    """Compare the shard's windows. Leaving the block cancels the processes of both sides."""
    interface, cores = both.reference.interface, os.cpu_count() or 1
    deciding, predictor = both.deciding, both.predictor
    tally = Tally(
        interface, deciding[1].classes if deciding else predictor.names if predictor else None
    )
    pilot, idle, faults = Pilot(files, interface), LifoQueue[Lane](), list[Finding]()

    def judged(chunk: list[Batch]) -> list[Judged | Unanswered]:
        lane = idle.get()
        try:
            return list(Judge(lane, pilot, deciding).chunk(chunk))
        finally:
            idle.put(lane)

    with ExitStack() as cleanup:
        lanes = [Lane(both, cleanup, is_first=number == 0) for number in range(cores)]
        for lane in reversed(lanes):
            idle.put(lane)
        pool = cleanup.enter_context(Workers(cores, both.reference.session.interpreter.cancelled))
        size, own = batches.batch_size(interface), batches.shares(files, shard)
        with progress.working("comparing the recordings", len(own)) as task:

            def read() -> Iterator[Batch]:
                for share in own:
                    for batch in batches.read(share, size, faults):
                        if _has_given_up(both):
                            return
                        tally.files += batch.is_first
                        yield batch
                    task.done += 1

            for each in pool.stream(judged, batches.in_chunks(read(), size)):
                for one in each:
                    tally.add(one)
                task.what = f"{words.count(tally.windows, 'window')} compared, in files"
        findings = [*_bad_files(faults), *_unanswered(tally)]
        if _has_given_up(both):
            fact = f"the C hung in {sides.MOST_HANGS} windows, so the rest were not run."
            findings.append(Finding(Kind.COULD_NOT_CHECK, fact, code="too-many-hangs"))
        yield Run(tally, findings, [*files.notes, *_on_labels(tally)], lanes[0])


def _has_given_up(both: Sides) -> bool:
    return isinstance(both.other, sides.CompiledSide) and both.other.has_given_up


def _bad_files(faults: Sequence[Finding]) -> Iterator[Finding]:
    faults = list(dict.fromkeys(faults))
    yield from faults[:MOST_BAD_FILES]
    if rest := faults[MOST_BAD_FILES:]:
        names = words.listed((finding.file or "" for finding in rest), most=5)
        fact = f"{words.count(len(rest), 'more file')} could not be read: {names}."
        yield Finding(Kind.COULD_NOT_CHECK, fact, code=rest[0].code)


def _unanswered(tally: Tally) -> Iterator[Finding]:
    left_out = f"Python gave no answer for {words.count(tally.unanswered, 'window')} in all."
    for window, why in tally.excuses:
        fact = f"in {window.file}, row {window.row}, {why.message}"
        hint = f"{left_out} The counts leave such a window out."
        yield replace(why, kind=Kind.COULD_NOT_CHECK, message=fact, hint=hint)


def _on_labels(tally: Tally) -> Iterator[str]:
    def quoted(labels: Sequence[str]) -> str:
        return words.listed((f'"{words.shortened(label, 40)}"' for label in labels), most=8)

    if tally.unmatched:
        yield (
            f"The accuracy leaves out {words.count(tally.unmatched.total(), 'window')} with a label"
            f" that is no class, by name or by number: {quoted(sorted(tally.unmatched))}."
        )
    if never := tally.never_decided:
        yield (
            f"The model never gave {quoted(never)}, so windows with such a label count as wrong."
            " With `model.classes`, labels are matched by number too, and others are left out."
        )
