"""The user's Python, as the rest of golden-guard sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from numpy.typing import NDArray

from golden_guard.reference import failure
from golden_guard.reference.child import wire
from golden_guard.reference.failure import Failed
from golden_guard.reference.launch import CHOOSE, Interpreter
from golden_guard.reference.process import Died
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Kind, Place

# An array, or the description of something that is not one.
Value = NDArray[Any] | str
Returned = Value | tuple[Value, ...] | dict[str, Value]

_LOADING_FACTOR = 2  # an import may take this many times as long as a call


@dataclass(frozen=True)
class Target:
    """A name in a module, and the place where the user wrote it."""

    module: Path | str
    name: str
    place: Place

    @property
    def where(self) -> str:
        return display_path(self.module) if isinstance(self.module, Path) else self.module


@dataclass(frozen=True)
class Answer:
    returned: Returned
    changed: list[int]  # the inputs that it wrote to
    printed: str
    fields: Sequence[str]  # where it returned a namedtuple
    # Of the last axis of each value, by its key or place. A lone value has the place 0.
    labels: Mapping[str | int, Sequence[str]]


class Session:
    def __init__(self, interpreter: Interpreter, seconds: float) -> None:
        self.interpreter = interpreter
        self._seconds = seconds

    def overlay(self, path: Path, text: str) -> None:
        """From now on, importing the module at `path` gives `text`."""
        self.interpreter.prepare("overlay", str(path), text)

    def constants(self, module: Target) -> dict[str, Any]:
        return dict(self._inspect(module, "constants"))

    def scenes(self, module: Target) -> list[tuple[str, str, int | None, dict[str, Any]]]:
        return list(self._inspect(module, "scenes"))

    def definitions(self, module: Target) -> list[tuple[str, int]]:
        return list(self._inspect(module, "definitions"))

    def names(self, target: Target) -> list[str]:
        names = self._inspect(target, "names", target.name)
        if names is None:
            fact = f"{target.name} must be a list of strings, or return one."
            raise FindingsError(target.place.finding(fact))
        return list(names)

    def sizes_taken(self, target: Target, inputs: int, sizes: Iterable[str]) -> list[str]:
        """Which sizes the function takes as keywords, after `inputs` positional arguments."""
        signature = self._inspect(target, "signature", target.name, inputs, list(sizes))
        if signature["unfit"]:
            given = words.count(inputs, "input") if inputs else "the declared sizes alone"
            fact = f"{target.name} cannot be called with {given}: {signature['unfit']}."
            raise FindingsError(target.place.finding(fact))
        return list(signature["sizes"])

    def call(
        self, target: Target, inputs: Iterable[NDArray[Any]], sizes: Mapping[str, int]
    ) -> Answer:
        request = "call", target.name, [wire.pack(array) for array in inputs], dict(sizes)
        form, value, changed = self._ask(self._seconds, target, *request)
        returned: Returned
        fields, parts = [], {0: value}
        if form == "dict":
            parts = value
            returned = {key: wire.unpack(item) for key, item in value.items()}
        elif form == "tuple":
            items, fields = value
            parts = dict(enumerate(items))
            returned = tuple(map(wire.unpack, items))
        else:
            returned = wire.unpack(value)
        return Answer(
            returned=returned,
            changed=changed,
            printed=self.interpreter.child().printed,
            fields=fields,
            labels={key: packed.get("labels", ()) for key, packed in parts.items()},
        )

    def imported(self) -> dict[Path, bytes]:
        """Every module imported so far that is not an installed one, as it was read."""
        sources = dict(self.interpreter.recall("imported"))
        return {Path(path): source for path, source in sources.items()}

    def opened(self) -> list[Path]:
        """Every file read so far, by the name that it was opened under."""
        return list(map(Path, self.interpreter.recall("opened")))

    def unseen_reads(self) -> Literal["data", "any"] | None:
        return self.interpreter.recall("unseen_reads") or None

    def _inspect(self, target: Target, request: str, *arguments: Any) -> Any:
        python = self.interpreter.child().python
        try:
            return self._ask(_LOADING_FACTOR * self._seconds, target, request, *arguments)
        except Failed as failed:
            wrong_one = f"It ran under {python}. Is a library missing there? {CHOOSE}"
            hint = wrong_one if "ImportError" in failed.types else ""
            subject = f"{target.where} cannot be loaded: it"
            raise FindingsError(
                failed.finding(subject, target.place, Kind.COULD_NOT_CHECK, hint)
            ) from None

    def _ask(self, seconds: float, target: Target, request: str, *arguments: Any) -> Any:
        try:
            status, value = self.interpreter.ask(seconds, request, str(target.module), *arguments)
        except Died as died:
            raise failure.ended(died, self.interpreter.root) from None
        if status == "absent":
            guess = words.suggest(target.name.rpartition(".")[2], value)
            raise FindingsError(
                target.place.finding(f'{target.where} has no "{target.name}".{guess}')
            )
        if status == "raised":
            raise failure.raised(value)
        return value
