"""Makes an editable install give the files that are being judged.

Such an install names one work tree for good. The verdict may be on another: a linked work tree,
or the copy of what would be committed.
"""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Sequence

from .importing import is_installed


class Redirector:
    def __init__(self, root: str, other_trees: Sequence[str]) -> None:
        self._root = Path(root)
        self._trees = {self._root, *map(Path, other_trees)}

    def install(self) -> None:
        if len(self._trees) > 1:
            sys.path[:] = map(self._ours, sys.path)
            sys.meta_path.insert(0, self)

    def _ours(self, name: str) -> str:
        path = Path(name).resolve()
        tree = next((folder for folder in (path, *path.parents) if folder in self._trees), None)
        if tree is None or is_installed(path):
            return name
        ours = self._root / path.relative_to(tree)
        return str(ours) if ours.exists() else name

    def find_spec(
        self, name: str, search: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """For installs that work through a finder of their own. Submodules follow their package."""
        if search is not None and all(is_installed(Path(folder)) for folder in search):
            return None
        finders = (f for f in sys.meta_path if f is not self and hasattr(f, "find_spec"))
        spec = next(filter(None, (f.find_spec(name, search, target) for f in finders)), None)
        if spec is None or spec.origin is None or not spec.has_location:
            return spec
        ours = self._ours(spec.origin)
        return spec if ours == spec.origin else importlib.util.spec_from_file_location(name, ours)
