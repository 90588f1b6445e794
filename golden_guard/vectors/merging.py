"""What is frozen when two branches each have vectors of their own."""

from __future__ import annotations

from dataclasses import replace

from golden_guard.results.result import Change, ChangeKind
from golden_guard.support.frozen import frozen
from golden_guard.vectors.diff import changes
from golden_guard.vectors.model import Vectors


@frozen
class Merge:
    ours: Vectors
    theirs: Vectors
    base: Vectors | None

    def frozen(self) -> Vectors:
        """Return every scene of either side. One that a single side moved comes from that side."""
        only_theirs = self._moved_by(self.theirs) - self._moved_by(self.ours)
        scenes = {**self.theirs.by_name, **self.ours.by_name}
        scenes |= {scene.name: scene for scene in self.theirs.scenes if scene.name in only_theirs}
        old = self.base.reason if self.base else None
        reasons = (side.reason for side in (self.ours, self.theirs) if side.reason != old)
        reason = "; ".join(dict.fromkeys(filter(None, reasons))) or old
        return replace(self.ours, scenes=tuple(scenes.values()), reason=reason)

    def changes(self, new: Vectors) -> list[Change]:
        """Return the changes that neither side has already made, and given its reason for."""
        from_ours, from_theirs = changes(self.ours, new), changes(self.theirs, new)
        made_by_ours = _keys(changes(self.base, self.ours)) - _keys(from_ours)
        made_by_theirs = _keys(changes(self.base, self.theirs)) - _keys(from_theirs)
        found = {_key(c): c for c in from_ours if _key(c) not in made_by_theirs}
        settled = made_by_ours | found.keys()
        found |= {_key(c): c for c in from_theirs if _key(c) not in settled}
        return list(found.values())

    def _moved_by(self, side: Vectors) -> set[str | None]:
        return {c.scene for c in changes(self.base, side) if c.sort is ChangeKind.MOVED}


def _keys(found: list[Change]) -> set[tuple[ChangeKind, str]]:
    return set(map(_key, found))


def _key(change: Change) -> tuple[ChangeKind, str]:
    return change.sort, change.scene or change.fact
