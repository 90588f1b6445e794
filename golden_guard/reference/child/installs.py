"""Makes an install of the project give the files that are being judged.

An editable install names one work tree for good, and the verdict may be on another: a linked work
tree, or the copy of what would be committed. A plain install is a copy that no edit reaches.
"""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Sequence

from . import copies
from .importing import is_installed

_WRITTEN_BY_THE_BUILD = ("_version", "version")


class Redirector:
    def __init__(self, root: str, other_trees: Sequence[str], projects: Sequence[str]) -> None:
        self._root = Path(root)
        self._trees = {self._root, *map(Path, other_trees)}
        self._sources = copies.sources(self._root, self._trees, projects)
        self._copies: dict[str, Path] = {}  # the installed folder of each redirected package

    def install(self) -> None:
        if len(self._trees) > 1 or self._sources:
            sys.path[:] = map(self._ours, sys.path)
            sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, search: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Let the other finders look, and redirect what they find. Submodules follow."""
        is_in_a_library = search is not None and all(is_installed(Path(f)) for f in search)
        if is_in_a_library and name not in self._sources:
            return None
        finders = (f for f in sys.meta_path if f is not self and hasattr(f, "find_spec"))
        spec = next(filter(None, (f.find_spec(name, search, target) for f in finders)), None)
        if spec is None:
            return self._built_for_the_copy(name)
        if spec.origin is None or not spec.has_location:
            return spec
        if name in self._sources and is_installed(Path(spec.origin)):
            self._copies[name] = Path(spec.origin).parent
            source = self._sources[name]
            ours = str(source / "__init__.py" if source.is_dir() else source)
        else:
            ours = self._ours(spec.origin)
        return spec if ours == spec.origin else importlib.util.spec_from_file_location(name, ours)

    def _ours(self, name: str) -> str:
        path = Path(name).resolve()
        tree = next((folder for folder in (path, *path.parents) if folder in self._trees), None)
        if tree is None or is_installed(path):
            return name
        ours = self._root / path.relative_to(tree)
        return str(ours) if ours.exists() else name

    def _built_for_the_copy(self, name: str) -> ModuleSpec | None:
        """Find what only the copy can have. Any other module of it was deleted from the project."""
        for package, folder in self._copies.items():
            if name.startswith(f"{package}."):
                *between, last = name[len(package) + 1 :].split(".")
                spec = PathFinder.find_spec(name, [str(folder.joinpath(*between))])
                is_compiled = spec is not None and isinstance(spec.loader, ExtensionFileLoader)
                return spec if is_compiled or last in _WRITTEN_BY_THE_BUILD else None
        return None
