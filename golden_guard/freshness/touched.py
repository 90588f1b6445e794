"""Which of a twin's files differ from a commit's, and whose side each is on."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from golden_guard.config.layout import Layout
from golden_guard.freshness.frozen_twin import c_side
from golden_guard.git import work_tree
from golden_guard.native.build import user_files
from golden_guard.results.result import Side, Touched
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path, relative
from golden_guard.vectors.model import Vectors
from golden_guard.vectors.stamp import Stamp


def among(
    changed: Collection[Path], layout: Layout, stamp: Stamp, vectors: Vectors
) -> tuple[Touched, ...] | None:
    """Return the twin's changed files, or None if the config is too broken to name the C."""
    if not changed:
        return ()
    try:
        c = c_side(layout, vectors)
    except FindingsError:
        return None
    c_files = [*user_files.gather(c)[0], *(c.build.build_files if c.build else ())]
    stamped = [join_path(layout.folder, name) for name in (*stamp.sources, *stamp.opened)]
    # What is neither imported, opened nor watched is there because a scene names it.
    recordings = {join_path(layout.folder, n) for n in stamp.sources if not n.endswith(".py")}
    # Where a file has two roles, the later one here counts.
    sides = {
        **dict.fromkeys([*stamped, *sorted(layout.dependencies())], Side.PYTHON),
        **dict.fromkeys(sorted(c_files), Side.C),
        **dict.fromkeys([*layout.scene_files, *recordings - layout.dependencies()], Side.SCENES),
        **dict.fromkeys(filter(None, [layout.contract]), Side.CONTRACT),
        **({layout.json: Side.VECTORS} if layout.is_imported else {}),
        layout.config.path: Side.CONFIG,
    }
    root = work_tree.top_level(layout.folder) or layout.folder
    return tuple(
        Touched(side, relative(path, root))
        for path, side in sides.items()
        if path not in layout.generated.values()
        and any(place in changed for place in (path, path.resolve(), *path.parents))
    )
