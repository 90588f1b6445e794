"""One twin's stamps, contract hash and generated files, and a fresh regeneration."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import determinism, imported, regeneration, stamps, weakening
from golden_guard.freshness.repeating import LastPass
from golden_guard.reference.replay import ReplayingInterpreter
from golden_guard.results.result import Fresh, Result
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, join_path, normalised
from golden_guard.support.findings import Exit, Finding, verdict
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors import diff, envelope, generated
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


def recheck(layout: Layout, interpreter: ReplayingInterpreter, last: LastPass | None) -> Result:
    """Check the twin in full. A pass is kept in `last`, for the next check to repeat."""
    if layout.is_imported:
        return _check_import(layout)
    try:
        twin = load_twin(layout, interpreter)
        result = _compare(twin, last.sealed if last else None)
    except FindingsError as error:
        envelope.refuse_newer(layout.json)
        problems = Problems()
        # A reference that cannot run must not hide that the vectors are stale as well.
        if verdict(error.findings) is not Exit.USAGE:
            with problems.collect():
                stamps.read_fresh_vectors(layout)
        hint = _absent_modules_hint(layout)
        problems.add(*(replace(finding, hint=hint or finding.hint) for finding in error.findings))
        raise FindingsError(*problems) from None
    if last and result.fresh and interpreter.exchanges is not None:
        last.keep(interpreter.exchanges, result.fresh[0], twin.remarks, twin.files, twin.recordings)
    return result


def _check_import(layout: Layout) -> Result:
    # Other twins do without the harness, which takes a while to import.
    from golden_guard.freshness.frozen_twin import open_frozen_twin

    twin = open_frozen_twin(twin_name(layout.config.path), layout)
    intact = Fresh(twin.name, twin.vectors.contract_hash, len(twin.vectors.scenes), None)
    return Result(fresh=(intact,), notes=(imported.unchecked_note(layout),))


def _absent_modules_hint(layout: Layout) -> str | None:
    """Return a hint if the vectors came from modules that git ignores and that are not here."""
    with suppress(Damaged):
        paths = [join_path(layout.folder, n) for n in envelope.read(layout.json).stamp.ignored]
        if absent := [display_path(path) for path in paths if not path.exists()]:
            return (
                f"The vectors were frozen with {words.listed(absent)}, which git ignores and this"
                " checkout lacks. Add it with `git add --force`, or generate it before"
                " golden-guard runs."
            )
    return None


def _compare(twin: Twin, sealed: Envelope | None) -> Result:
    layout, name = twin.layout, twin_name(twin.layout.config.path)
    with stamps.reporting_damage(layout):
        sealed = sealed or envelope.read(layout.json)
        frozen = decode(sealed)
    unedited = stamps.is_unedited(layout, sealed)
    fresh = regenerate(twin, frozen, unedited)
    # The declared checks are compared below, in the words that `test` has for them too.
    changes = diff.changes(replace(frozen, checks=None), fresh)
    determinism.require(twin, fresh, changes, unedited)
    notes = twin.notes()
    edited = stamps.source_findings(layout, sealed, fresh.contract_hash, twin.used_files().sources)
    if moves := [change for change in changes if change.needs_reason]:
        findings = regeneration.with_moves(twin, sealed, moves, edited)
    else:
        findings = regeneration.without_moves(layout, frozen, fresh, edited)
    findings += stamps.generated_findings(layout, sealed) + weakening.since_frozen(layout, sealed)
    findings = findings or list(_not_as_rendered(layout, sealed, fresh))
    if findings:
        return Result(findings=tuple(replace(f, twin=name) for f in findings), notes=notes)
    passed = Fresh(name, sealed.contract_hash, sealed.scenes, fresh.comparisons)
    return Result(fresh=(passed,), notes=notes)


def _not_as_rendered(layout: Layout, sealed: Envelope, vectors: Vectors) -> Iterator[Finding]:
    """Compare the generated files with a fresh rendering, since the stamp may be made to fit."""
    texts = generated.render(layout, vectors)
    if not sealed.is_current:
        del texts[layout.header]  # nothing is built from it
    for path, text in texts.items():
        found, expected = normalised(path.read_bytes()), text.encode()
        if not sealed.is_current:  # Then, a large integer had no suffix.
            found, expected = (re.sub(rb"(?<=\d)LL\b", b"", data) for data in (found, expected))
        if path != layout.header:  # a formatter may have sorted the contract's constants
            found, expected = (b"\n".join(sorted(data.split(b"\n"))) for data in (found, expected))
        if found != expected:
            yield stamps.not_as_generated(path, layout, vectors.contract_hash)
