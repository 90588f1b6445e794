"""What is being worked on, for whoever wants to show it. Nothing here prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from golden_guard.support.invocation import current

_T = TypeVar("_T")


@dataclass(eq=False)
class Task:
    what: str
    total: int = 0  # 0: it has no steps to count
    done: int = 0


@contextmanager
def working(what: str, total: int = 0) -> Iterator[Task]:
    invocation, task = current(), Task(what, total)
    notify = invocation.on_progress or (lambda _: None)
    invocation.tasks.append(task)
    notify(invocation.tasks)
    try:
        yield task
    finally:
        invocation.tasks.remove(task)
        notify(invocation.tasks)


def each(what: str, items: Sequence[_T]) -> Iterator[_T]:
    with working(what, len(items)) as task:
        for item in items:
            yield item
            task.done += 1
