"""`update`: the only writer of vectors. Plans first, so that what moved is seen before it does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from golden_guard.freshness import parallel
from golden_guard.support import progress, words, writing
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, holds
from golden_guard.support.findings import Finding, Kind, Place

if TYPE_CHECKING:
    from golden_guard.freshness.plan import Plan


def plan(configs: Sequence[Path], remeasure: bool = False) -> list[Plan]:
    with parallel.started(configs) as pool:
        from golden_guard.freshness.plan import plan as plan_one

        outcomes = pool.each(partial(plan_one, remeasure=remeasure))
    plans = [outcome for outcome in outcomes if not isinstance(outcome, FindingsError)]
    errors = [outcome for outcome in outcomes if isinstance(outcome, FindingsError)]
    findings = [finding for error in errors for finding in error.findings]
    findings += _shared_files(plans)
    if findings:
        raise FindingsError(*findings)
    return plans


def write(plans: Sequence[Plan], reason: str | None) -> list[Path]:
    """Write all the files that differ, or none, and return them."""
    reason = words.one_line(reason or "")
    if not reason and any(plan.proposal.needs_reason for plan in plans):
        fact = "nothing was written: moving, removing or weakening what is frozen takes a reason."
        hint = 'If this is a mistake, undo the edit. If it is meant, add: --reason "..."'
        raise FindingsError(Finding(Kind.MOVED, fact, hint, code="reason-needed"))
    paths = [path for plan in plans for path in plan.layout.generated.values()]
    with progress.working("writing the vectors"), writing.exclusively(paths):
        texts = {p: text for plan in plans for p, text in plan.texts.items() if not holds(p, text)}
        # The JSON goes last: a kill before it leaves the old stamp, which the new files fail.
        texts |= {plan.layout.json: text for plan in plans if (text := plan.json(reason))}
        writing.write_together(texts)
    return list(texts)


def _shared_files(plans: Sequence[Plan]) -> Iterator[Finding]:
    """Find the files that two twins would write. They may share only a contract's."""
    writers: dict[Path, tuple[str, str]] = {}
    for plan in plans:
        twin = plan.proposal.twin
        for path, text in {**plan.texts, plan.layout.json: twin}.items():
            first, first_text = writers.setdefault(path, (twin, text))
            if first_text != text:
                fact = f"both {first} and {twin} would write this file."
                hint = "Give each its own name for it."
                yield Place(display_path(path)).finding(fact, hint, code="generated-file-shared")
