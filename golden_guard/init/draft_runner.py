"""Runs the reference on a draft's scenes, while its outputs are not yet known."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from golden_guard.analysis.search import literals
from golden_guard.config.layout import Layout
from golden_guard.init import config_text
from golden_guard.init.draft import Draft, Entry
from golden_guard.init.outputs import Results
from golden_guard.model.dtypes import Array, Number
from golden_guard.reference.failure import Failed
from golden_guard.reference.launch import Interpreter
from golden_guard.twin import load_twin


class DraftRunner:
    """Making one raises FindingsError if the reference or the draft's inputs cannot be loaded."""

    def __init__(self, draft: Draft, config: Path, interpreter: Interpreter) -> None:
        unknown = [Entry("not_yet_known", {"dtype": "int8"})]
        loadable = replace(draft, outputs=unknown, call=[";"], scene_file=None)
        text = config_text.render(loadable, schema=None)
        twin = load_twin(Layout.read(config, text.encode()), interpreter)
        self.scenes, self.ports = twin.scenes, twin.interface.inputs
        self._reference = twin.reference
        self.changes_its_input = False

    def literals(self) -> list[Number]:
        assert self._reference
        return list(literals.in_python(self._reference.session.imported().values()))

    def gives_numbers(self, inputs: Mapping[str, Array]) -> bool:
        """Tell whether the reference gives finite results, for these dtypes or for float64."""
        tried = (self.results(inputs, wider) for wider in (None, "float64"))
        return any(
            isinstance(results, dict)
            and all(np.isfinite(part.astype(np.float64)).all() for part in results.values())
            for results in tried
        )

    def results(self, inputs: Mapping[str, Array], wider: str | None = None) -> Results | str:
        """Return the results, or what went wrong. Arrays are passed in the dtype `wider`."""
        assert self._reference
        arrays = [inputs[port.name] for port in self.ports]
        passed = [array.astype(wider) if wider and array.ndim else array for array in arrays]
        try:
            answer = self._reference.session.call(self._reference.target, passed, {})
        except Failed as failed:
            return f"the reference {failed.how}"
        self.changes_its_input |= bool(answer.changed)
        returned = answer.returned
        parts = returned if isinstance(returned, tuple) else (returned,)
        results: dict[Any, Any] = returned if isinstance(returned, dict) else dict(enumerate(parts))
        if not results or any(isinstance(part, str) for part in results.values()):
            return "the reference returns something other than numbers"
        return results
