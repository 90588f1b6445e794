"""One twin's stamps, contract hash and generated files, and a fresh regeneration."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import determinism, regeneration, stamps, weakening
from golden_guard.freshness.stamps import stamped_vectors
from golden_guard.reference.launch import Interpreter
from golden_guard.results.result import Fresh, Result
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import normalised
from golden_guard.support.findings import Exit, Finding, verdict
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors import diff, envelope, generated
from golden_guard.vectors.envelope import Envelope
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


def recheck(layout: Layout, interpreter: Interpreter) -> Result:
    problems = Problems()
    try:
        return _compare(load_twin(layout, interpreter))
    except FindingsError as error:
        envelope.refuse_newer(layout.json)
        # A reference that cannot run must not hide that the vectors are stale as well.
        if verdict(error.findings) is not Exit.USAGE:
            with problems.collect():
                stamped_vectors(layout)
        problems.add(*stamps.naming_absent_modules(error.findings, layout))
        raise FindingsError(*problems) from None


def _compare(twin: Twin) -> Result:
    layout, name = twin.layout, twin_name(twin.layout.config.path)
    with stamps.blaming_the_json(layout):
        sealed = envelope.read(layout.json)
        frozen = decode(sealed)
    unedited = stamps.is_unedited(layout, sealed)
    fresh = regenerate(twin, frozen, unedited)
    # The declared checks are compared below, in the words that `test` has for them too.
    changes = diff.changes(replace(frozen, checks=None), fresh)
    determinism.require(twin, fresh, changes, unedited)
    notes = twin.notes()
    edited = stamps.changed_sources(layout, sealed, fresh.contract_hash, twin.used_files().sources)
    findings = [
        *regeneration.compare(twin, sealed, frozen, fresh, changes, edited),
        *stamps.changed_generated(layout, sealed),
        *weakening.findings(weakening.since_frozen(layout, sealed), layout),
    ] or list(_not_as_rendered(layout, sealed, fresh))
    if findings:
        return Result(findings=tuple(replace(f, twin=name) for f in findings), notes=notes)
    passed = Fresh(name, sealed.contract_hash, sealed.scenes, fresh.comparisons)
    return Result(fresh=(passed,), notes=notes)


def _not_as_rendered(layout: Layout, sealed: Envelope, vectors: Vectors) -> Iterator[Finding]:
    """The stamp itself may have been made to fit."""
    texts = generated.render(layout, vectors)
    if not sealed.is_current:
        del texts[layout.header]  # nothing is built from it
    for path, text in texts.items():
        found, expected = normalised(path.read_bytes()), text.encode()
        if path != layout.header:  # a formatter may have sorted the contract's constants
            found, expected = (b"\n".join(sorted(data.split(b"\n"))) for data in (found, expected))
        if found != expected:
            yield stamps.not_as_generated(path, layout, vectors.contract_hash)
