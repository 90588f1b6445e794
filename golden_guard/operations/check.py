"""`check`: the stamps, the contract's hash, the generated files, and a fresh regeneration."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from golden_guard.checks import regeneration, stamps
from golden_guard.errors import Problems, Stop
from golden_guard.files import holds
from golden_guard.findings import Exit, verdict
from golden_guard.operations.stamps import check_each, stamped_vectors
from golden_guard.result import Result
from golden_guard.twin.layout import Layout
from golden_guard.twin.load import Twin, open_twin
from golden_guard.vectors import envelope, generated
from golden_guard.vectors.envelope import Envelope
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.json_format import decode


def check(configs: Sequence[Path]) -> Result:
    return check_each(configs, _check)


def _check(layout: Layout) -> tuple[Envelope, int]:
    problems = Problems()
    try:
        with open_twin(layout) as twin:
            sealed, compared = _compare(twin, problems)
    except Stop as stop:
        envelope.refuse_newer(layout.json)
        # A reference that cannot run must not hide that the vectors are stale as well.
        if verdict(stop.findings) is not Exit.USAGE:
            with problems.collect():
                stamped_vectors(layout)
        problems.add(*stop.findings)
        raise Stop(*problems) from None
    problems.stop_if_any()
    return sealed, compared


def _compare(twin: Twin, problems: Problems) -> tuple[Envelope, int]:
    layout = twin.layout
    with stamps.blaming_the_json(layout):
        sealed = envelope.read(layout.json)
        frozen = decode(sealed)
    fresh = regenerate(twin, frozen)
    edited = stamps.changed_sources(layout, sealed, fresh.contract_hash, twin.sources())
    problems.add(*regeneration.compare(twin, frozen, fresh, edited))
    problems.add(*stamps.changed_generated(layout, sealed))
    if not problems:  # the stamp itself may have been made to fit
        for path, text in generated.render(layout, fresh).items():
            if not holds(path, text):
                problems.add(stamps.not_as_generated(path, layout, frozen.contract_hash))
    return sealed, frozen.comparisons
