"""The vectors file as a whole: its format, its stamp and its own digest. Imports no NumPy."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from golden_guard.config.declared_checks import DeclaredChecks
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import GENERATED_MARK, display_path, normalised
from golden_guard.support.findings import Kind, Place
from golden_guard.support.frozen import frozen
from golden_guard.vectors import json_layout
from golden_guard.vectors.digests import digest
from golden_guard.vectors.stamp import Stamp

FORMAT = 2

_END_OF_STAMP = '\n  },\n  "scenes": ['
_TEXT_DIGEST = re.compile(rb',\n    "text": "(\w+)"(?=%b)' % re.escape(_END_OF_STAMP.encode()))


class Damaged(Exception):
    """The file is not as `update` wrote it. The text says how, to follow the file's name."""

    def __init__(self, how: str, line: int | None = None) -> None:
        super().__init__(how)
        self.line = line


@frozen
class Envelope:
    text: bytes
    stamp: Stamp
    content: str
    contract_hash: str
    scenes: int
    format: int  # as it was written
    constants: Mapping[str, Any]  # each number as a float
    checks: DeclaredChecks | None

    @property
    def is_current(self) -> bool:
        """Whether the header that was written with it is in the format that the harness reads."""
        return self.format == FORMAT


def seal(body: dict[str, Any], stamp: Stamp) -> str:
    """Return the file's text. The scenes come last, after all that a reviewer should see first."""
    data = {"format": FORMAT, "notice": f"{GENERATED_MARK}. Do not edit.", **body}
    parts = stamp.to_json()
    data |= {"stamp": parts, "scenes": data.pop("scenes")}
    parts["content"] = _content_digest(_parsed(json.dumps(data)))
    text = json_layout.dumps(data)
    entry = f',\n    "text": "{digest(text.encode())}"'
    return text.replace(_END_OF_STAMP, entry + _END_OF_STAMP, 1)


def read(path: Path) -> Envelope:
    try:
        return unseal(path.read_bytes(), path)
    except FileNotFoundError:
        raise Damaged("does not exist") from None
    except OSError as error:
        raise Damaged(f"cannot be read ({error.strerror})") from None


def unseal(text: bytes, path: Path) -> Envelope:
    try:
        head = _head_if_as_written(text)
        data = head or _parsed(text)
        _refuse_newer(data["format"], path)
        parts = data["stamp"]
        content = parts.pop("content")
        parts.pop("text", None)
        if not head and content != _content_digest(data):
            raise Damaged("was changed after `golden-guard update` wrote it")
        if data["format"] == 1:
            _migrate_format_1(data)
        return Envelope(
            text=text,
            stamp=Stamp.from_json(parts),
            content=content,
            contract_hash=data["contract_hash"],
            scenes=int(head["counts"]["scenes"]) if head else len(data["scenes"]),
            format=int(data["format"]),
            constants=dict(data["constants"]),
            checks=None if data["checks"] is None else DeclaredChecks.from_json(data["checks"]),
        )
    except json.JSONDecodeError as error:
        if b"\n<<<<<<< " in b"\n" + text:
            raise Damaged("holds the conflict markers of a merge", error.lineno) from None
        raise Damaged(f"is not valid JSON ({error.msg})", error.lineno) from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise Damaged("does not hold golden-guard's vectors") from None


def _head_if_as_written(text: bytes) -> Any:
    """Return all but the scenes, which are slow to parse, if the text is just as it was written."""
    text = normalised(text)
    if not (entry := _TEXT_DIGEST.search(text)):
        return None
    head, rest = text[: entry.start()], memoryview(text)[entry.end() :]
    return _parsed(head + b"}}") if digest(head + rest) == entry[1].decode() else None


def _migrate_format_1(data: dict[str, Any]) -> None:
    """Fill in what format 1 does not record. All that it does record means the same today."""
    data["checks"] = None
    data["stamp"]["unseen_reads"] = "data"


def refuse_newer(path: Path) -> None:
    """Raise if the format is newer. Ask before blaming the config, which may have newer keys."""
    with suppress(Damaged):
        read(path)


def _refuse_newer(version: float, path: Path) -> None:
    if version > FORMAT:
        fact = f"these vectors have format {version:g}, and this golden-guard reads up to {FORMAT}."
        hint = "Upgrade golden-guard, in the pre-commit config and the workflow too."
        place = Place(display_path(path))
        raise FindingsError(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="format-too-new"))


def _parsed(text: str | bytes) -> Any:
    return json.loads(text, parse_int=float)  # some formatters write 1.0 as 1


def _content_digest(parsed: Any) -> str:
    return digest(json.dumps(parsed, sort_keys=True).encode())  # and some sort the keys
