"""`check`, of the files on disk."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from golden_guard.freshness import parallel, weakening
from golden_guard.results.result import Result, merge


def check(configs: Sequence[Path]) -> Result:
    return weakening.failing_on_disk(merge(parallel.check_each(configs)), configs)
