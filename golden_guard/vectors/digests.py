"""Digests of users' files that a checkout or a formatter does not change. Imports no NumPy."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from golden_guard.support.errors import FindingsError
from golden_guard.support.files import MAX_TEXT_BYTES, normalised, read_bytes, unreadable
from golden_guard.support.findings import Kind
from golden_guard.support.yaml_document import read_yaml

CHUNK_BYTES = 2**18
_DIGITS = 16


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGITS]


def file_digest(path: Path) -> str:
    return _streamed(path, lambda text: text)


def unformatted_digest(path: Path) -> str:
    """Digest what a file says, less its layout. For most files that is their `file_digest`."""
    with suppress(FindingsError, ValueError, RecursionError):  # what does not parse is plain text
        if path.suffix.lower() == ".json":
            data = read_bytes(path, MAX_TEXT_BYTES)
            return digest(json.dumps(json.loads(data), sort_keys=True).encode())
        if path.suffix.lower() in (".yaml", ".yml"):
            text = read_bytes(path, MAX_TEXT_BYTES).decode()
            comments = re.findall(r"\w+", " ".join(re.findall(r"#.*", text)))
            return digest(json.dumps([read_yaml(path).data, comments]).encode())
    return _streamed(path, _with_one_last_line_end)


def _with_one_last_line_end(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the text as end-of-file-fixer leaves it."""
    held, is_empty = 0, True
    for chunk in chunks:
        if text := chunk.rstrip(b"\n"):
            yield from (b"\n" * held, text)
            held, is_empty = 0, False
        held += len(chunk) - len(text)
    if not is_empty:
        yield b"\n"


def _streamed(path: Path, tidied: Callable[[Iterator[bytes]], Iterator[bytes]]) -> str:
    """Digest a text with its line ends as LF and tidied, and a file with a NUL byte as it is."""
    start = list(islice(_chunks(path), 2))
    is_whole = len(start) < 2  # Most files are one chunk, and need be read only once.
    probed, chunks = (iter(start) if is_whole else _chunks(path) for _ in range(2))
    if not any(b"\0" in chunk for chunk in probed):
        chunks = tidied(map(normalised, chunks))
    found = hashlib.sha256()
    for chunk in chunks:
        found.update(chunk)
    return found.hexdigest()[:_DIGITS]


def _chunks(path: Path) -> Iterator[bytes]:
    """Yield a file's bytes, and never part a CR from the LF that follows it."""
    try:
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                is_parted = chunk.endswith(b"\r") and file.peek(1).startswith(b"\n")
                yield chunk + file.read(1) if is_parted else chunk
    except OSError as error:
        raise unreadable(path, error, Kind.COULD_NOT_CHECK) from None
