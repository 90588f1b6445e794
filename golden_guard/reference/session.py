"""The user's Python, as the rest of golden-guard sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from golden_guard.reference.child import wire
from golden_guard.reference.failure import Failed, ended, raised
from golden_guard.reference.launch import CHOOSE, Interpreter
from golden_guard.reference.process import Died
from golden_guard.reference.used_files import UnseenReads
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Kind, Place
from golden_guard.support.frozen import frozen

# An array, or the description of something that is not one.
Value = NDArray[Any] | str
Returned = Value | tuple[Value, ...] | dict[str, Value]

_LOADING_FACTOR = 2  # an import may take this many times as long as a call
_SECONDS_A_REQUEST = 0.5  # after which no further call of `call_each` is begun
_MOST_DEATHS = 3  # of the process in one `call_each`, since each may take the whole time limit


@frozen
class Target:
    """A name in a module, and the place where the user wrote it."""

    module: Path | str
    name: str
    place: Place
    call: Mapping[str, Any] | None = None  # for child/statements.py, to run in place of a name

    @property
    def where(self) -> str:
        return display_path(self.module) if isinstance(self.module, Path) else self.module


@frozen
class Answer:
    returned: Returned
    changed: list[int]  # the inputs that it wrote to
    printed: str
    fields: Sequence[str]  # where it returned a namedtuple
    # Of the last axis of each value, by its key or place. A lone value has the place 0.
    labels: Mapping[str | int, Sequence[str]]
    # Of each value that is itself a dict or a namedtuple.
    entries: Mapping[str | int, Mapping[str, Value]] = field(default_factory=dict)

    def unstacked(self, place: int) -> Answer:
        """Return what one call returned, out of a stack."""

        def one(value: Value) -> Value:
            if isinstance(value, wire.Texts):
                texts = wire.Texts(value)
                texts.texts = value.texts[place, ...]
                return texts
            return value if isinstance(value, str) else value[place, ...]

        whole = self.returned
        if isinstance(whole, dict):
            return replace(self, returned={key: one(value) for key, value in whole.items()})
        own = tuple(map(one, whole)) if isinstance(whole, tuple) else one(whole)
        return replace(self, returned=own)


@frozen
class Answers:
    """What many calls gave. Answers of one form are stacked along a new first axis."""

    stacks: list[tuple[list[int], Answer]]  # each with the places of its calls
    failures: dict[int, Failed]  # by place


class Session:
    def __init__(self, interpreter: Interpreter, seconds: float) -> None:
        self.interpreter = interpreter
        self.seconds = seconds

    def overlay(self, path: Path, text: str) -> None:
        """Make importing the module at `path` give `text` from now on."""
        self.interpreter.prepare("overlay", str(path), text)

    def edit(self, sources: Mapping[Path, str]) -> bool:
        """Import the project afresh with these modules edited, and tell whether that worked."""
        texts = {str(path): text for path, text in sources.items()}
        try:
            return self.interpreter.ask(self.seconds, "edit", texts)[0] == "ok"
        except Died:
            return False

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
            raise FindingsError(target.place.finding(fact, code="names-not-strings"))
        return list(names)

    def sizes_taken(self, target: Target, inputs: int, sizes: Iterable[str]) -> list[str]:
        """Return the sizes that the function takes by name, after `inputs` positional arguments."""
        taken, error = self._inspect(target, "signature", _sought(target), inputs, list(sizes))
        if error:
            given = words.count(inputs, "input") if inputs else "the declared sizes alone"
            fact = f"{target.name} cannot be called with {given}: {error}."
            raise FindingsError(target.place.finding(fact, code="signature-mismatch"))
        return list(taken)

    def call(
        self, target: Target, inputs: Iterable[NDArray[Any]], sizes: Mapping[str, int]
    ) -> Answer:
        return self.answer_of(self.run("call", target, inputs, sizes))

    def call_each(
        self, target: Target, stacks: Sequence[NDArray[Any]], sizes: Mapping[str, int]
    ) -> Answers:
        """Call the target once for each place on the first axis of its inputs, in few requests."""
        answers, count, start, deaths = Answers([], {}), len(stacks[0]), 0, 0
        at_once = count
        while start < count:
            size = min(at_once, count - start)
            packed = [wire.pack(stack[start : start + size]) for stack in stacks]
            arguments = (_sought(target), packed, dict(sizes), size, _SECONDS_A_REQUEST)
            seconds = self.seconds + _SECONDS_A_REQUEST
            try:
                done, replies, errors = self._ask(seconds, target, "call_each", *arguments)
            except Failed as failed:
                if size > 1:  # Any of these calls may have ended the process.
                    at_once = 1
                    continue
                if (deaths := deaths + 1) > _MOST_DEATHS:
                    raise
                answers.failures[start], done, replies, errors = failed, 1, [], {}
            for places, reply in replies:
                answers.stacks.append(([start + p for p in places], self.answer_of(reply)))
            answers.failures.update({start + p: raised(error) for p, error in errors.items()})
            start += done
        return answers

    def run(
        self,
        request: str,
        target: Target,
        inputs: Iterable[NDArray[Any]],
        sizes: Mapping[str, int],
        *options: Any,
    ) -> Any:
        """Call the target in one of the ways that the child knows, and return its reply."""
        packed = [wire.pack(array) for array in inputs]
        arguments = (_sought(target), packed, dict(sizes), *options)
        return self._ask(self.seconds, target, request, *arguments)

    def answer_of(self, reply: Any) -> Answer:
        form, parts, fields, changed = reply
        values = {key: wire.unpack(packed) for key, packed in parts.items()}
        returned: Returned = values
        if form != "dict":
            returned = tuple(values.values()) if form == "tuple" else values[0]
        return Answer(
            returned=returned,
            changed=changed,
            printed=self.interpreter.printed,
            fields=fields,
            labels={key: packed.get("labels", ()) for key, packed in parts.items()},
            entries={
                key: {name: wire.unpack(entry) for name, entry in packed["entries"].items()}
                for key, packed in parts.items()
                if packed.get("entries")
            },
        )

    def imported(self) -> dict[Path, bytes]:
        """Return each module of the project that was imported so far, as it was read."""
        sources = dict(self.interpreter.recall("imported"))
        return {Path(path): source for path, source in sources.items()}

    def opened(self) -> list[Path]:
        """Return each file that was read so far, by the name that it was opened under."""
        return list(map(Path, self.interpreter.recall("opened")))

    def unseen_reads(self) -> UnseenReads | None:
        return self.interpreter.recall("unseen_reads") or None

    def _inspect(self, target: Target, request: str, *arguments: Any) -> Any:
        python = self.interpreter.child().python
        try:
            return self._ask(_LOADING_FACTOR * self.seconds, target, request, *arguments)
        except Failed as failed:
            which_python = f"It ran under {python}. Is a library missing there? {CHOOSE}"
            hint = which_python if "ImportError" in failed.types else ""
            who = f"{target.name if target.call else target.where} cannot be loaded: it"
            is_in_the_config = failed.place and failed.place.file == target.place.file
            is_a_typo = is_in_the_config and "SyntaxError" in failed.types
            kind = Kind.CONFIG if is_a_typo else Kind.COULD_NOT_CHECK
            raise FindingsError(failed.finding(who, target.place, kind, hint)) from None

    def _ask(self, seconds: float, target: Target, request: str, *arguments: Any) -> Any:
        try:
            status, value = self.interpreter.ask(seconds, request, str(target.module), *arguments)
        except Died as died:
            raise ended(died, self.interpreter.root) from None
        if status == "absent":
            guess = words.suggest(target.name.rpartition(".")[2], value)
            fact = f'{target.where} has no "{target.name}".{guess}'
            raise FindingsError(target.place.finding(fact, code="python-name-unknown"))
        if status == "raised":
            raise raised(value)
        return value


def _sought(target: Target) -> Any:
    return dict(target.call) if target.call else target.name
