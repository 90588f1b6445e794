"""Keeps the project's interpreter running. Imports no NumPy, so that both can start at once."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

from golden_guard import words
from golden_guard.errors import Stop
from golden_guard.files import original, relative
from golden_guard.findings import Finding, Kind
from golden_guard.git import work_tree
from golden_guard.interpreter import locate
from golden_guard.interpreter.process import Child, Died

CHOOSE = f"Name the project's interpreter with `python:` in the config, or with {locate.OVERRIDE}."
STARTING_SECONDS = 60.0


class Interpreter:
    """Starts its process on first use, and again after the user's code has ended one."""

    def __init__(
        self, folder: Path, root: Path, configured: str | None, cancelled: Event | None = None
    ) -> None:
        self._folder, self.root, self._configured = folder, root, configured
        self._cancelled = cancelled or Event()
        self._setup: list[tuple[Any, ...]] = []
        self._early: Child | None = None
        self._child: Child | None = None

    def another(self) -> Interpreter:
        return Interpreter(self._folder, self.root, self._configured, self._cancelled)

    def start_early(self) -> None:
        """Returns at once. The process loads NumPy while the caller does."""
        with suppress(Died):  # child() will say why
            self._early = Child(self._candidates()[0], self._folder, self._cancelled)

    def prepare(self, *request: Any) -> None:
        """A request for this process, and for each one after it."""
        self._setup.append(request)
        if self._child:
            self._child.ask(STARTING_SECONDS, *request)

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def child(self) -> Child:
        if self._child is None:
            self._child = self._first_that_starts()
            install = ("install", str(self._folder), str(self.root), self._other_trees())
            for request in (install, *self._setup):
                self._child.ask(STARTING_SECONDS, *request)
        return self._child

    def ask(self, seconds: float, *request: Any) -> tuple[str, Any]:
        try:
            return self.child().ask(seconds, *request)
        except Died:
            self._child = None
            raise

    def close(self) -> None:
        for child in filter(None, (self._early, self._child)):
            child.close()
        self._early = self._child = None

    def _candidates(self) -> list[str]:
        folder, root = original(self._folder), original(self.root)
        main = work_tree.others(root)[:1] if (root / ".git").is_file() else []
        in_main_tree = main[0] / relative(folder, root) if main else None
        return locate.candidates(folder, self._configured, in_main_tree)

    def _other_trees(self) -> list[str]:
        """Where an editable install may point, in place of the files that are being judged."""
        real = original(self.root)
        trees = {real, *work_tree.others(real)}
        return sorted(map(str, trees - {self.root}))

    def _first_that_starts(self) -> Child:
        excuses = []
        for python in self._candidates():
            try:
                self._early = child = self._early or Child(python, self._folder, self._cancelled)
                child.await_greeting(STARTING_SECONDS)
            except Died as died:
                self._early = None
                excuses.append(f"{python}: {words.last_lines(died.printed, 1) or died.how}")
            else:
                self._early = None
                return child
        fact = "found no Python with NumPy to run the project's code."
        raise Stop(Finding(Kind.COULD_NOT_CHECK, fact, CHOOSE, detail="\n".join(excuses)))
