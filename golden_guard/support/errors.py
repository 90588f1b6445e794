"""The one exception: work that cannot go on, and the findings that say why."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from golden_guard.support.findings import Finding


class FindingsError(Exception):
    def __init__(self, *findings: Finding) -> None:
        super().__init__(*(finding.message for finding in findings))
        self.findings = findings


class Problems:
    """Gathers findings from many steps, so that the user learns of all of them at once."""

    def __init__(self) -> None:
        self._findings: dict[Finding, None] = {}

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def add(self, *findings: Finding) -> None:
        self._findings.update(dict.fromkeys(findings))

    @contextmanager
    def collect(self) -> Iterator[None]:
        try:
            yield
        except FindingsError as error:
            self.add(*error.findings)

    @contextmanager
    def about(self, twin: str) -> Iterator[None]:
        """Collect the block's findings, and mark each as that twin's."""
        try:
            yield
        except FindingsError as error:
            self.add(*(replace(finding, twin=twin) for finding in error.findings))

    def raise_if_any(self) -> None:
        if self._findings:
            raise FindingsError(*self._findings)
