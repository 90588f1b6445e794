"""Repeats a check that has passed, without working out again what only the config decides.

A check is a function of the twin's files and of what the user's Python answers. So if the files are
the same, and the Python gives the same bits for the same requests, the verdict is the same. All of
the user's code still runs. Only validating, generating inputs and comparing numbers are spared, and
with them importing NumPy and pydantic.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from golden_guard.config.layout import Layout
from golden_guard.config.memo import Memo
from golden_guard.freshness import stamps
from golden_guard.reference.replay import Exchange, ReplayingInterpreter
from golden_guard.results.result import Fresh, Result
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import Version, join_path, version_of
from golden_guard.support.frozen import frozen
from golden_guard.vectors import envelope
from golden_guard.vectors.digests import digest
from golden_guard.vectors.envelope import Damaged, Envelope


@frozen
class _Pass:
    exchanges: Sequence[Exchange]
    fresh: Fresh
    notes: Sequence[str]
    recordings: Mapping[Path, Version]


@frozen
class LastPass:
    """What is remembered of a twin's last passing check, if its files are as they were then."""

    layout: Layout
    sealed: Envelope
    changes: object  # when its files were last changed
    memo: Memo[_Pass]

    @classmethod
    def of(cls, layout: Layout) -> LastPass | None:
        """Return None for a twin that cannot pass. The full check says why."""
        try:
            sealed = envelope.read(layout.json)
            changes = _changes(layout, sealed)
            memo = Memo[_Pass](layout, "check", changes, _state(layout, sealed))
            return cls(layout, sealed, changes, memo)
        except (Damaged, FindingsError, OSError):
            return None

    def repeated(self, interpreter: ReplayingInterpreter) -> Result | None:
        """Return the passing result, or None if it takes the full check to tell."""
        layout, known = self.layout, self.memo.recall()
        if not (known and _are_unsaved(known.recordings)) or stamps.findings(layout, self.sealed):
            return None
        if not interpreter.replay(known.exchanges):
            return None
        undone = interpreter.undo_writes()
        imported = {Path(name) for name in dict(interpreter.recall("imported"))}
        used = layout.dependencies(imported - {layout.config.path.resolve()})
        stamped = {join_path(layout.folder, name) for name in self.sealed.stamp.sources}
        if used - stamped or _changes(layout, self.sealed) != self.changes:
            return None
        return Result(fresh=(known.fresh,), notes=(*known.notes, *undone))

    def keep(
        self,
        exchanges: Sequence[Exchange],
        fresh: Fresh,
        notes: Sequence[str],
        files: Iterable[str],
        recordings: Mapping[Path, Version],
    ) -> None:
        """Remember a pass, which rests on these `files` being there and on these `recordings`."""
        passed = _Pass(exchanges, fresh, notes, dict(recordings))
        self.memo.keep(passed, {*files, *self.sealed.stamp.sources})


def _changes(layout: Layout, sealed: Envelope) -> object:
    """Return what any write to a stamped file alters, even one that sets its date back."""
    names = (*sealed.stamp.sources, *sealed.stamp.generated)
    paths = (join_path(layout.folder, name) for name in names)
    statuses = (path.stat() for path in paths if path.is_file())
    return [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in statuses]


def _state(layout: Layout, sealed: Envelope) -> object:
    """Return what a full check would find on disk, apart from what the user's Python reads."""
    return (
        digest(sealed.text),
        sorted(sealed.stamp.globbed(layout)),
        stamps.changed_opened(layout, sealed),
        [bool(layout.matching(pattern)) for pattern in layout.watched],
    )


def _are_unsaved(files: Mapping[Path, Version]) -> bool:
    return all(path.is_file() and version_of(path) == was for path, was in files.items())
