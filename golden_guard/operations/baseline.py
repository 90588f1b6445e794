"""What `update` compares with, so that deleting or editing the JSON is no way round the reason."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from golden_guard import git
from golden_guard.twin.layout import Layout
from golden_guard.vectors import envelope
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class Baseline:
    sealed: Envelope
    vectors: Vectors
    on_disk: bool


def find(layout: Layout) -> Baseline | None:
    with suppress(Damaged):
        sealed = envelope.read(layout.json)
        return Baseline(sealed, decode(sealed), on_disk=True)
    with suppress(Damaged):
        sealed = envelope.unseal(git.committed(layout.json, layout.root) or b"", layout.json)
        return Baseline(sealed, decode(sealed), on_disk=False)
    return None
