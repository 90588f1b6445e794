"""Notes which files the user's code reads, and whether it may read others that we cannot see."""

from __future__ import annotations

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import FrameType
from typing import Any

from . import importing

_LISTING_EVENTS = ("os.listdir", "os.scandir")
_NATIVE_EVENTS = ("ctypes.dlopen", "sqlite3.connect")
_PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork")
_PROGRAM_MODULES = ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver")

_read: set[str] = set()
_written: set[str] = set()
_unseen: set[str] = set()
_modules_at_start: set[str] = set()


def install() -> None:
    _modules_at_start.update(sys.modules)
    sys.addaudithook(_note)


def read() -> list[str]:
    """Return the files that it tried to read, and the folders that it listed."""
    return sorted(_read)


def unseen_reads() -> str | None:
    """Return "any" if the project's code started a program, and "data" if native code ran."""
    if "any" in _unseen:
        return "any"
    return "data" if _unseen or any(map(_may_open_files, list(sys.modules))) else None


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        name, _, flags = arguments
        path = os.path.abspath(os.fsdecode(name))
        # What it reads back after writing it is a cache or a scratch file, and no source.
        if flags & (os.O_TRUNC | os.O_EXCL):
            _written.add(path)
        elif path not in _written and not flags & os.O_WRONLY:
            _read.add(path)
    elif event in _LISTING_EVENTS and not isinstance(arguments[0], int):
        if _is_asked_by_the_project(sys._getframe(1)):
            _read.add(os.path.abspath(os.fsdecode(arguments[0] or ".")))
    elif event in _PROGRAM_EVENTS:
        _unseen.add("any" if _is_asked_by_the_project(sys._getframe(1)) else "data")
    elif event in _NATIVE_EVENTS:
        _unseen.add("data")


def _is_asked_by_the_project(frame: FrameType | None) -> bool:
    """Tell the project's own request from that of a library, or of the import system."""
    while frame is not None:
        file = frame.f_code.co_filename
        if "importlib" in file or importing.is_in_site_packages(Path(file)):
            return False
        if os.path.realpath(file) in importing.imported:
            return True
        frame = frame.f_back
    return False


def _may_open_files(name: str) -> bool:
    """Return whether this module may open files unseen. NumPy and the standard library do not."""
    if name in _modules_at_start or name.partition(".")[0] == "numpy":
        return False
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    if not (isinstance(file, str) and file.endswith(tuple(EXTENSION_SUFFIXES))):
        return name in _PROGRAM_MODULES
    return not importing.is_standard(Path(file).resolve())
