"""Runs the reference on a draft's scenes, while its outputs are not yet known."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search import literals
from golden_guard.init.draft import Draft, Entry
from golden_guard.init.parts import Results
from golden_guard.init.trial import Bench
from golden_guard.init.wiring import DraftInputs
from golden_guard.model import lowering
from golden_guard.model.dtypes import Array, Number
from golden_guard.reference.child import wire
from golden_guard.reference.failure import Failed
from golden_guard.twin import load_twin

_UNKNOWN = "not_yet_known"


class DraftRunner:
    """Making one raises FindingsError if the reference or the draft's inputs cannot be loaded."""

    def __init__(self, draft: Draft, found: DraftInputs, bench: Bench) -> None:
        statements = [*found.setup, f"{_UNKNOWN} = {found.expression}"]
        outputs = [Entry(_UNKNOWN, {"dtype": "int8"})]
        loadable = replace(draft, outputs=outputs, call=[";"], reference_call=statements)
        twin = load_twin(bench.layout(loadable), bench.interpreter)
        assert twin.reference
        self.scenes, self.ports = twin.scenes, twin.interface.inputs
        self._reference = twin.reference
        self.changes_its_input = False
        self.gives_only_numbers = True

    def literals(self) -> list[Number]:
        return list(literals.in_python(self._reference.session.imported().values()))

    def gives_numbers(self, inputs: Mapping[str, Array]) -> bool:
        """Tell whether the reference gives finite results, for these dtypes or for float64."""
        tried = (self.results(inputs, wider) for wider in (None, "float64"))
        return any(
            isinstance(results, dict)
            and all(np.isfinite(part.astype(np.complex128)).all() for part in results.values())
            for results in tried
        )

    def results(self, inputs: Mapping[str, Array], wider: str | None = None) -> Results | str:
        """Return the results, or what went wrong. Arrays are passed in the dtype `wider`."""
        passed, sizes = [], dict[str, int]()
        for port in self.ports:
            values = inputs[port.name]
            sizes |= {
                a: n for a, n in zip(port.shape, values.shape, strict=True) if isinstance(a, str)
            }
            is_widened = wider and values.ndim and not port.lowered_from
            passed.append(
                values.astype(wider) if is_widened else lowering.lifted(values, port.declared_dtype)
            )
        try:
            session, target = self._reference.session, self._reference.target
            parts, has_changed = session.run("explore", target, passed, sizes)
        except Failed as failed:
            return f"the reference {failed.how}"
        self.changes_its_input |= has_changed
        unpacked = {code: wire.unpack(part) for code, part in parts.items()}
        results = {code: part for code, part in unpacked.items() if not isinstance(part, str)}
        self.gives_only_numbers &= len(results) == len(parts)
        return results or "the reference returns something other than numbers"
