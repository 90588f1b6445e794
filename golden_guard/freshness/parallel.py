"""Runs the Python of several twins at once, each in a process of its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from threading import Event, Lock
from typing import TypeVar

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness.repeating import LastPass
from golden_guard.git import text_links
from golden_guard.reference.originals import Originals
from golden_guard.reference.replay import ReplayingInterpreter
from golden_guard.results.result import Result
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import user_path
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import Workers, result_of

T = TypeVar("T")
# The error stands for a twin whose config cannot be read.
_Member = tuple[Layout, ReplayingInterpreter] | FindingsError

# A reference waits for the disk too. Past eight, several copies of a large library fill memory.
AT_ONCE = min((os.cpu_count() or 1) + 2, 8)

_IMPORTING = Lock()  # Two threads that import NumPy at once may see it half made.


@frozen
class TwinPool:
    members: Sequence[tuple[Path, _Member]]
    workers: Workers

    def each(
        self,
        work: Callable[[Layout, ReplayingInterpreter], T],
        meanwhile: Callable[[], object] | None = None,
    ) -> list[T | FindingsError]:
        """Return what the work gave for each twin in order, or the error that ended it."""

        def run(config: Path, member: _Member) -> T | FindingsError:
            problems = Problems()
            with problems.about(twin_name(config)):
                if isinstance(member, FindingsError):
                    raise member
                with closing(member[1]):
                    return work(*member)
            return FindingsError(*text_links.suspected(list(problems), config))

        futures = [self.workers.submit(run, config, member) for config, member in self.members]
        if meanwhile:
            with _IMPORTING:
                meanwhile()
        return [result_of(future) for future in futures]


@contextmanager
def started(configs: Sequence[Path]) -> Iterator[TwinPool]:
    """Start the first interpreters. Import NumPy and pydantic in the block, while they start."""
    cancelled = Event()
    members: list[tuple[Path, _Member]] = []
    originals: dict[Path, Originals] = {}
    with ExitStack() as cleanup:
        for config in configs:
            try:
                layout = Layout.read(config)
            except FindingsError as error:
                members.append((config, error))
                continue
            root = user_path(layout.root)
            if root not in originals:
                originals[root] = cleanup.enter_context(closing(Originals(root)))
            interpreter = ReplayingInterpreter(
                layout.folder, layout.root, layout.python, cancelled, originals[root]
            )
            cleanup.callback(interpreter.close)
            if len(members) < AT_ONCE and not layout.is_imported:
                interpreter.start_early()
            members.append((config, (layout, interpreter)))
        with Workers(AT_ONCE, cancelled) as workers:
            yield TwinPool(members, workers)


def check_each(
    configs: Sequence[Path], meanwhile: Callable[[], object] | None = None
) -> list[Result]:
    """`meanwhile` is for imports, which can be done while the user's Python runs."""
    with started(configs) as pool:
        outcomes = pool.each(_check, meanwhile)
    return [Result(findings=o.findings) if isinstance(o, FindingsError) else o for o in outcomes]


def _check(layout: Layout, interpreter: ReplayingInterpreter) -> Result:
    last = None if layout.is_imported else LastPass.of(layout)
    if last:
        if result := last.repeated(interpreter):
            return result
        interpreter.start_recording()
    with _IMPORTING:
        from golden_guard.freshness.recheck import recheck
    return recheck(layout, interpreter, last)
