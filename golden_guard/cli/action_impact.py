"""The Action's two forms of `impact`: the C against the Python, and the Python against the base."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.cli.outcome import attempt
from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Kind
from golden_guard.views.impact_text import NOT_RUN, differs

_ABSENT = (
    "No file of its `data` is in this checkout. For files in Git LFS, give actions/checkout"
    " `lfs: true`. If that is meant, give this step `impact: false`."
)
_NO_BASE = "The base commit is not in this checkout. Give actions/checkout `fetch-depth: 2`."
_UNREADY = (Kind.CONFIG, Kind.STALE, Kind.MOVED)
_WRONG_VALUES = (Kind.MISMATCH, Kind.PROPERTY)


def with_data(configs: Sequence[Path], tested: Result) -> Iterator[Path]:
    """Yield the configs that declare `data`, less those in which `tested` found errors."""
    invalid = {finding.twin for finding in tested.findings if finding.kind is Kind.CONFIG}
    for config in configs:
        if twin_name(config) not in invalid and Layout.read(config).config.get("data"):
            yield config


def obstacle(config: Path, tested: Result) -> Result | None:
    """Return the note that says why neither form can run, or None if they can."""
    from golden_guard.scenes.data import is_present

    if not is_present(Layout.read(config)):
        return _not_run(config, "", _ABSENT)
    if any(f.twin == twin_name(config) and f.kind in _UNREADY for f in tested.findings):
        return _not_run(config, "", "Its vectors must be fresh first.")
    return None


def of_the_c(
    config: Path, tested: Result, compilers: Sequence[str], shard: tuple[int, int]
) -> Result:
    """Compare the C with the Python. After wrong values, that says what they do to decisions."""
    from golden_guard.commands.impact import impact

    own = (finding for finding in tested.findings if finding.twin == twin_name(config))
    if any(finding.kind not in _WRONG_VALUES for finding in own):
        # A failed build, a crash or a hang would only be met again.
        return _not_run(config, " for the C", "Its scenes must run without a fault first.")
    found = attempt(lambda: impact([config], compilers, shard=shard))
    if any(finding.code == "toolchain-cannot-fork" for finding in found.findings):
        return _not_run(config, " for the C", "It takes a toolchain that needs no emulator.")
    return found


def against_the_base(config: Path, base: str | None, shard: tuple[int, int]) -> Result:
    """Compare the Python with the base's. Return no findings: a verdict must need no base."""
    from golden_guard.commands.impact import impact

    if base is None:
        return _not_run(config, " against the base", _NO_BASE)
    found = attempt(lambda: impact([config], (), base=base, shard=shard))
    if fault := next(iter(found.findings), None):
        # A change in a part of the data is still news, but no change in a part proves nothing.
        # The note stands for the unanswered windows, which a result that passes cannot have.
        changed = tuple(replace(each, unanswered=0) for each in found.impacts if differs(each))
        form = " against the base, on some of the data" if changed else " against the base"
        why = f"{fault.file}: {fault.message}" if fault.file else words.sentence(fault.message)
        return replace(_not_run(config, form, why), impacts=changed)
    return Result(notes=found.notes, impacts=found.impacts)


def needing_no_base(merged: Result) -> Result:
    """Drop the finding that a shard against the base is missing. Its line names those it has."""
    kept = (finding for finding in merged.findings if finding.code != "base-shard-missing")
    return replace(merged, findings=tuple(kept))


def _not_run(config: Path, form: str, why: str) -> Result:
    return Result(notes=(f"{NOT_RUN} of {twin_name(config)}{form}. {why}",))
