"""`check`: regenerates the vectors from the files on disk, and compares them with the frozen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from golden_guard.freshness import parallel, weakening
from golden_guard.git import work_tree
from golden_guard.results.result import Result, merge


def check(configs: Sequence[Path], meanwhile: Callable[[], object] | None = None) -> Result:
    checked = merge(parallel.check_each(configs, meanwhile))
    return weakening.fail_since_head(checked, work_tree.edited(configs))
