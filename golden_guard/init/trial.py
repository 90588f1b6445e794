"""Runs the reference on a draft's scenes, and never the C: what is fitted to it passes its bugs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from golden_guard.config.layout import Layout
from golden_guard.init import config_text
from golden_guard.init.draft import Draft, Entry
from golden_guard.init.outputs import Results, as_results
from golden_guard.model.dtypes import Array
from golden_guard.reference.failure import Failed
from golden_guard.reference.launch import Interpreter
from golden_guard.twin import load_twin


class DraftRunner:
    """Stops where the reference cannot be loaded, or cannot take these inputs."""

    def __init__(self, draft: Draft, config: Path, interpreter: Interpreter) -> None:
        unknown = [Entry("not_yet_known", {"dtype": "int8"})]
        text = config_text.render(
            replace(draft, outputs=unknown, call=[";"], scene_file=None), None
        )
        twin = load_twin(Layout.read(config, text.encode()), interpreter)
        self.scenes, self.ports, self._reference = (
            twin.scenes,
            twin.interface.inputs,
            twin.reference,
        )
        self.changes_its_input = False

    def results(self, inputs: Mapping[str, Array], wider: str | None = None) -> Results | str:
        """Or else what went wrong. `wider` is the dtype in which arrays are passed."""
        assert self._reference
        arrays = [inputs[port.name] for port in self.ports]
        passed = [array.astype(wider) if wider and array.ndim else array for array in arrays]
        try:
            answer = self._reference.session.call(self._reference.target, passed, {})
        except Failed as failed:
            return f"the reference {failed.how}"
        self.changes_its_input |= bool(answer.changed)
        return as_results(answer.returned) or "the reference returns something other than numbers"
