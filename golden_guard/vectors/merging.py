"""What is frozen when two branches each have vectors of their own."""

from __future__ import annotations

from dataclasses import dataclass, replace

from golden_guard.results.result import Change, ChangeKind
from golden_guard.vectors.diff import changes
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class Merge:
    ours: Vectors
    theirs: Vectors
    base: Vectors | None

    def frozen(self) -> Vectors:
        """Every scene of either side; from the side that moved it, where only one did."""
        only_theirs = self._moved_by(self.theirs) - self._moved_by(self.ours)
        scenes = {**self.theirs.by_name, **self.ours.by_name}
        scenes |= {scene.name: scene for scene in self.theirs.scenes if scene.name in only_theirs}
        old = self.base.reason if self.base else None
        reasons = (side.reason for side in (self.ours, self.theirs) if side.reason != old)
        reason = "; ".join(dict.fromkeys(filter(None, reasons))) or old
        return replace(self.ours, scenes=tuple(scenes.values()), reason=reason)

    def changes(self, new: Vectors) -> list[Change]:
        """Those that neither side has made, and so given its reason for."""
        from_ours, from_theirs = changes(self.ours, new), changes(self.theirs, new)
        found: dict[tuple[ChangeKind, str], Change] = {}
        for mine, other, others in (
            (from_ours, self.theirs, from_theirs),
            (from_theirs, self.ours, from_ours),
        ):
            settled = set(map(_subject, changes(self.base, other))) - set(map(_subject, others))
            found |= {_subject(c): c for c in mine if _subject(c) not in {*settled, *found}}
        return list(found.values())

    def _moved_by(self, side: Vectors) -> set[str | None]:
        return {
            change.scene for change in changes(self.base, side) if change.sort is ChangeKind.MOVED
        }


def _subject(change: Change) -> tuple[ChangeKind, str]:
    return change.sort, change.scene or change.fact
