"""A diagnosis as the start of a finding's hint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from golden_guard.support.findings import Diagnosis, Finding, Kind

_CHOOSE = (
    "If the model was trained on these values of Python's, change the C."
    " If the C is right, change the Python and run `update`."
)


def diagnosed(finding: Finding, diagnosis: Sequence[Diagnosis]) -> Finding:
    """Replace the finding's diagnosis, and keep what else its hint says."""
    own = finding.hint.removeprefix(finding.cause).strip().removeprefix(_CHOOSE)
    changed = replace(finding, diagnosis=tuple(diagnosis))
    fallback = _CHOOSE if finding.kind is Kind.MISMATCH else ""
    return replace(changed, hint=f"{changed.cause} {own}".strip() or fallback)
