"""An edit of the C, in the file's own bytes and as a patch that `git apply` takes."""

from __future__ import annotations

import codecs
import difflib
import os
from pathlib import Path

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.git import work_tree

_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def edited(data: bytes, mutant: Mutant) -> bytes:
    """Return the file with this edit. Its byte order mark and its line endings stay."""
    start, end = (_offset(data, mutant.source.raw, at) for at in (mutant.start, mutant.end))
    text = mutant.text.encode("latin-1")
    if b"\r\n" in data[start:end]:
        text = text.replace(b"\n", b"\r\n")
    return data[:start] + text + data[end:]


def _offset(data: bytes, raw: str, at: int) -> int:
    """Turn an offset in `raw`, which has no byte order mark and no CR, into one in the file."""
    ends = data.split(b"\n")[: raw.count("\n", 0, at)]
    mark = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    return mark + at + sum(line.endswith(b"\r") for line in ends)


def unified(path: Path, old: bytes, new: bytes) -> str:
    """Return the diff. Bytes that are not UTF-8 are kept as surrogates."""
    top = work_tree.top_level(path.parent) or Path.cwd()
    name = os.fsencode(Path(os.path.relpath(path, top)).as_posix())
    sides = ([line + b"\n" for line in data.split(b"\n")] for data in (old, new))
    before, after = ([*lines[:-1], *filter(None, [lines[-1][:-1]])] for lines in sides)
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name)
    text = b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)
    return text.decode(errors="surrogateescape")
