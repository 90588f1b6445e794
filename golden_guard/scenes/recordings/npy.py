"""An array in an NPY file or in an NPZ archive, of which only the rows asked for are read."""

from __future__ import annotations

import math
import shutil
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.support import words
from golden_guard.support.frozen import frozen

# How NumPy begins the errors that are not about the text of an NPY file's header.
_READABLE_ERRORS = ("EOF: reading", "the magic string")
_SILENCING = Lock()  # The filters of warnings belong to the process.


@frozen
class StoredArray:
    path: Path
    member: str | None
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    is_fortran: bool
    offset: int

    @classmethod
    def of(cls, path: Path, member: str | None) -> StoredArray:
        with _opened(path, member) as (file, size):
            shape, is_fortran, dtype = _header(file)
            offset = file.tell()
        if dtype.hasobject:
            raise _not_whole("Object arrays are pickles, which could run any code")
        declared = math.prod(shape) * dtype.itemsize
        if size - offset < declared:
            raise _not_whole(f"it is cut off at {size - offset:,} of {declared:,} bytes")
        if unread := size - offset - declared:
            raise InvalidValueError(
                f"this has {words.count(unread, 'byte')} more than its header declares, so it is "
                "damaged or holds several arrays. Save it again, as one array."
            )
        return cls(path, member, shape or (1,), dtype, is_fortran, offset)

    def no_rows(self) -> Array:
        return np.zeros((0, *self.shape[1:]), self.dtype)

    def blocks(self, rows: range) -> Iterator[Array]:
        """Yield the rows of a range, as many at a time as its step."""
        with _opened(self.path, self.member) as (file, _), ExitStack() as stack:
            if self.is_fortran and self.member:
                # Each column is a run of its own, and going back in an archive starts it over.
                shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
            for first in rows:
                yield self._rows(file, first, min(rows.step, rows.stop - first))

    def _rows(self, file: IO[bytes], first: int, count: int) -> Array:
        width, size = math.prod(self.shape[1:]), self.dtype.itemsize
        runs = [(first * width, count * width)]
        if self.is_fortran:
            runs = [(column * self.shape[0] + first, count) for column in range(width)]
        data = bytearray()
        for start, length in runs:
            file.seek(self.offset + start * size)
            data += file.read(length * size)
        if len(data) < count * width * size:
            raise _not_whole("it is cut off")
        shape = (count, *self.shape[1:])
        return np.ndarray(shape, self.dtype, data, order="F" if self.is_fortran else "C")


def members(path: Path) -> dict[str, str]:
    """Return the file of each array in an NPZ archive, by the array's name."""
    with _archive(path) as archive:
        return {name[:-4]: name for name in archive.namelist() if name.endswith(".npy")}


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    # zipfile raises RuntimeError for a password, and for a compression that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError):
        raise InvalidValueError("this is not a whole NPZ file. Save it again.") from None


@contextmanager
def _opened(path: Path, member: str | None) -> Iterator[tuple[IO[bytes], int]]:
    if member is None:
        with path.open("rb") as plain:
            yield plain, path.stat().st_size
    else:
        with _archive(path) as archive, archive.open(member) as file:
            yield file, archive.getinfo(member).file_size


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        with _SILENCING, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about the header's syntax.
            major, _ = npy.read_magic(file)
            read = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
            shape, is_fortran, dtype = read(file)
        if major == 3 and dtype.names:  # It differs from version 2 by having UTF-8 names.
            dtype.names = tuple(name.encode("latin-1").decode() for name in dtype.names)
        np.broadcast_to(np.zeros((), bool), shape)  # which raises for a shape that cannot be
    # NumPy evaluates the header as Python, and lets through whatever its tokenizer, its parser or
    # the values then raise: TokenError, TypeError, IndexError, RecursionError and more.
    except Exception as error:
        is_readable = str(error).startswith(_READABLE_ERRORS)
        cause = words.printable(str(error)) if is_readable else "its header is damaged"
        raise _not_whole(cause) from None
    return shape, is_fortran, dtype


def _not_whole(cause: str) -> InvalidValueError:
    return InvalidValueError(f"this is not a whole NPY file of numbers: {cause}. Save it again.")
