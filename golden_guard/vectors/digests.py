"""Digests of users' files that a checkout or a formatter does not change. Imports no NumPy."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, normalised
from golden_guard.support.findings import Kind, Place
from golden_guard.support.yaml_document import read_yaml


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(path: Path) -> str:
    return digest(_read(path))


def unformatted_digest(path: Path) -> str:
    """Of what a file says, less how it is laid out. For most files it is their `file_digest`."""
    data = _read(path)
    with suppress(FindingsError, ValueError, RecursionError):  # what does not parse is plain text
        if path.suffix.lower() == ".json":
            return digest(json.dumps(json.loads(data), sort_keys=True).encode())
        if path.suffix.lower() in (".yaml", ".yml"):
            comments = re.findall(r"\w+", " ".join(re.findall(r"#.*", data.decode())))
            return digest(json.dumps([read_yaml(path).data, comments]).encode())
    if b"\0" in data:
        return digest(data)
    # As end-of-file-fixer leaves it.
    return digest(text + b"\n" if (text := data.rstrip(b"\n")) else b"")


def _read(path: Path) -> bytes:
    try:
        return normalised(path.read_bytes())
    except OSError as error:
        fact = f"cannot be read: {error.strerror}."
        raise FindingsError(
            Place(display_path(path)).finding(fact, kind=Kind.COULD_NOT_CHECK)
        ) from None
