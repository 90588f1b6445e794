"""What is being worked on, for whoever wants to show it. Nothing here prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

_T = TypeVar("_T")


@dataclass(eq=False)
class Task:
    what: str
    total: int = 0  # 0: it has no steps to count
    done: int = 0


tasks: list[Task] = []
watchers: list[Callable[[], None]] = []  # called when a task starts or ends, from any thread


@contextmanager
def working(what: str, total: int = 0) -> Iterator[Task]:
    tasks.append(task := Task(what, total))
    _tell()
    try:
        yield task
    finally:
        tasks.remove(task)
        _tell()


def each(what: str, items: Sequence[_T]) -> Iterator[_T]:
    with working(what, len(items)) as task:
        for item in items:
            yield item
            task.done += 1


def _tell() -> None:
    for watcher in watchers:
        watcher()
