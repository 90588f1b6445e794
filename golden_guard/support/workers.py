"""Threads whose work can be called off, and waits for them that a signal can always end."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from threading import Event
from typing import ParamSpec, TypeVar

from golden_guard.support.processes import TICK

_P = ParamSpec("_P")
_T = TypeVar("_T")
_R = TypeVar("_R")


class Workers:
    """A thread pool. Leaving its block cancels each process that was given its `cancelled`."""

    def __init__(self, size: int | None = None, cancelled: Event | None = None) -> None:
        """The default size is a thread for each core. Pools that share an event end together."""
        self.size = size or os.cpu_count() or 1
        self.cancelled = cancelled or Event()
        self._pool, self._beside = ThreadPoolExecutor(self.size), ThreadPoolExecutor(1)

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancelled.set()
        self._pool.shutdown(cancel_futures=True)
        self._beside.shutdown(cancel_futures=True)

    def submit(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> Future[_R]:
        """Start the work. Ask `result_of` for its result, and not the future itself."""
        return self._pool.submit(copy_context().run, partial(work, *args, **kwargs))

    def beside(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> Future[_R]:
        """Start work that itself waits for the workers. Such work runs in turn, in one thread."""
        return self._beside.submit(copy_context().run, partial(work, *args, **kwargs))

    def map(self, work: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        """Yield the result for each item in order, and keep none that has been yielded."""
        futures = [self.submit(work, item) for item in items]
        futures.reverse()
        try:
            while futures:
                yield result_of(futures.pop())
        finally:
            for future in futures:
                future.cancel()

    def stream(self, work: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        """Yield the result for each item in order, and take only a few items ahead."""
        futures: deque[Future[_R]] = deque()
        for item in items:
            futures.append(self.submit(work, item))
            if len(futures) > 2 * self.size:
                yield result_of(futures.popleft())
        while futures:
            yield result_of(futures.popleft())

    def each(self, work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
        """Return the result for each item, in order."""
        return list(self.map(work, items))


def await_all(futures: Iterable[Future[_R]]) -> None:
    """Return once all the work has ended, whether or not it failed."""
    for future in futures:
        # A future that its pool cancelled is done, but `wait` is never told so.
        while not future.done():
            wait([future], TICK)


def result_of(future: Future[_R]) -> _R:
    """Return what the work returned, or raise what it raised."""
    await_all([future])
    return future.result()
