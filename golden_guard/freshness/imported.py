"""Twins with `vectors.from`, whose vectors are made elsewhere. Imports no NumPy."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind

_INSTEAD = (
    "Run this command where the vectors are made, and copy the JSON here if it changes."
    " Here, `test` compares the C with them, and `debug` steps through a scene."
)


def with_python(configs: Sequence[Path]) -> tuple[list[Path], tuple[str, ...]]:
    """Return the configs that have Python of their own, and notes on the others. If none, raise."""
    facts = {}
    for config in configs:
        with suppress(FindingsError):  # The command reports a broken config itself.
            if (layout := Layout.read(config)).is_imported:
                facts[config] = f"{_origin(layout)}, and this needs the Python that made them."
    if facts and len(facts) == len(configs):
        raise FindingsError(
            *(
                Finding(Kind.CONFIG, fact, _INSTEAD, twin=twin_name(c), code="vectors-imported")
                for c, fact in facts.items()
            )
        )
    notes = tuple(f"{fact} It was passed over." for fact in facts.values())
    return [config for config in configs if config not in facts], notes


def unchecked_note(layout: Layout) -> str:
    return f"{_origin(layout)}, which is intact. Whether it is the latest cannot be checked here."


def _origin(layout: Layout) -> str:
    return f"{twin_name(layout.config.path)} takes its vectors from {display_path(layout.json)}"
