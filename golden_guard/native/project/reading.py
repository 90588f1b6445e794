"""Opens the build that `c.build` names."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from golden_guard.config.c_settings import BuildSource
from golden_guard.native.project import cmake, written
from golden_guard.native.project.database import Database
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.invocation import remembered


def database_of(spec: BuildSource, home: Path, root: Path) -> Database:
    """Return the build, less what has no part in its `target`. `home` is the config's folder."""
    if spec.cmake:
        whole = _configured(join_path(home, spec.cmake), tuple(spec.options), home, root)
    else:
        assert spec.compile_commands
        whole = _current(join_path(home, spec.compile_commands), spec.refresh, home, root)
    return _for_target(whole, spec.target) if spec.target else whole


_configured = remembered(cmake.configured)
_current = remembered(written.current)


def _for_target(whole: Database, name: str) -> Database:
    known = sorted({entry.target for entry in whole.entries})
    if name not in known and name not in whole.targets:
        fact = f'c.build.target: the build has no target "{name}".{words.suggest(name, known)}'
        raise FindingsError(Finding(Kind.CONFIG, fact, code="build-target-unknown"))
    own = whole.targets[name].parts if whole.targets else {name}
    # A program that links a library may yet override or wrap one of its functions.
    users = {n: target for n, target in whole.targets.items() if name in target.parts}
    scope = {part for target in users.values() for part in target.parts} or set(known)
    files = {entry.file for entry in whole.entries if entry.target in own}
    entries = (
        entry for entry in whole.entries if entry.target in (own if entry.file in files else scope)
    )
    targets = {n: target for n, target in whole.targets.items() if n in scope}
    return replace(whole, entries=tuple(entries), targets=targets, own_targets=frozenset(own))
