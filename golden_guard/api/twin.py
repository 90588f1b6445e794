"""A twin, as the API shows it."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike, NDArray

from golden_guard.api.errors import ON, Error, raised_as
from golden_guard.api.result import Result, published
from golden_guard.api.scenes import Scene, Scenes
from golden_guard.api.sides import Sides
from golden_guard.cli.outcome import attempt
from golden_guard.commands.run import run
from golden_guard.config.discovery import find_configs
from golden_guard.native.presets import choosing_with
from golden_guard.results import result
from golden_guard.support import invocation, words
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind


class Twin:
    """A Python function and the C that copies it. `golden_guard.load` makes one.

    Each call sees the files as they are then. Threads may share a twin, and take turns at it.
    """

    __module__ = "golden_guard"

    def __init__(self, home: _Home, compilers: tuple[str, ...] = ()) -> None:
        self._home, self._compilers = home, compilers

    @property
    def path(self) -> Path:
        """The config."""
        return self._home.config

    @property
    def scenes(self) -> Mapping[str, Scene]:
        """The scenes by name, as `update` last froze them."""
        with self._home.entered() as sides:
            return Scenes(sides.frozen().scenes)

    def python(self, /, *inputs: ArrayLike, **named: ArrayLike) -> dict[str, NDArray[Any]]:
        """Return the reference's outputs by name. Raises InputError or PythonError."""
        with self._home.entered() as sides:
            return sides.python(inputs, named)

    def c(self, /, *inputs: ArrayLike, **named: ArrayLike) -> dict[str, NDArray[Any]]:
        """Return the C's outputs by name, from a fresh process. Raises InputError or CError."""
        with self._home.entered() as sides:
            return sides.c(self._compilers, inputs, named)

    def on(self, toolchain: str) -> Twin:
        """Return this twin on another toolchain, which is named as for `--cc`."""
        return Twin(self._home, (toolchain,))

    def run(self, *, explain: bool = True) -> Result:
        """Do what `golden-guard run` does. A failure is in the result, and is no exception."""
        return self._command(lambda: run([self.path], self._compilers, explain))

    def impact(
        self, *, base: str | None = None, save: str | os.PathLike[str] | None = None
    ) -> Result:
        """Do what `golden-guard impact` does. The counts are in the result's `impacts`."""
        from golden_guard.commands.impact import impact

        if base is not None and save is not None:
            raise ValueError("with `base` no C runs, so there is nothing to save.")
        file = None if save is None else Path(save).expanduser().absolute()
        return self._command(lambda: impact([self.path], self._compilers, base, file))

    def close(self) -> None:
        """End the twin's processes and remove its builds. A later call starts them again."""
        with self._home.entered() as sides:
            sides.close()

    def __enter__(self) -> Twin:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Twin {self.path}{''.join(f' on {name}' for name in self._compilers)}>"

    def _command(self, work: Callable[[], result.Result]) -> Result:
        with self._home.entered():
            found = attempt(work)
            return published(replace(found, findings=choosing_with(ON, found.findings)))


class _Home:
    """What a twin shares with its views on other toolchains. Its sides end when it does."""

    def __init__(self, config: Path, folder: Path) -> None:
        self.config, self._folder = config, folder
        # A forked process must neither use nor close its parent's pipes and builds.
        self._by_process: dict[int, Sides] = {}
        weakref.finalize(self, _close, self._by_process, folder)

    def __reduce__(self) -> tuple[type[_Home], tuple[Path, Path]]:
        return _Home, (self.config, self._folder)

    @contextmanager
    def entered(self) -> Iterator[Sides]:
        sides = self._by_process.setdefault(os.getpid(), Sides(self.config))
        with sides.lock, invocation.started(self._folder, None), raised_as(Error):
            yield sides


def _close(by_process: Mapping[int, Sides], folder: Path) -> None:
    if sides := by_process.get(os.getpid()):
        with invocation.started(folder, None):
            sides.close()


def found_at(path: str | os.PathLike[str]) -> Twin:
    given = Path(path).expanduser().absolute()
    try:
        folder = Path.cwd()
    except FileNotFoundError:  # It has been deleted.
        folder = given.parent
    with invocation.started(folder, None), raised_as(Error):
        configs = find_configs([given])
        # A folder stands for its own config, even if there are others further down.
        configs = [config for config in configs if config.parent == given.resolve()] or configs
        if len(configs) > 1:
            names = words.listed(map(display_path, configs), most=5)
            fact, hint = f"there are several twins here: {names}.", "Give the path of one."
            raise Error(Finding(Kind.CONFIG, fact, hint, code="config-ambiguous"))
    return Twin(_Home(configs[0], folder))
