"""Imports the project afresh with modules edited, and keeps that code from changing it."""

from __future__ import annotations

import functools
import os
import sys
from pathlib import Path
from typing import Any

from . import importing

_CHANGES = ("os.remove", "os.rmdir", "os.truncate", "shutil.rmtree")
_STARTS = ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn")


def edit(root: str, sources: dict[str, str]) -> None:
    forbid_changes(Path(root))
    importing.start_over({Path(path).resolve(): text for path, text in sources.items()})


@functools.lru_cache(maxsize=None)
def forbid_changes(root: Path) -> None:
    """A wrong table that an edit saved as a cache would outlive the search."""

    def is_inside(name: Any) -> bool:
        if isinstance(name, int):  # a file that is open already
            return False
        path = Path(os.path.realpath(os.fsdecode(name)))
        return root in path.parents and not importing.is_installed(path)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        names = arguments[:2] if event == "os.rename" else arguments[:1]
        changes = writes or event in (*_CHANGES, "os.rename", "os.mkdir")
        if event in _STARTS or (changes and any(map(is_inside, names))):
            raise PermissionError("an edited reference may not change the project")

    sys.addaudithook(audit)
