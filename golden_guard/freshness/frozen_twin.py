"""A twin as `test` and `export` need it: its committed vectors and its C, with no Python run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.config.contract import contract_hash
from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import stamps
from golden_guard.freshness.stamps import stamped_vectors
from golden_guard.native.harness import harness_files
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import normalised
from golden_guard.support.findings import Exit, Finding, Kind, verdict
from golden_guard.twin import load_c_side, open_twin
from golden_guard.vectors import envelope, header, vacuity
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class FrozenTwin:
    name: str
    layout: Layout
    vectors: Vectors
    header: bytes
    vectors_id: str
    c: CSide

    @cached_property
    def untested(self) -> list[Finding]:
        """The outputs that cannot fail, which keep any run of these vectors from passing."""
        return vacuity.findings(self.vectors, self.layout.config)


def open_frozen_twins(
    configs: Sequence[Path], scenes: Sequence[str], problems: Problems
) -> list[FrozenTwin]:
    """Those that open. Where all do, each of `scenes` must be in one of them."""
    twins = []
    for config in configs:
        with problems.about(name := twin_name(config)):
            twins.append(_open(name, Layout.read(config)))
    if not problems:
        _require_known(scenes, twins)
    return twins


def _open(name: str, layout: Layout) -> FrozenTwin:
    try:
        sealed = stamped_vectors(layout)
    except FindingsError as stale:
        envelope.refuse_newer(layout.json)
        raise FindingsError(*_explained(stale, layout)) from None
    with stamps.blaming_the_json(layout):
        vectors = decode(sealed)
    committed = normalised(layout.header.read_bytes())
    c = load_c_side(layout, vectors.constants)
    return FrozenTwin(
        name=name,
        layout=layout,
        vectors=vectors,
        header=committed if sealed.is_current else header.render(vectors).encode(),
        vectors_id=harness_files.vectors_id(committed, vectors, c),
        c=c,
    )


def _explained(stale: FindingsError, layout: Layout) -> Sequence[Finding]:
    """Stale stamps are what a broken config looks like too, so see whether it still loads."""
    try:
        with open_twin(layout) as loaded, stamps.blaming_the_json(layout):
            load_c_side(layout, loaded.constants)
            sealed = envelope.read(layout.json)
            return stamps.stale(layout, sealed, contract_hash(loaded.constants)) or stale.findings
    except FindingsError as error:
        return error.findings if verdict(error.findings) is Exit.USAGE else stale.findings


def selected(vectors: Vectors, wanted: Sequence[str]) -> list[int]:
    """A built-in scene may be named without its set."""
    numbers = {scene.name: number for number, scene in enumerate(vectors.scenes)}
    short = [name for name in wanted if name not in numbers]
    return [
        number
        for name, number in numbers.items()
        if not wanted or name in wanted or name.rpartition("/")[2] in short
    ]


def _require_known(wanted: Sequence[str], twins: Sequence[FrozenTwin]) -> None:
    known = [scene.name for twin in twins for scene in twin.vectors.scenes]
    unknown = [n for n in wanted if not any(selected(s.vectors, [n]) for s in twins)]
    properties = {one.name for twin in twins for one in twin.c.properties}
    if name := next((name for name in unknown if name in properties), None):
        fact = f'"{name}" is a property, which is tried in every scene.'
        raise FindingsError(Finding(Kind.CONFIG, fact, "Name a scene, or leave --scene out."))
    if unknown:
        facts = (f'there is no scene "{name}".{words.suggest(name, known)}' for name in unknown)
        raise FindingsError(*(Finding(Kind.CONFIG, fact) for fact in facts))
