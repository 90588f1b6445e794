"""`hunt`: searches for inputs on which the Python and the C disagree."""

from __future__ import annotations

import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from golden_guard import progress
from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind
from golden_guard.measures import Hunt
from golden_guard.operations import studies
from golden_guard.operations.saving import Destination
from golden_guard.operations.subject import Subject
from golden_guard.result import Result
from golden_guard.strength.hunting import Hunter
from golden_guard.strength.search import invention
from golden_guard.strength.study import Study

_MOST_AT_ONCE = 64
_SECONDS_A_BATCH = 0.25


def hunt(
    configs: Sequence[Path], compilers: Sequence[str], seconds: float, save: Path | None = None
) -> Result:
    destination = Destination.of(save, configs) if save else None

    def work(subject: Subject) -> Result:
        chosen = studies.asked_for(subject, compilers)
        with studies.opened(subject, chosen) as study:
            hunter = _hunted(study, seconds)
        counts = hunter.tried, hunter.ill_conditioned, hunter.known, hunter.unanswered
        summary = Hunt(subject.name, chosen.name, chosen.compiler, *counts, study.oracle.excuse)
        findings = (studies.to_repeat(f, subject, "hunt", chosen.name) for _, f in hunter.found)
        notes = destination.add(hunter.scenes, subject) if destination else ()
        return Result(chosen.name, tuple(findings), notes=notes, hunts=(summary,))

    return studies.each_with_a_reference(configs, work, "so the C has nothing to disagree with")


def _hunted(study: Study, seconds: float) -> Hunter:
    with progress.working(f"compiling with {study.toolchain.name}"):
        program = study.workshop.build({})
    hunter = Hunter(program, study.workshop.table(0), study.vectors, study.domain, study.oracle)
    stream, size, start = invention.sketches(study.domain), 1, time.monotonic()
    with progress.working("hunting, in seconds", round(seconds)) as task:
        while (now := time.monotonic()) - start < seconds:
            if not (batch := list(islice(stream, size))):
                break
            hunter.consider(batch)
            is_quick = time.monotonic() - now < _SECONDS_A_BATCH
            size = min(2 * size, _MOST_AT_ONCE) if is_quick else max(size // 2, 1)
            task.done = min(int(now - start), task.total)
    if not hunter.tried:
        fact = "the reference answered none of the inputs that were made up."
        hint = "Declare each input's `range`, or give it more --seconds."
        raise Stop(Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=study.oracle.excuse))
    return hunter
