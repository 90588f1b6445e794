"""The reference with its files edited, which happens only in a process of its own."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Lengths
from golden_guard.model.scene import InputArrays, Scene
from golden_guard.reference.child import wire
from golden_guard.reference.failure import Failed
from golden_guard.reference.function import Reference
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.reference.session import Session
from golden_guard.support.errors import FindingsError

# An edit may make a loop endless, which shows in how much longer the call takes.
_SLOWNESS_FACTOR, _SPARE_SECONDS = 20, 1.0


class Survey(NamedTuple):
    """What one call of the reference touches."""

    entered: Mapping[Path, Sequence[str]]  # the names of the functions, by file
    arrays: Sequence[Array]  # that its modules and functions hold


class EditedReference:
    def __init__(
        self, reference: Reference, interpreter: Interpreter, inputs: InputArrays, sizes: Lengths
    ) -> None:
        """`interpreter` must be used for nothing else, since it is barred from writing.

        The inputs are those of a scene that the unedited reference answers.
        """
        self._session = Session(interpreter, reference.session.seconds)
        self._reference = replace(reference, session=self._session, printed={})
        self._patience, self._usual = 2 * reference.session.seconds, (inputs, sizes)
        self._sources: Mapping[Path, str] = {}
        self._is_edited = False

    def survey(self) -> Survey:
        reference, scene = self._reference, self._scene(*self._usual)
        self.edit({})
        patient = Session(self._session.interpreter, self._patience)
        with suppress(Failed):
            arguments = reference.arguments(scene), reference.named_sizes(scene)
            entered, arrays = patient.run("survey", reference.target, *arguments)
            by_path = {Path(file): names for file, names in entered.items()}
            return Survey(by_path, list(map(wire.unpack, arrays)))
        return Survey({}, ())

    def edit(self, sources: Mapping[Path, str]) -> None:
        """Make these modules read as their sources, in place of the last edit."""
        if not self._session.interpreter.is_running:
            self._load_libraries()
        self._sources, self._is_edited = sources, self._session.edit(sources)

    def with_a_meter(self, measuring: Interpreter) -> tuple[Reference, RoundingMeter]:
        """Return the reference as it is now edited, and a meter that runs in a new interpreter."""
        sources = {str(path): text for path, text in self._sources.items()}
        measuring.prepare("edit", sources)
        patient = Session(self._session.interpreter, self._patience)
        reference = replace(self._reference, session=patient)
        return reference, RoundingMeter(reference, measuring)

    def outputs(self, inputs: InputArrays, sizes: Lengths) -> dict[str, Array] | None:
        """Return the outputs, or None if there are none as they are declared."""
        if self._is_edited:
            try:
                return self._reference.answer(self._scene(inputs, sizes))[0]
            except FindingsError:
                # If the process has died, a new one would not have the edit.
                self._is_edited = False
        return None

    def _load_libraries(self) -> None:
        """Call the unedited reference twice. The second call shows how long one should take."""
        self._session.seconds = self._patience
        for _ in range(2):
            start = time.monotonic()
            self._is_edited = self._session.edit({})
            self.outputs(*self._usual)
        self._session.seconds = _SPARE_SECONDS + _SLOWNESS_FACTOR * (time.monotonic() - start)

    def _scene(self, inputs: InputArrays, sizes: Lengths) -> Scene:
        own = {size.name: sizes[size.name] for size in self._reference.interface.sizes}
        return Scene("", "", self._reference.target.place, own, inputs)
