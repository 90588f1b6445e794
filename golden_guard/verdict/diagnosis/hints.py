"""A diagnosis as the start of a finding's hint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from golden_guard.support.findings import Diagnosis, Finding, Kind

FIX_THE_C = "The model learned Python's values, so it is the C that should change."


def diagnosed(finding: Finding, diagnosis: Sequence[Diagnosis]) -> Finding:
    """Replace the finding's diagnosis, and keep what else its hint says."""
    own = finding.hint.removeprefix(finding.cause).strip().removeprefix(FIX_THE_C)
    changed = replace(finding, diagnosis=tuple(diagnosis))
    fallback = FIX_THE_C if finding.kind is Kind.MISMATCH else ""
    return replace(changed, hint=f"{changed.cause} {own}".strip() or fallback)
