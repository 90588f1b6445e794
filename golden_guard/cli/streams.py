"""Standard output and standard error, made so that a failed write cannot hide the verdict."""

from __future__ import annotations

import io
import os
import sys
import time
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

STDOUT, STDERR = 1, 2

_SECONDS_BETWEEN_TRIES = 0.01


class _ErrorKeepingFile(io.FileIO):
    """A file that keeps a failed write's error instead of raising it, and drops what follows."""

    error: OSError | None = None

    def write(self, data: ReadableBuffer, /) -> int:
        unwritten = memoryview(data)
        size = len(unwritten)
        while unwritten and self.error is None:
            try:
                unwritten = unwritten[os.write(self.fileno(), unwritten) :]
            except BlockingIOError:  # whoever shares the pipe has made it non-blocking
                time.sleep(_SECONDS_BETWEEN_TRIES)
            except OSError as error:
                self.error = error
        return size


def reopened(stream: TextIO | None, descriptor: int) -> TextIO:
    """Return a stream to use in this one's place, whose writes never raise.

    Python gives None for a descriptor that was closed when it started.
    """
    if stream is None:
        # No later file may take its number, and as it is open for reading, writes still fail.
        os.dup2(os.open(os.devnull, os.O_RDONLY), descriptor)
    return io.TextIOWrapper(
        _ErrorKeepingFile(descriptor, "w", closefd=False),
        encoding=stream.encoding if stream else "utf-8",
        errors="backslashreplace",
        write_through=True,
    )


def install() -> None:
    """Replace both standard streams."""
    sys.stdout = reopened(sys.stdout, STDOUT)
    sys.stderr = reopened(sys.stderr, STDERR)


def write_error(stream: TextIO) -> OSError | None:
    """Return why something that was printed to this stream was lost, if anything was."""
    return stream.buffer.error if isinstance(stream.buffer, _ErrorKeepingFile) else None
