"""A moment by which a search should stop looking."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from threading import Event, Timer
from typing import TypeVar

from golden_guard.support.frozen import frozen

_T = TypeVar("_T")


@frozen
class Deadline:
    at: float = math.inf  # by the monotonic clock

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return max(self.at - time.monotonic(), 0)

    @property
    def is_past(self) -> bool:
        return not self.seconds_left

    def cutting_short(self, items: Iterable[_T]) -> Iterator[_T]:
        return takewhile(lambda _: not self.is_past, items)

    def share(self, part: float) -> Deadline:
        """Return an earlier deadline, for a step that may take this part of the time left."""
        return self.after(part * self.seconds_left)


NEVER = Deadline()


@contextmanager
def set_after(seconds: float, *events: Event) -> Iterator[None]:
    """Set the events if the block takes longer than this."""

    def set_all() -> None:
        for event in events:
            event.set()

    timer = Timer(seconds, set_all)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
