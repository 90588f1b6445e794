"""Digests of everything that the vectors were made from. Imports no NumPy."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, field, replace
from pathlib import Path
from typing import Any

from golden_guard.config.layout import Layout
from golden_guard.reference.used_files import UnseenReads, UsedFiles
from golden_guard.scenes.recordings.globs import committable
from golden_guard.support.files import relative
from golden_guard.support.frozen import frozen
from golden_guard.vectors.digests import digest, file_digest, unformatted_digest

# These say how the vectors are used, not what is in them.
_UNSTAMPED_KEYS = (
    "c",
    "data",
    "model",
    "properties",
    "python",
    "reference_timeout",
    "toolchains",
    "waivers",
)


@frozen
class Stamp:
    """The digests of what the vectors were made from, by paths relative to the config."""

    config: str
    sources: Mapping[str, str]
    generated: Mapping[str, str]
    unformatted: Mapping[str, str] = field(default_factory=dict)  # where that is another digest
    opened: Mapping[str, str] = field(default_factory=dict)  # a change to one is not yet stale
    ignored: Sequence[str] = ()  # modules that were imported, and that no commit holds
    unseen_reads: UnseenReads | None = None
    globs: Sequence[str] = ()  # of scenes' files: a new match is a new source

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Stamp:
        return cls(
            config=data["config"],
            sources=dict(data["sources"]),
            generated=dict(data["generated"]),
            unformatted=dict(data.get("unformatted", {})),
            opened=dict(data.get("opened", {})),
            ignored=list(data.get("ignored", ())),
            unseen_reads=data.get("unseen_reads"),
            globs=list(map(str, data.get("globs", ()))),
        )

    def to_json(self) -> dict[str, Any]:
        return {key: part for key, part in asdict(self).items() if part or key == "sources"}

    @classmethod
    def of(
        cls, layout: Layout, used: UsedFiles, generated: Mapping[Path, str], old: Stamp | None
    ) -> Stamp:
        """Make a stamp. A source that `old` holds for keeps its digests, so no byte changes."""
        exact, unformatted = {}, {}
        for name, path in sorted((relative(path, layout.folder), path) for path in used.sources):
            if old and old.holds_for(name, path):
                exact[name], loose = old.sources[name], old.unformatted.get(name)
            else:
                exact[name], loose = file_digest(path), unformatted_digest(path)
            if loose and loose != exact[name]:
                unformatted[name] = loose
        texts = sorted((relative(path, layout.folder), text) for path, text in generated.items())
        written = {name: digest(text.encode()) for name, text in texts}
        others = sorted((relative(path, layout.folder), file_digest(path)) for path in used.opened)
        new = cls(
            config=config_digest(layout),
            sources=exact,
            generated=written,
            unformatted=unformatted,
            opened=dict(others),
            ignored=sorted(relative(path, layout.folder) for path in used.ignored),
            unseen_reads=used.unseen_reads,
            globs=sorted(used.globs),
        )
        # The same code may load a native library on one platform alone. The warier stamp stays.
        if old and old.unseen_reads and new.unseen_reads != "any":
            return old if old == replace(new, unseen_reads=old.unseen_reads) else new
        return new

    def globbed(self, layout: Layout) -> set[Path]:
        """Return the recordings that the scenes' globs match now."""
        found = {path for glob in self.globs for path in committable(layout.folder, glob)}
        return found - set(layout.generated.values())

    def holds_for(self, name: str, path: Path) -> bool:
        if (exact := self.sources.get(name)) is None:
            return False
        loose = self.unformatted.get(name, exact)
        return file_digest(path) == exact or unformatted_digest(path) == loose


def config_digest(layout: Layout) -> str:
    """Digest what the config says, so that its comments and layout are free to change."""
    data = {key: value for key, value in layout.config.data.items() if key not in _UNSTAMPED_KEYS}
    if isinstance(data.get("contract"), str):
        data["contract"] = {"source": data["contract"]}
    if isinstance(data.get("contract"), dict):
        data["contract"] = {key: v for key, v in data["contract"].items() if key != "mirrors"}
    for ordered in ("sizes", "inputs", "outputs"):
        if isinstance(data.get(ordered), dict):
            data[ordered] = list(data[ordered].items())
    return digest(json.dumps(_with_patterns_in_order(data), sort_keys=True).encode())


def _with_patterns_in_order(value: Any, key: str = "") -> Any:
    """Turn each `per_name` into a list, since the first pattern that matches counts."""
    if isinstance(value, dict):
        inner = {name: _with_patterns_in_order(item, name) for name, item in value.items()}
        return list(inner.items()) if key == "per_name" else inner
    return list(map(_with_patterns_in_order, value)) if isinstance(value, list | tuple) else value
