"""Whether scenes from the project are fit to add."""

from __future__ import annotations

from collections.abc import Callable

from golden_guard.init.reuse.rehearsal import Rehearsal
from golden_guard.model.scene import Scene
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Kind
from golden_guard.twin import Twin


def tried(rehearsal: Rehearsal, twin: Twin, is_new: Callable[[Scene], bool]) -> list[str]:
    """Return a note if the two sides disagree on the new scenes, which is worth knowing.

    Raise FindingsError if the C crashes on one or refuses it: that may be no input for this C.
    """
    vectors = rehearsal.freeze(twin, is_new)
    rehearsal.require_repeatable(twin, vectors)
    findings = rehearsal.test(twin, vectors).findings
    if others := [f for f in findings if f.kind is not Kind.MISMATCH]:
        raise FindingsError(*others)
    failed = [name for f in findings for name in f.scenes or [f.scene] if name]
    where = words.in_scenes(list(dict.fromkeys(failed)))
    return [f"The two sides already disagree {where}."] if failed else []


def why(error: FindingsError) -> str:
    return words.one_line(error.findings[0].message)
