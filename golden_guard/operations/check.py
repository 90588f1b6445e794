"""`check`, of the files on disk."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.operations import side_by_side, unfrozen_checks
from golden_guard.result import Result, merge


def check(configs: Sequence[Path]) -> Result:
    return unfrozen_checks.on_disk(merge(check_each(configs)), configs)


def check_each(configs: Sequence[Path]) -> list[Result]:
    with side_by_side.started(configs) as team:
        from golden_guard.operations.recheck import recheck

        outcomes = team.each(recheck)
    return [Result(findings=o.findings) if isinstance(o, Stop) else o for o in outcomes]
