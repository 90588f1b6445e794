"""A twin as `test` and `export` need it: its committed vectors and its C, with no Python run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from golden_guard.config.c_loading import load_c_side, load_importing_c_side
from golden_guard.config.c_side import CSide
from golden_guard.config.contract import contract_hash
from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import stamps
from golden_guard.native.harness import harness_files
from golden_guard.native.project import libraries, resolving
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import normalised
from golden_guard.support.findings import Exit, Finding, Kind, verdict
from golden_guard.support.frozen import frozen
from golden_guard.vectors import envelope, header, vacuity
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@frozen
class FrozenTwin:
    name: str
    layout: Layout
    vectors: Vectors
    header: bytes
    vectors_id: str
    c: CSide

    @cached_property
    def untested(self) -> list[Finding]:
        """Return a finding for each output that cannot fail. They keep any run from passing."""
        return vacuity.findings(self.vectors, self.layout.config)


def open_frozen_twins(
    configs: Sequence[Path], scenes: Sequence[str], problems: Problems
) -> list[FrozenTwin]:
    """Return the twins that open. If all do, each of `scenes` must be in one of them."""
    twins = []
    for config in configs:
        with problems.about(name := twin_name(config)):
            twins.append(open_frozen_twin(name, Layout.read(config)))
    if not problems:
        _require_known(scenes, twins)
    return twins


def open_frozen_twin(name: str, layout: Layout) -> FrozenTwin:
    try:
        sealed = stamps.read_fresh_vectors(layout)
    except FindingsError as stale:
        envelope.refuse_newer(layout.json)
        raise FindingsError(*_explained(stale, layout)) from None
    with stamps.reporting_damage(layout):
        vectors = decode(sealed)
    if layout.is_imported:
        committed = header.render(vectors).encode()
    else:
        committed = normalised(layout.header.read_bytes())
    c = c_side(layout, vectors)
    libraries.refuse_stale(c, layout)
    return FrozenTwin(
        name=name,
        layout=layout,
        vectors=vectors,
        header=committed if sealed.is_current else header.render(vectors).encode(),
        vectors_id=harness_files.vectors_id(committed, vectors, c),
        c=c,
    )


def c_side(layout: Layout, vectors: Vectors) -> CSide:
    """Load the C side, with all that `c.build` says if the config has one."""
    from_build = partial(resolving.completed, vectors=vectors)
    if layout.is_imported:
        return from_build(load_importing_c_side(layout, vectors.constants, vectors.interface))
    return load_c_side(layout, vectors.constants, from_build)


def _explained(stale: FindingsError, layout: Layout) -> Sequence[Finding]:
    """Return the config's errors if it has any, since a broken config looks stale as well."""
    if layout.is_imported:
        return stale.findings
    from golden_guard.twin import open_twin  # Fresh vectors do without pydantic.

    try:
        with open_twin(layout) as twin:
            load_c_side(layout, twin.constants)
            sealed = stamps.read_vectors(layout)
            return stamps.findings(layout, sealed, contract_hash(twin.constants)) or stale.findings
    except FindingsError as error:
        return error.findings if verdict(error.findings) is Exit.USAGE else stale.findings


def selected(vectors: Vectors, wanted: Sequence[str]) -> list[int]:
    """Return the numbers of the wanted scenes. A built-in one may be named without its set."""
    numbers = {scene.name: number for number, scene in enumerate(vectors.scenes)}
    short = [name for name in wanted if name not in numbers]
    return [
        number
        for name, number in numbers.items()
        if not wanted or name in wanted or name.rpartition("/")[2] in short
    ]


def _require_known(wanted: Sequence[str], twins: Sequence[FrozenTwin]) -> None:
    known = [scene.name for twin in twins for scene in twin.vectors.scenes]
    unknown = [name for name in wanted if not any(selected(t.vectors, [name]) for t in twins)]
    properties = {check.name for twin in twins for check in twin.c.properties}
    findings = []
    for name in unknown:
        if name in properties:
            fact = f'"{name}" is a property, which is tried in every scene.'
            hint = "Name a scene, or leave `--scene` out."
            raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="scene-is-property"))
        fact = f'there is no scene "{name}".{words.suggest(name, known)}'
        findings.append(Finding(Kind.CONFIG, fact, code="scene-unknown"))
    if findings:
        raise FindingsError(*findings)
