"""An explanation in sentences, which state as a fact only what was checked on fresh inputs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from golden_guard.results.measures import Edit, Explanation, FurtherChange, Stage, Suspect
from golden_guard.support import words


class Statement(NamedTuple):
    sentence: str
    code: str = ""  # which follows it


def statements(found: Explanation) -> Iterator[Statement]:
    like, fix = found.python_like, found.c_fix
    if found.is_rounding:
        fact = "Every error is within what rounding to float32 does to this reference"
        yield Statement(f"{fact}, so the tolerance may be too fine. `tolerance: auto` measures it.")
    if like:
        checked = f"on the scenes and on {_inputs(like)}"
        fact = f"The C behaves like the Python with {_this(like)}, {checked}:"
        yield Statement(fact, _lines((like, *like.also)))
    elif found.python_suspects and found.python_suspects[0].change and not fix:
        fact = (
            "This edit of the Python gives the C's values on the scenes, but not on fresh inputs:"
        )
        yield Statement(fact, _lines(found.python_suspects[:1]))
    if first := found.first_difference:
        yield Statement(_where(found, first))
    if fix:
        verb = "make" if fix.also else "makes"
        checked = f"every scene and {_inputs(fix)} on {found.toolchain}"
        fact = f"{_this(fix).capitalize()} {verb} the C pass {checked}:"
        yield Statement(fact, _lines((fix, *fix.also)))
        if fix.still_failing:
            yield Statement(f"The C then still fails on {words.listed(fix.still_failing)}.")
        return
    if passing := [each for each in found.c_suspects if each.change]:
        breaks = passing[0].breaks
        but = f"it breaks {breaks}" if breaks else "was not borne out on fresh inputs"
        yield Statement(f"This edit makes the C pass the scenes, but {but}:", _lines(passing[:1]))
    elif found.c_suspects:
        fact = "No fix was found. These lines of the C are suspects, the likeliest first:"
        yield Statement(fact, "\n".join(f"{_place(s)}  {s.text}" for s in found.c_suspects))
    elif not (like or found.is_rounding):
        yield Statement("No edit of either side that was tried explains the failure.")
    if found.obstacle:
        yield Statement(f"The search ended early: {found.obstacle}")


def _where(found: Explanation, first: Stage) -> str:
    """Traces are compared on one scene and by value alone, so what they show is no proof."""
    before = found.stages[: found.stages.index(first)]
    differ = f"first differ at `{first.name}` ({_place(first.python)})"
    if not before:
        return f"The two sides seem to {differ}."
    last = before[-1]
    return (
        f"The two sides seem to agree up to `{last.name}` ({_place(last.python)}), and to {differ}."
    )


def _this(edit: Edit) -> str:
    return "these edits" if edit.also else "this edit"


def _inputs(edit: Edit) -> str:
    return words.count(edit.inputs, "fresh input")


def _lines(changes: Iterable[Edit | FurtherChange | Suspect]) -> str:
    return "\n".join(f"{_place(each)}  {each.change}" for each in changes)


def _place(at: Edit | FurtherChange | Suspect) -> str:
    return f"{at.file}:{at.line}"
