"""The files of the user's project, and which of them are newer than something made from them."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from golden_guard.git import work_tree
from golden_guard.git.command import ask
from golden_guard.support.errors import FindingsError
from golden_guard.support.invocation import remembered

# The first kind builds what lies below it. The second is included from anywhere.
BUILD_FILE = re.compile(
    r"CMakeLists\.txt|CMake(User)?Presets\.json|platformio\.ini|sdkconfig(?!\.old$).*|Kconfig.*"
    r"|meson\.build|meson[._]options(\.txt)?|(GNUm|M|m)akefile(\.am)?|configure\.ac|SCons\w+"
    r"|library\.(json|properties)|idf_component\.yml|west\.yml|\.cproject|BUILD\.bazel"
)
INCLUDED_BUILD_FILE = re.compile(r".*\.(cmake|mk|mak|conf|overlay|dtsi?|h\.in|hpp\.in)|.*defconfig")


@remembered
def below(root: Path) -> list[Path]:
    """Return the files that git tracks or could track. Outside git, that is all that show."""
    if work_tree.top_level(root):
        listed = work_tree.files(root)
        modules = (below(path) for path in listed if os.path.lexists(f"{path}/.git"))
        return [*listed, *(path for module in modules for path in module)]
    found = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(folder, name) for name in names]
    return sorted(found)


def last_commit(product: Path) -> str | None:
    """Return the commit that gave this file its present content, if there is one."""
    with suppress(FindingsError):  # There may be no commit yet.
        if work_tree.top_level(product.parent):
            where = ("--", f":(literal){product.name}")
            commit = ask(product.parent, "log", "-1", "--format=%H", *where)
            if commit and not ask(product.parent, "status", "--porcelain", "--ignored", *where):
                return commit
    return None


def newer_than(product: Path, inputs: Collection[Path]) -> list[Path]:
    """Return the inputs that changed after the product was made.

    A checkout dates files in no useful order, so history decides for a committed product.
    """
    made = product.stat().st_mtime_ns
    later = {path for path in inputs if path.is_file() and path.stat().st_mtime_ns > made}
    top = work_tree.top_level(product.parent)
    if top and inputs and (commit := last_commit(product)):
        changed = work_tree.changed_since(top, commit)
        later -= work_tree.without_ignored(top, later)
        later |= {path for path in inputs if not changed.isdisjoint([path, *path.parents])}
    return sorted(later)
