"""Cuts a recording into windows, and holds only the rows of one batch."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.scenes.recordings import labels
from golden_guard.scenes.recordings.recording import Recording
from golden_guard.scenes.recordings.spec import Excerpt
from golden_guard.support.frozen import frozen


@frozen
class Cut:
    values: Array  # by window, and then by time
    rows: Array
    lines: Array | None
    labels: list[str | None] | None


def cut(recording: Recording, shape: tuple[int, ...], hop: int, batch: int) -> Iterator[Cut]:
    """Yield the windows of this shape, whose first axis is time. Raise if there is none."""
    length = recording.rows_for(shape)
    span = (batch - 1) * hop + length
    row = end = recording.spec.start  # of the next window, and of what has been read
    held: list[Excerpt] = []
    for block in recording.blocks(shape):
        held.append(block)
        end = block.stop
        if end >= row + span:
            joined = Excerpt.joined(held)
            while end >= row + span:
                yield _windows(joined, np.arange(batch, dtype=np.int64) * hop + row, length, shape)
                row += batch * hop
            held = [joined]
        held = [part.since(row) for part in held if part.stop > row]
    if end >= row + length:
        yield _windows(Excerpt.joined(held), np.arange(row, end - length + 1, hop), length, shape)
    elif row == recording.spec.start:
        raise InvalidValueError(recording.too_short(length))


def _windows(held: Excerpt, rows: Array, length: int, shape: tuple[int, ...]) -> Cut:
    starts = rows - held.start
    sliding = np.lib.stride_tricks.sliding_window_view(held.values, length, axis=0)
    first, last = starts[0], starts[-1] + length
    named = None if held.labels is None else held.labels[first:last]
    return Cut(
        values=np.moveaxis(sliding, -1, 1)[starts].reshape(len(rows), *shape),
        rows=rows,
        lines=None if held.lines is None else held.lines[starts],
        labels=None if named is None else labels.of_windows(named, starts - first, length),
    )
