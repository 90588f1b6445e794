"""Shows long work on standard error: one redrawn line on a terminal, else a line now and then."""

from __future__ import annotations

import shutil
import threading
import time
from typing import TextIO

from golden_guard.support import progress, words

# Seconds until the first line, and between lines.
ON_A_TERMINAL = 1.0, 0.2
IN_A_LOG = 5.0, 10.0

_BAR = 20  # columns
_ERASE = "\r\x1b[K"


class ProgressLine:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._is_terminal = stream, stream.isatty()
        self._lock, self._is_drawn = threading.Lock(), False
        self._ticker: threading.Thread | None = None
        self._tasks: list[progress.Task] = []

    def notice(self, tasks: list[progress.Task]) -> None:
        """Take the tasks under way. With none, erase the line before anything else is printed."""
        with self._lock:
            self._tasks = tasks
            if self._ticker is None:
                self._ticker = threading.Thread(target=self._tick, daemon=True)
                self._ticker.start()
            if self._is_drawn and not tasks:
                self._write(_ERASE)
                self._is_drawn = False

    def draw(self) -> bool:
        """Show the tasks under way, and return whether there were any."""
        with self._lock:
            tasks = list(self._tasks)
            text = words.printable("; ".join(map(_described, tasks)))
            if text and self._is_terminal:
                text = _bar(tasks[-1]) + text
                self._write(_ERASE + words.shortened(text, shutil.get_terminal_size().columns - 1))
                self._is_drawn = True
            elif text:
                self._write(f"golden-guard: {text}\n")
        return bool(text)

    def _tick(self) -> None:
        first, later = ON_A_TERMINAL if self._is_terminal else IN_A_LOG
        time.sleep(first)
        while True:
            time.sleep(later if self.draw() else ON_A_TERMINAL[1])

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()


def _described(task: progress.Task) -> str:
    return f"{task.what} ({task.done:,} of {task.total:,})" if task.total else task.what


def _bar(task: progress.Task) -> str:
    return f"[{'#' * (_BAR * task.done // task.total):-<{_BAR}}] " if task.total else ""
