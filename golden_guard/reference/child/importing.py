"""Imports the project's modules as they are now, and notes which ones were used."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import sysconfig
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Callable, Iterator, Sequence

imported: dict[str, bytes] = {}  # by path, each as it was read

# Windows keeps the compiled modules of the standard library in a folder of their own.
_STANDARD_LIBRARY = {
    Path(sysconfig.get_path("stdlib")).resolve(),
    Path(sys.base_exec_prefix, "DLLs").resolve(),
}
_cached_code = SourceFileLoader.get_code
_overlays: dict[Path, str] = {}
_edit: dict[Path, str] = {}  # further overlays, which the next ones replace
_own_names: set[str] = set()  # of the project's modules, and of the packages that hold them


class Modules:
    """One import of the project's modules."""

    def __init__(self) -> None:
        self.by_name: dict[str, ModuleType] = {}
        self.by_path: dict[Path, ModuleType] = {}
        self.rewrite: Callable[[bytes, str], CodeType] | None = None


_in_use = [Modules()]


@contextmanager
def using(modules: Modules, rewrite: Callable[[bytes, str], CodeType] | None) -> Iterator[None]:
    """Make imports give these modules, and add those that they lack, as `rewrite` compiles them.

    No module of the project may have been imported outside such a block.
    """
    modules.rewrite = rewrite
    sys.modules.update(modules.by_name)
    _in_use.append(modules)
    try:
        yield
    finally:
        _in_use.pop()
        modules.by_name = {name: sys.modules.pop(name) for name in _own_names & sys.modules.keys()}


def install(folder: str, root: str) -> None:
    sys.path.insert(0, folder)
    sys.path.append(root)
    sys.meta_path.insert(0, _OverlayFinder())
    # Patched on the class, which editable installs and spec_from_file_location use too.
    setattr(SourceFileLoader, "get_code", _current_code)  # noqa: B010


def overlay(path: str, text: str) -> None:
    """Make the module at `path` read as `text`, whatever is on disk."""
    _overlays[Path(path).resolve()] = text


def start_over(sources: dict[Path, str]) -> None:
    """Forget the project's modules. From now on, those at these paths read as these texts."""
    for name in _own_names & sys.modules.keys():
        del sys.modules[name]
    _in_use[-1] = Modules()
    _edit.clear()
    _edit.update(sources)


def is_installed(path: Path) -> bool:
    return is_in_site_packages(path) or is_standard(path)


def is_third_party(package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None)
    return file is not None and is_in_site_packages(Path(file).resolve())


def is_in_site_packages(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def is_standard(path: Path) -> bool:
    return not _STANDARD_LIBRARY.isdisjoint(path.parents) and not is_in_site_packages(path)


def _current_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    # Bytecode is keyed by size and whole seconds, so a quick edit can leave it stale.
    path = Path(loader.path).resolve()
    if is_installed(path) or name.startswith(f"{__package__}."):  # We may run from a checkout.
        return _cached_code(loader, name)
    parts = name.split(".")
    _own_names.update(".".join(parts[:count]) for count in range(1, len(parts) + 1))
    return compiled(loader.path)


def compiled(file: str, source: bytes | None = None) -> CodeType:
    """Return the code of a file of the project. `source` stands for what is on disk."""
    path = Path(file).resolve()
    text = _edit.get(path, _overlays.get(path))
    if text is not None:
        source = text.encode()
    elif source is None:
        source = Path(file).read_bytes()
    imported.setdefault(str(path), source)
    rewrite = _in_use[-1].rewrite
    return rewrite(source, file) if rewrite else compile(source, file, "exec", dont_inherit=True)


class _OverlayFinder:
    """Finds a generated module that `update` has yet to write."""

    def find_spec(
        self, name: str, search: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for path in _overlays:
            if path.stem == name.rpartition(".")[2] and not path.exists():
                folders = sys.path if search is None else search
                if any(Path(folder).resolve() == path.parent for folder in folders):
                    return importlib.util.spec_from_file_location(name, path)
        return None


def load(where: str) -> ModuleType:
    """Import a module by its name, or by the absolute path of its file."""
    if not os.path.isabs(where):
        return importlib.import_module(where)
    path, by_path = Path(where).resolve(), _in_use[-1].by_path
    if path not in by_path:
        by_path[path] = _load_file(path)
    return by_path[path]


def _load_file(path: Path) -> ModuleType:
    parts = [] if path.stem == "__init__" else [path.stem]
    top = path.parent
    while (top / "__init__.py").is_file() and top.name.isidentifier():
        parts.insert(0, top.name)
        top = top.parent
    # A module that is named like its package would hide the package, if its folder were searched.
    hides = top != path.parent and (path.parent / f"{parts[0]}.py").is_file()
    for folder in (top,) if hides else (top, path.parent):
        if str(folder) not in sys.path:
            sys.path.insert(1, str(folder))
    if parts and all(part.isidentifier() for part in parts) and _leads_to(parts[0], path):
        return importlib.import_module(".".join(parts))
    # Its name is taken (signal.py) or is no name (log-mel.py).
    spec = importlib.util.spec_from_file_location(f"_user_file_{len(_in_use[-1].by_path)}", path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _leads_to(top_name: str, path: Path) -> bool:
    spec = importlib.util.find_spec(top_name)
    if spec is None or spec.origin is None:
        return False
    origin = Path(spec.origin).resolve()
    return origin == path or (origin.name == "__init__.py" and origin.parent in path.parents)
