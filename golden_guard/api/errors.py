"""The exceptions of the API."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from golden_guard.native.presets import choosing_with
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding

ON = "twin.on(NAME)"


class Error(Exception):
    """golden-guard cannot give an answer, as when a config is broken or the C does not compile."""

    __module__ = "golden_guard"

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    @property
    def code(self) -> str:
        """The first finding's code, which stays the same when its message is reworded."""
        return self.findings[0].code

    def __str__(self) -> str:
        return "\n".join(line for finding in self.findings for line in _lines(finding))


class InputError(Error, ValueError):
    """The inputs of a call are not what the config declares."""

    __module__ = "golden_guard"


class PythonError(Error):
    """The reference raised, hung, changed its input, or returned what is not declared."""

    __module__ = "golden_guard"


class CError(Error):
    """The C refused the input, crashed, hung, left its buffers, or did not write an output."""

    __module__ = "golden_guard"


@contextmanager
def raised_as(kind: type[Error]) -> Iterator[None]:
    try:
        yield
    except FindingsError as error:
        raise kind(*choosing_with(ON, error.findings)) from None


def _lines(finding: Finding) -> Iterator[str]:
    place = ":".join(str(part) for part in (finding.file, finding.line) if part)
    yield f"{place}: {finding.message}" if place else finding.message
    yield from (f"  | {line}" for line in finding.detail.splitlines())
    if finding.hint:
        yield f"  {finding.hint}"
