"""`run`: `check`, then `test`, and after a failure `explain`."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from golden_guard.commands.check import check
from golden_guard.config.discovery import twin_name
from golden_guard.results.result import Result, merge
from golden_guard.support.findings import Exit, Kind


def run(configs: Sequence[Path], compilers: Sequence[str], explain: bool) -> Result:
    # Only the import can overlap the check, since the user's Python may write to the C's files.
    checked = check(configs, meanwhile=lambda: import_module("golden_guard.commands.test"))
    from golden_guard.commands.test import test

    # Where the stamps hold, the C can be tested even though the reference moved or cannot run.
    blocked = {f.twin for f in checked.findings if f.kind in (Kind.CONFIG, Kind.STALE)}
    testable = [config for config in configs if twin_name(config) not in blocked]
    tested = test(testable, compilers, scenes=(), dump_file=None)
    if explain and tested.exit is not Exit.OK:
        # A green run does not even import the analyses.
        from golden_guard.analysis.explanation import SECONDS
        from golden_guard.commands.explain import explained

        tested = explained(tested, testable, SECONDS, is_whole=True)
    return merge([checked, tested], tested.name)
