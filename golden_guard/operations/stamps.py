"""`check --stamps`. It has a module of its own so as to import neither NumPy nor pydantic."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from golden_guard.checks import stamps
from golden_guard.errors import Problems, Stop
from golden_guard.operations import unfrozen_checks
from golden_guard.result import Fresh, Result
from golden_guard.twin.discovery import twin_name
from golden_guard.twin.layout import Layout
from golden_guard.vectors import envelope
from golden_guard.vectors.envelope import Envelope


def check_stamps(configs: Sequence[Path]) -> Result:
    problems, fresh = Problems(), []
    for config in configs:
        with problems.about(name := twin_name(config)):
            vectors = stamped_vectors(Layout.read(config))
            fresh.append(Fresh(name, vectors.contract_hash, vectors.scenes, None))
    return unfrozen_checks.on_disk(Result(findings=tuple(problems), fresh=tuple(fresh)), configs)


def stamped_vectors(layout: Layout) -> Envelope:
    with stamps.blaming_the_json(layout):
        vectors = envelope.read(layout.json)
    if stale := stamps.stale(layout, vectors):
        raise Stop(*stale)
    return vectors
