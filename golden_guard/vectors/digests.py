"""Digests of users' files that a checkout or a formatter does not change. Imports no NumPy."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from golden_guard.support.errors import FindingsError
from golden_guard.support.files import normalised, unreadable
from golden_guard.support.findings import Kind
from golden_guard.support.yaml_document import read_yaml


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(path: Path) -> str:
    return digest(_read(path))


def unformatted_digest(path: Path) -> str:
    """Digest what a file says, less its layout. For most files that is their `file_digest`."""
    data = _read(path)
    with suppress(FindingsError, ValueError, RecursionError):  # what does not parse is plain text
        if path.suffix.lower() == ".json":
            return digest(json.dumps(json.loads(data), sort_keys=True).encode())
        if path.suffix.lower() in (".yaml", ".yml"):
            comments = re.findall(r"\w+", " ".join(re.findall(r"#.*", data.decode())))
            return digest(json.dumps([read_yaml(path).data, comments]).encode())
    if b"\0" in data:
        return digest(data)
    text = data.rstrip(b"\n")
    return digest(text + b"\n" if text else b"")  # as end-of-file-fixer leaves it


def _read(path: Path) -> bytes:
    try:
        return normalised(path.read_bytes())
    except OSError as error:
        raise unreadable(path, error, Kind.COULD_NOT_CHECK) from None
