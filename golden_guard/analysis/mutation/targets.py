"""Which of the files in a build are the user's own to mutate."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.config.layout import Layout
from golden_guard.git import work_tree
from golden_guard.support import words
from golden_guard.support.errors import Problems
from golden_guard.support.files import join_path, relative
from golden_guard.support.vendors import VENDOR_FOLDER


def chosen(
    sources: Sequence[SourceFile], patterns: Sequence[str] | None, layout: Layout
) -> list[SourceFile]:
    """Return the files to mutate. One that `c.mutate` names outright counts wherever it lies."""
    own = [source for source in sources if _is_own(source.path, layout)]
    if patterns is None:
        return own
    problems, found = Problems(), set[SourceFile]()
    for number, pattern in enumerate(patterns):
        paths = layout.matching(pattern)
        named = [s for s in sources if s.path == join_path(layout.folder, pattern)]
        matched = named or [s for s in own if s.path in paths]
        found.update(matched)
        if not matched:
            known = words.suggest(pattern, (relative(s.path, layout.folder) for s in own))
            fact = f"{pattern} matches no file of yours in this build.{known}"
            place = layout.config.place("c", "mutate", number)
            problems.add(place.finding(fact, code="mutate-matches-nothing"))
    problems.raise_if_any()
    return [source for source in sources if source in found]


def _is_own(path: Path, layout: Layout) -> bool:
    top = work_tree.top_level(layout.folder)
    folders = Path(relative(path.parent, layout.folder)).parts
    if path in layout.generated.values() or any(map(VENDOR_FOLDER.fullmatch, folders)):
        return False
    # A submodule has a work tree of its own.
    return not top or (
        work_tree.top_level(path.resolve().parent) == top
        and bool(work_tree.without_ignored(top, [path]))
    )
