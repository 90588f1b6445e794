"""Remembers what was worked out from a config, for as long as all that it rests on is the same.

That is the config, the files that it names, what the caller adds, and this installation of
golden-guard. A memo that is damaged, half written or not writable costs time, and nothing else.
This module imports neither NumPy nor pydantic, since doing without them is what a memo is for.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from golden_guard.config.layout import Layout
from golden_guard.git import names
from golden_guard.support.cache_folder import cache_folder
from golden_guard.support.files import SHIPPED, display_path, join_path, user_path

_T = TypeVar("_T")

MAX_BYTES = 2**24  # of one memo
_SLOT_DIGITS = 3  # Memos share 4,096 files, so that the folder never needs tidying.


class Memo(Generic[_T]):
    def __init__(self, layout: Layout, subject: str, *rests_on: object) -> None:
        """`rests_on` is compared by its repr, which tells 1 from 1.0 and takes NaN for NaN."""
        self._folder, path = layout.folder, layout.config.path
        # A commit's folder is never seen again, so it must not displace the work tree's memo.
        self._is_worth_keeping = path == user_path(path)
        slot = _digest(ascii((subject, path)).encode()).hex()[:_SLOT_DIGITS]
        self._file = cache_folder() / "memos" / slot
        key = (subject, layout.config, display_path(path), _installation(), rests_on)
        self._key = _digest(ascii(key).encode())

    def recall(self) -> _T | None:
        with suppress(OSError):
            data = self._file.read_bytes()
            seal, content = data[: len(self._key)], data[len(self._key) :]
            if seal == _digest(self._key + content):
                value: _T
                value, files = pickle.loads(content)
                if all(map(self._is_there, files)):
                    return value
        return None

    def keep(self, value: _T, files: Iterable[str]) -> None:
        """Keep a value that holds while these files exist, under their names from the config."""
        if not self._is_worth_keeping:
            return
        content = pickle.dumps((value, list(files)))
        if len(content) <= MAX_BYTES:
            with suppress(OSError):
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.write_bytes(_digest(self._key + content) + content)

    def _is_there(self, name: str) -> bool:
        exists = join_path(self._folder, name).is_file()
        return exists and names.as_stored(self._folder, name) == name


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


@cache
def _installation() -> bytes:
    """Return a digest that changes with our code, with Python, and when a library is installed."""
    own = [*_versions(str(Path(__file__).parents[1])), *_versions(str(SHIPPED / "scenes"))]
    libraries = (path for path in sys.path if path.endswith("-packages") and os.path.isdir(path))
    installed = [(path, os.stat(path).st_mtime_ns) for path in libraries]
    return _digest(ascii((sorted(own), sys.version, sys.path, installed)).encode())


def _versions(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                status = entry.stat()
                yield entry.path, status.st_size, status.st_mtime_ns
            elif entry.name != "__pycache__":
                yield from _versions(entry.path)
