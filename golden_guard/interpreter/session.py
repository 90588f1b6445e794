"""The user's Python, as the rest of golden-guard sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from golden_guard import words
from golden_guard.errors import Stop
from golden_guard.files import shown
from golden_guard.findings import Finding, Kind, Place
from golden_guard.interpreter import locate
from golden_guard.interpreter.child import wire
from golden_guard.interpreter.process import Child, Died

# An array, or the description of something that is not one.
Value = NDArray[Any] | str
Returned = Value | tuple[Value, ...] | dict[str, Value]

_CHOOSE = f"Name the project's interpreter with `python:` in the config, or with {locate.OVERRIDE}."


@dataclass(frozen=True)
class Target:
    """A name in a module, and the place where the user wrote it."""

    module: Path | str
    name: str
    place: Place

    @property
    def where(self) -> str:
        return shown(self.module) if isinstance(self.module, Path) else self.module


class Failed(Exception):
    """The user's code raised, or took the process down with it."""

    def __init__(
        self, how: str, place: Place | None = None, detail: str = "", types: Iterable[str] = ()
    ) -> None:
        super().__init__(how)
        self.how, self.place, self.detail, self.types = how, place, detail, tuple(types)

    def finding(self, subject: str, fallback: Place, kind: Kind, hint: str = "") -> Finding:
        place = self.place or replace(fallback, key="")
        return replace(place.finding(f"{subject} {self.how}", hint, kind), detail=self.detail)


class Session:
    """Starts its process on first use, and again after the user's code has ended one."""

    def __init__(self, folder: Path, root: Path, configured: str | None) -> None:
        self._folder = folder
        self._configured = configured
        self._setup: list[tuple[str, ...]] = [("install", str(folder), str(root))]
        self._child: Child | None = None

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def overlay(self, path: Path, text: str) -> None:
        """From now on, importing the module at `path` gives `text`."""
        self._setup.append(("overlay", str(path), text))
        if self._child:
            self._child.ask(*self._setup[-1])

    def constants(self, module: Target) -> dict[str, Any]:
        return dict(self._inspect(module, "constants"))

    def scenes(self, module: Target) -> list[tuple[str, str, int | None]]:
        return list(self._inspect(module, "scenes"))

    def names(self, target: Target) -> list[str]:
        names = self._inspect(target, "names", target.name)
        if names is None:
            fact = f"{target.name} must be a list of strings, or return one."
            raise Stop(target.place.finding(fact))
        return list(names)

    def sizes_taken(self, target: Target, inputs: int, sizes: Iterable[str]) -> list[str]:
        """Which sizes the function takes as keywords, after `inputs` positional arguments."""
        signature = self._inspect(target, "signature", target.name, inputs, list(sizes))
        if signature["unfit"]:
            given = words.count(inputs, "input") if inputs else "the declared sizes alone"
            fact = f"{target.name} cannot be called with {given}: {signature['unfit']}."
            raise Stop(target.place.finding(fact))
        return list(signature["sizes"])

    def call(
        self, target: Target, inputs: Iterable[NDArray[Any]], sizes: Mapping[str, int]
    ) -> Returned:
        packed = [wire.pack(array) for array in inputs]
        form, value = self._ask(target, "call", target.name, packed, dict(sizes))
        if form == "dict":
            return {key: wire.unpack(item) for key, item in value.items()}
        returned: Returned = (
            tuple(map(wire.unpack, value)) if form == "tuple" else wire.unpack(value)
        )
        return returned

    def imported(self) -> list[Path]:
        """Every module imported so far that is not an installed one."""
        return [Path(path) for path in self._child.ask("imported")[1]] if self._child else []

    def _inspect(self, target: Target, request: str, *arguments: Any) -> Any:
        python = self._started().python
        try:
            return self._ask(target, request, *arguments)
        except Failed as failed:
            hint = f"It ran under {python}. {_CHOOSE}" if "ImportError" in failed.types else ""
            subject = f"{target.where} cannot be loaded: it"
            raise Stop(failed.finding(subject, target.place, Kind.COULD_NOT_CHECK, hint)) from None

    def _ask(self, target: Target, request: str, *arguments: Any) -> Any:
        try:
            status, value = self._started().ask(request, str(target.module), *arguments)
        except Died as died:
            self._child = None
            raise Failed(f"ended Python, which {died.how}.", detail=died.printed) from None
        if status == "absent":
            guess = words.suggest(target.name.rpartition(".")[2], value)
            raise Stop(target.place.finding(f'{target.where} has no "{target.name}".{guess}'))
        if status == "raised":
            place = Place(shown(Path(value["file"])), value["line"]) if value["file"] else None
            calls = "\n".join(f"{shown(Path(f))}:{n}: {code}" for f, n, code in value["calls"])
            how = f"raised {value['summary'][:1000]}"
            raise Failed(how, place, words.last_lines(calls), value["types"])
        return value

    def _started(self) -> Child:
        if self._child is None:
            self._child = self._first_that_starts()
            for request in self._setup:
                self._child.ask(*request)
        return self._child

    def _first_that_starts(self) -> Child:
        excuses = []
        for python in locate.candidates(self._folder, self._configured):
            try:
                return Child(python, self._folder)
            except Died as died:
                excuses.append(f"{python}: {words.last_lines(died.printed, 1) or died.how}")
        fact = "found no Python with NumPy to run the project's code."
        raise Stop(Finding(Kind.COULD_NOT_CHECK, fact, _CHOOSE, detail="\n".join(excuses)))
