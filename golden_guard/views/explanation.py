"""An explanation in sentences, which state as a fact only what was checked on fresh inputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from golden_guard.results.measures import Edit, Explanation
from golden_guard.support import words


class Statement(NamedTuple):
    sentence: str
    code: str = ""  # which follows it


def statements(found: Explanation) -> Iterator[Statement]:
    if like := found.python_like:
        checked = f"on every scene that gives values and on {_inputs(like)}"
        fact = f"The C behaves like the Python with this edit, {checked}:"
        yield Statement(fact, _placed(like))
    if fix := found.c_fix:
        fact = f"This edit makes the C pass every scene and {_inputs(fix)}:"
        yield Statement(fact, _placed(fix))
        return
    if found.c_suspects:
        lines = words.listed(f"{each.file}:{each.line}" for each in found.c_suspects)
        yield Statement(f"No fix was found. Suspect {lines}, where edits bring the C closer.")
    elif not like:
        yield Statement("No single edit of either side explains the failure.")
    if found.python_suspects and not like:
        fact = "An edit here gives the C's values on the scenes, but not on fresh inputs:"
        yield Statement(
            fact, "\n".join(f"{s.file}:{s.line}  {s.text}" for s in found.python_suspects)
        )
    if found.obstacle:
        yield Statement(f"The search ended early: {found.obstacle}")


def _inputs(edit: Edit) -> str:
    return words.count(edit.inputs, "fresh input")


def _placed(edit: Edit) -> str:
    return f"{edit.file}:{edit.line}  {edit.change}"
