"""`check --stamps`. It has a module of its own so as to import neither NumPy nor pydantic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from golden_guard.checks import stamps
from golden_guard.errors import Problems, Stop
from golden_guard.result import Fresh, Result
from golden_guard.twin.discovery import twin_name
from golden_guard.twin.layout import Layout
from golden_guard.vectors import envelope
from golden_guard.vectors.envelope import Envelope


def check_stamps(configs: Sequence[Path]) -> Result:
    return check_each(configs, lambda layout: (stamped_vectors(layout), None))


def check_each(
    configs: Sequence[Path], check: Callable[[Layout], tuple[Envelope, int | None]]
) -> Result:
    """`check` raises what is wrong with a twin, or gives its vectors and what it compared."""
    problems, fresh = Problems(), []
    for config in configs:
        name = twin_name(config)
        with problems.about(name):
            vectors, compared = check(Layout.read(config))
            fresh.append(Fresh(name, vectors.contract_hash, vectors.scenes, compared))
    return Result(findings=tuple(problems), fresh=tuple(fresh))


def stamped_vectors(layout: Layout) -> Envelope:
    with stamps.blaming_the_json(layout):
        vectors = envelope.read(layout.json)
    stale = [*stamps.changed_sources(layout, vectors), *stamps.changed_generated(layout, vectors)]
    if stale:
        raise Stop(*stale)
    return vectors
