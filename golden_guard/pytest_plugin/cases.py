"""Which tests a twin has, and which part of its result belongs to each. It compiles nothing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.api.sides import frozen_vectors
from golden_guard.config.c_loading import load_c_side, load_importing_c_side
from golden_guard.config.layout import Layout
from golden_guard.native import toolchain
from golden_guard.results.result import UNSIGNED_CHAR, Result, Run, SceneOutcome
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen


@frozen
class Case:
    sort: str
    toolchain: str | None = None
    subject: str | None = None  # a scene or a property

    @property
    def name(self) -> str:
        """In brackets, any text can be part of a node id."""
        subject = self.subject
        if subject and self.sort == "property":
            subject = subject.removeprefix("property/")
        parameters = "-".join(filter(None, (self.toolchain, subject)))
        return f"{self.sort}[{parameters}]" if parameters else self.sort


_FRESH = Case("fresh")


class Cases:
    def __init__(self, config: Path, compilers: Sequence[str]) -> None:
        configured, subjects = _declared(config)
        self._toolchains = toolchain.chosen(compilers, configured)
        self._sorts = {name: sort for sort, name in subjects}
        self.all = [_FRESH]
        for cc in self._toolchains:
            self.all += [Case("build", cc), *(Case(sort, cc, name) for sort, name in subjects)]

    def part_of(self, result: Result, case: Case) -> Result:
        """Return a test's part of the result. It has findings unless the test ran and passed."""
        findings = [finding for finding in result.findings if self._owner(finding) == case]
        whole = [run for run in result.runs if self._tested_with(run.toolchain) == case.toolchain]
        runs = [self._part_of_run(run, case) for run in whole]
        if case == _FRESH:
            has_run = bool(result.fresh)
        else:
            has_run = any(run.outcomes for run in (runs if case.subject else whole))
        if not (findings or has_run):
            findings = self._obstacles(result, case)
        failed = {finding.build for finding in findings}
        return Result(
            findings=tuple(findings),
            runs=tuple(run for run in runs if run.build in failed or not findings),
            explanations=result.explanations if case.subject else (),
        )

    def _owner(self, finding: Finding) -> Case:
        """Every finding has a test that it fails, so that pytest passes only where `run` does."""
        if finding.toolchain is None:
            return _FRESH
        cc = self._tested_with(finding.toolchain)
        if finding.scene in self._sorts:
            return Case(self._sorts[finding.scene], cc, finding.scene)
        return Case("build", cc)

    def _tested_with(self, name: str) -> str:
        """A build that `run` adds by itself is known only after compiling, so it has no tests."""
        names = (name, name.removesuffix(UNSIGNED_CHAR))
        return next((each for each in names if each in self._toolchains), self._toolchains[0])

    def _part_of_run(self, run: Run, case: Case) -> Run:
        def is_it(outcome: SceneOutcome) -> bool:
            return outcome.name == case.subject

        return replace(
            run,
            scenes=tuple(filter(is_it, run.scenes)),
            properties=tuple(filter(is_it, run.properties)),
            skipped=(),
            extents=(),
        )

    def _obstacles(self, result: Result, case: Case) -> list[Finding]:
        """Return what kept a test from running."""
        for earlier in (Case("build", case.toolchain), _FRESH):
            if found := [f for f in result.findings if self._owner(f) == earlier]:
                return [replace(finding, kind=Kind.COULD_NOT_CHECK) for finding in found]
        fact = f"there is no result for {case.subject or case.name}."
        return [Finding(Kind.COULD_NOT_CHECK, fact, code="no-result")]


def _declared(config: Path) -> tuple[list[str], list[tuple[str, str]]]:
    """Return the toolchains, and the scenes and properties, as far as they can be read.

    Whatever stops this also fails the run, whose findings say more.
    """
    toolchains: list[str] = []
    subjects: list[tuple[str, str]] = []
    with suppress(FindingsError):
        layout = Layout.read(config)
        vectors = frozen_vectors(layout)
        subjects += [("scene", scene.name) for scene in vectors.scenes]
        if layout.is_imported:
            c = load_importing_c_side(layout, vectors.constants, vectors.interface)
        else:
            c = load_c_side(layout, vectors.constants)
        toolchains += c.toolchains
        subjects += [("property", each.name) for each in c.properties]
    return toolchains, subjects
