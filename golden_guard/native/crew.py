"""Threads that start programs, all of which end when the work does, or on Ctrl-C."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")


class Crew:
    def __init__(self) -> None:
        self.size = os.cpu_count() or 1
        self.pool = ThreadPoolExecutor(self.size)
        self._running: set[int] = set()
        self._is_over = False

    def __enter__(self) -> Crew:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over = True
        for group in list(self._running):
            _kill(group)
        self.pool.shutdown(cancel_futures=True)

    def each(self, work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
        return list(self.pool.map(work, items))

    def run(
        self,
        command: Sequence[Path | str],
        folder: Path,
        variables: Mapping[str, str],
        out: BinaryIO,
    ) -> int:
        with subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
            start_new_session=True,
        ) as process:
            try:
                self._running.add(process.pid)
                if self._is_over:
                    raise CancelledError
                return process.wait()
            finally:
                self._running.discard(process.pid)
                _kill(process.pid)


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
