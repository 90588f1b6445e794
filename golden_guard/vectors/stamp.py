"""Digests of everything that the vectors were made from. Imports no NumPy."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.files import normalised, relative, shown
from golden_guard.findings import Kind, Place
from golden_guard.twin.layout import Layout

# These say how the vectors are used, not what is in them.
_UNSTAMPED_KEYS = ("c", "python", "toolchains")


@dataclass(frozen=True)
class Stamp:
    """Paths are relative to the config."""

    config: str
    sources: Mapping[str, str]
    generated: Mapping[str, str]

    @classmethod
    def of(cls, layout: Layout, sources: Iterable[Path], generated: Mapping[Path, str]) -> Stamp:
        def by_name(digests: Mapping[Path, str]) -> dict[str, str]:
            return dict(sorted((relative(p, layout.folder), d) for p, d in digests.items()))

        return cls(
            config_digest(layout),
            by_name({path: file_digest(path) for path in sources}),
            by_name({path: digest(text.encode()) for path, text in generated.items()}),
        )


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(path: Path) -> str:
    try:
        return digest(normalised(path.read_bytes()))
    except OSError as error:
        fact = f"cannot be read: {error.strerror}."
        raise Stop(Place(shown(path)).finding(fact, kind=Kind.COULD_NOT_CHECK)) from None


def config_digest(layout: Layout) -> str:
    """Of what the config says, so that its comments and layout are free to change."""
    data = {key: value for key, value in layout.config.data.items() if key not in _UNSTAMPED_KEYS}
    if isinstance(data.get("contract"), str):
        data["contract"] = {"source": data["contract"]}
    for ordered in ("sizes", "inputs", "outputs"):
        if isinstance(data.get(ordered), dict):
            data[ordered] = list(data[ordered].items())
    return digest(json.dumps(data, sort_keys=True).encode())
