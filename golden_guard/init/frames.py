"""Finds out whether the reference takes a clip where the C takes one frame of it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from golden_guard.init import formulas
from golden_guard.init.c_values import Constant, CValues
from golden_guard.init.naming import likeness, snake
from golden_guard.init.parts import Results
from golden_guard.init.python_signature import PythonSignature
from golden_guard.init.roles import Slot
from golden_guard.init.wiring import DraftInputs, Framing

LEAST_FRAMES = 3  # one frame cannot show a wrong hop, and two have none between the ends

_CLIP_FRAMES, _LONGEST_CLIP = 8, 48000
_HOP = re.compile(r"(^|_)(hop|stride|step|shift|advance)(size|len|length)?(_|$)")
_OVERLAP = re.compile(r"overlap")
_FRAME = re.compile(r"(^|_)(frame|win|window|block|fft|nfft|seg|segment)(_|$)")
_NO_SAMPLES = re.compile(r"(^|_)(ms|s|sec|seconds|hz|bits|q\d*|frames|count|rate|pct|percent)(_|$)")

# For a clip of this length, how many frames the reference gives, or None if it gives none.
Frames = Callable[[int], int | None]


class Steps(NamedTuple):
    """How the reference divides a clip."""

    clip: int
    frames: int
    frame: int
    hop: int
    is_assumed: bool = False  # from one length, as the reference takes few others


def steps(frames: Frames, frame: int | None, stated: Sequence[int], usual: int) -> Steps | None:
    """`frame` is the C's length, if it has one. A clip may have any of the `stated` lengths."""
    unit = frame or usual
    longer = sorted(length for length in stated if 2 * unit <= length <= _LONGEST_CLIP)
    others = [
        _CLIP_FRAMES * unit,
        *(_CLIP_FRAMES * n for n in stated if not frame and 16 <= n <= 2048),
    ]
    for clip in dict.fromkeys([*(n for n in longer if n <= 16 * unit), *others, *longer]):
        if (count := frames(clip)) and count >= LEAST_FRAMES:
            return _steps_from(frames, clip, count, frame)
    return None


def _steps_from(frames: Frames, clip: int, count: int, frame: int | None) -> Steps | None:
    first = formulas.next_step(frames, clip, count)
    second = first and formulas.next_step(frames, *first)
    if first and second:
        hop = second[0] - first[0]
        is_framed = second[1] == first[1] + 1 == count + 2 and hop > 1
        return Steps(clip, count, first[0] - count * hop, hop) if is_framed else None
    # The reference takes only certain lengths, so its frames are taken to fill the clip.
    if frames(2 * clip) not in (None, count) and frames(clip + 1) not in (None, count):
        return None
    if frames(frame or clip // 2) == count:
        return None  # They are features, of which any length gives as many.
    frame = frame or clip // count
    hop, rest = divmod(clip - frame, count - 1)
    return Steps(clip, count, frame, hop, is_assumed=True) if hop > 1 and rest < hop else None


def framed(
    found: DraftInputs, found_steps: Steps, frame: int | None, python: PythonSignature, c: CValues
) -> DraftInputs:
    """Return the inputs for a clip. A hop that the C states is used, even if it differs."""
    names = _Names(python, c)
    length = names.of(_FRAME, frame or found_steps.frame, is_binding=not frame)
    hop, overlap = (
        names.of(_HOP, found_steps.hop),
        names.of(_OVERLAP, found_steps.frame - found_steps.hop),
    )
    frame_code = length.code if length else str(frame or found_steps.frame)
    note = ""
    if hop or overlap:
        hop_code = hop.code if hop else f"{frame_code} - {overlap and overlap.code}"
    elif found_steps.hop == found_steps.frame:
        hop_code = frame_code
    else:
        hop_code = str(found_steps.hop)
        note = f"The C names no hop, so `c.call` has the reference's, {hop_code}. Check it."
    clip = found.copy()
    size = clip.signal.shape[0]
    for entry in (entry for entry in clip.entries if entry.shape[:1] == [size]):
        entry.keys["shape"] = [found_steps.clip, *entry.shape[1:]]
    clip.values |= {slot: frame_code for slot, code in clip.values.items() if code == size}
    clip.lengths |= {
        slot.name: found_steps.frame for slot, code in found.values.items() if code == size
    }
    clip.sizes.pop(size, None)
    clip.headers = [each.file for each in (length, hop or overlap) if each and each.file]
    clip.framing = Framing(frame_code, hop_code, found_steps.frames, note)
    return clip


class _Names:
    def __init__(self, python: PythonSignature, c: CValues) -> None:
        self._python, self._c = python, c

    def of(self, kind: re.Pattern[str], value: int, is_binding: bool = True) -> Constant | None:
        """Return the C's constant of this kind. If `is_binding`, it may have another value."""
        stated = {
            **self._python.module.constants,
            **{a.name: a.value for a in self._python.arguments},
        }
        ours = [name.rpartition(".")[2] for name, own in stated.items() if own == value]
        theirs = [
            constant
            for name, constant in self._c.constants.items()
            if isinstance(constant.value, int) and constant.value > 1
            if kind.search(snake(name)) and not _NO_SAMPLES.search(snake(name))
            if kind is not _FRAME or not (_HOP.search(snake(name)) or _OVERLAP.search(snake(name)))
        ]

        def ranked() -> Iterator[Constant]:
            same = (c for c in theirs if any(likeness(c.name, name) == 2 for name in ours))
            yield from (constant for constant in same if is_binding or constant.value == value)
            yield from (constant for constant in theirs if constant.value == value)
            if is_binding and kind is not _FRAME:
                yield from sorted(theirs, key=lambda c: "hop" not in snake(c.name))

        return next(ranked(), None)


def widths(counts: Mapping[Slot, int | None]) -> list[int]:
    """Return how many values of the reference's one frame may have, by what the C gives."""
    known = [count for count in counts.values() if count]
    halves = [count // 2 for count in known if not count % 2]  # if they are complex
    return [*dict.fromkeys([max(known), sum(known)]), *halves[:1]]


def counted(results: Results | None, width: int) -> int | None:
    """Return the frames in a result, or None if no part of it has rows or columns so wide."""
    for values in sorted((results or {}).values(), key=lambda values: -values.size):
        if values.ndim == 1 or width in (*values.shape[:1], math.prod(values.shape[1:])):
            return None if values.size % width or not values.ndim else values.size // width
    return None


def with_numbers(clip: DraftInputs, c: CValues) -> DraftInputs:
    """Return the inputs with the C's constants as numbers, if c.call cannot include their file."""
    assert clip.framing
    numbers = {
        each.code: str(each.value) for each in c.constants.values() if each.file in clip.headers
    }

    def plain(code: str) -> str:
        return " ".join(numbers.get(word, word) for word in code.split())

    note = f"`c.call` has the value of {clip.framing.hop}, and will not see it change."
    framing = Framing(plain(clip.framing.frame), plain(clip.framing.hop), clip.framing.frames, note)
    values = {slot: plain(code) for slot, code in clip.values.items()}
    return replace(clip, framing=framing, values=values, headers=[])
