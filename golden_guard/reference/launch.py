"""Keeps the project's interpreter running. Imports no NumPy, so that both can start at once."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from golden_guard.git import work_tree
from golden_guard.reference import locate
from golden_guard.reference.originals import Originals
from golden_guard.reference.process import Child, Died
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative, user_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.processes import Cancelled

CHOOSE = f"Name the project's interpreter with `python:` in the config, or with {locate.OVERRIDE}."
_STARTING_SECONDS = 60.0
_REQUESTS_TO_REPEAT = 20  # enough for the imports and the first scenes


class Interpreter:
    """Starts its process on first use, and again after the user's code has ended one.

    Closing it puts back the project's files that the user's code has written.
    """

    def __init__(
        self,
        folder: Path,
        root: Path,
        configured: str | None,
        cancelled: Event | None = None,
        originals: Originals | None = None,
    ) -> None:
        """Interpreters that run in one repository at the same time must share `originals`."""
        self._folder, self.root, self._configured = folder, root, configured
        self.cancelled = cancelled or Event()
        self._originals = originals or Originals(user_path(root))
        self._owns_originals = originals is None
        self._writer = f"writer{os.urandom(8).hex()}"  # its name in the journal of writes
        self._setup: list[tuple[Any, ...]] = []
        self._inherited: list[tuple[Any, ...]] = []  # the setup of the one that it runs beside
        self._first_requests: list[tuple[Any, ...]] = []  # since writes were last undone
        self.printed = ""  # by the user's code, during the last request
        self._early: Child | None = None
        self._child: Child | None = None

    @contextmanager
    def another(self) -> Iterator[Interpreter]:
        """Run a second process, whose writes to the project count as this one's."""
        other = Interpreter(
            self._folder, self.root, self._configured, self.cancelled, self._originals
        )
        other._writer, other._inherited = self._writer, self._setup
        try:
            yield other
        finally:
            other._stop()

    def start_early(self) -> None:
        """Start the process without waiting for it, so that it loads NumPy while we do."""
        with suppress(Died):  # child() will say why
            self._early = Child(self._candidates()[0], self._folder, self.cancelled)

    def prepare(self, *request: Any) -> None:
        """Make a request of this process, and of each one that takes its place."""
        self._setup.append(request)
        if self._child:
            _set_up(self._child, request)

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def child(self) -> Child:
        if self._child is None:
            real = user_path(self.root)
            # An editable install may point at any of these, in place of the files being judged.
            other_trees = sorted(map(str, {real, *work_tree.other_work_trees(real)} - {self.root}))
            projects = work_tree.python_projects(real)
            install = ("install", str(self._folder), str(self.root), other_trees, projects)
            journal = ("journal", str(self._originals.journal()), str(real), self._writer)
            self._child = self._first_that_starts()
            for request in (install, journal, *self._inherited, *self._setup):
                _set_up(self._child, request)
        return self._child

    def description(self) -> str:
        """Name the interpreter, with its version and that of its NumPy."""
        return f"{self.child().python} ({self.recall('versions')})"

    def ask(self, seconds: float, *request: Any) -> tuple[str, Any]:
        """Make a request that runs the user's code."""
        if len(self._first_requests) < _REQUESTS_TO_REPEAT:
            self._first_requests.append((seconds, *request))
        try:
            child = self.child()
            reply = child.ask(seconds, *request)
        except Died:
            self._child = None
            raise
        except Cancelled:  # The process is in the middle of the request.
            self._stop()
            raise
        self.printed = child.printed
        return reply

    def recall(self, request: str) -> Any:
        """Ask what the process has noted so far. One that is not running has noted nothing."""
        return self._child.ask(_STARTING_SECONDS, request)[1] if self._child else ()

    def undo_writes(self) -> list[str]:
        """Put back the project's files that the user's code has written, and name them in notes."""
        self._originals.undo_seen_writes(self._writer)
        requests, self._first_requests = self._first_requests, []
        # A process that has died cannot say what it started.
        unseen = self.recall("unseen_reads") if self._child else "any"
        if requests and unseen:
            self._originals.undo_unseen_writes(
                self._writer, lambda: self._repeat(requests), starts_programs=unseen == "any"
            )
        return self._originals.notes(self._writer)

    def close(self) -> None:
        try:
            # After an interrupt, the process may be in the middle of a request.
            if not self.cancelled.is_set() and isinstance(sys.exc_info()[1], FindingsError | None):
                self.undo_writes()
        finally:
            self._stop()
            if self._owns_originals:
                self._originals.close()

    def _stop(self) -> None:
        for child in filter(None, (self._early, self._child)):
            child.close()
        self._early = self._child = None
        self._originals.undo_seen_writes(self._writer)

    def _repeat(self, requests: list[tuple[Any, ...]]) -> None:
        with self.another() as again, suppress(Died):
            for request in requests:
                again.ask(*request)

    def _candidates(self) -> list[str]:
        folder, root = user_path(self._folder), user_path(self.root)
        is_linked = (root / ".git").is_file()
        trees = work_tree.other_work_trees(root) if is_linked else []  # the main one first
        in_main_tree = trees[0] / relative(folder, root) if trees else None
        return locate.candidates(folder, self._configured, in_main_tree)

    def _first_that_starts(self) -> Child:
        failures = []
        for python in self._candidates():
            try:
                self._early = self._early or Child(python, self._folder, self.cancelled)
                self._early.await_greeting(_STARTING_SECONDS)
            except Died as died:
                self._early = None
                failures.append(f"{python}: {words.last_lines(died.printed, 1) or died.how}")
            else:
                child, self._early = self._early, None
                return child
        fact = "found no Python with NumPy to run the project's code."
        finding = Finding(Kind.COULD_NOT_CHECK, fact, CHOOSE, code="python-not-found")
        raise FindingsError(replace(finding, detail="\n".join(failures)))


def _set_up(child: Child, request: tuple[Any, ...]) -> None:
    status, error = child.ask(_STARTING_SECONDS, *request)
    if status != "ok":
        fact = f"{child.python} could not be prepared for the project's code: {error['summary']}"
        raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="python-not-prepared"))
