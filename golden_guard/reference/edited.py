"""The reference with one of its files edited, which happens only in a process of its own."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Lengths
from golden_guard.model.scene import InputArrays, Scene
from golden_guard.reference.function import Reference
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.session import Session
from golden_guard.support.errors import FindingsError

_MOST_SECONDS = 5.0  # of one call, since an edit may make a loop endless


class EditedReference:
    def __init__(self, reference: Reference, interpreter: Interpreter) -> None:
        """`interpreter` must be used for nothing else, since it is barred from writing."""
        self._session = Session(interpreter, min(reference.session.seconds, _MOST_SECONDS))
        self._reference = replace(reference, session=self._session, printed={})
        self._is_edited = False

    def edit(self, path: Path, source: str) -> None:
        """Make the module at `path` read as `source`, in place of the last edit."""
        self._is_edited = self._session.edit(path, source)

    def outputs(self, inputs: InputArrays, sizes: Lengths) -> dict[str, Array] | None:
        """Return the outputs, or None if there are none as they are declared."""
        if self._is_edited:
            own = {size.name: sizes[size.name] for size in self._reference.interface.sizes}
            try:
                return self._reference.answer(
                    Scene("", "", self._reference.target.place, own, inputs)
                )[0]
            except FindingsError:
                self._is_edited = (
                    False  # If the process has died, a new one would not have the edit.
                )
        return None
