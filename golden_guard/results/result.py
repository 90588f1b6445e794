"""What one command found: everything that a view may show."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field, replace
from enum import Enum
from functools import cached_property
from typing import Literal

from golden_guard.results.exhibits import Exhibit
from golden_guard.results.impacts import Impact
from golden_guard.results.measures import Calibration, Explanation, Hunt, Proof
from golden_guard.support.findings import Build, Difference, Exit, Finding, verdict
from golden_guard.support.frozen import frozen
from golden_guard.support.groups import grouped

RESULT_FORMAT = 1
UNSIGNED_CHAR = "+unsigned-char"  # after a toolchain's name, it makes plain char unsigned


class ChangeKind(str, Enum):
    ADDED = "added"
    MOVED = "moved"
    REMOVED = "removed"
    WEAKENED = "weakened"
    EDITED = "edited"  # how the C is built, how either side is called, or what classes are named


@frozen
class Change:
    """One way in which regenerated vectors differ from the frozen ones."""

    sort: ChangeKind
    fact: str
    scene: str | None = None
    values: tuple[Difference, ...] = ()  # the worst of `failed`
    failed: int = 0
    old: str = ""  # the text of an edited setting, before and after
    new: str = ""

    @property
    def needs_reason(self) -> bool:
        return self.sort not in (ChangeKind.ADDED, ChangeKind.EDITED)


Moved = Literal["features", "decisions"]  # decisions: only outputs that have classes


@frozen
class ModelFiles:
    """What became of `model.files` since a commit. Names start at the top of the repository."""

    changed: tuple[str, ...]
    unchanged: tuple[str, ...]
    unknown: tuple[str, ...]  # they are absent, or git does not keep them
    is_behind: bool = False  # the features were edited after the last change to any of them


@frozen
class Proposal:
    """What `update` would do to a twin."""

    twin: str
    old_hash: str | None
    new_hash: str
    scenes: int
    comparisons: int
    changes: tuple[Change, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    moved: Moved | None = None
    model: ModelFiles | None = None  # None: there is no `model.files`
    impact_base: str | None = None  # the commit for `impact --base`, where there is `data`

    @property
    def needs_reason(self) -> bool:
        return any(change.needs_reason for change in self.changes)


class Side(str, Enum):
    PYTHON = "python"
    C = "c"
    CONTRACT = "contract"
    SCENES = "scenes"
    CONFIG = "config"
    VECTORS = "vectors"  # those of vectors.from

    @property
    def phrase(self) -> str:
        return f"the {self.value.title() if self in (Side.PYTHON, Side.C) else self.value}"


@frozen
class Touched:
    side: Side
    file: str  # from the top of the repository


@frozen
class TwinDiff:
    """How a twin's vectors differ from those of an earlier commit."""

    twin: str
    state: Literal["kept", "added", "removed", "renamed", "uncompared"]
    changes: tuple[Change, ...]
    old_hash: str | None = None
    new_hash: str | None = None
    former: str | None = None  # its name before it was renamed
    reason: str | None = None  # only one that is new since that commit
    unexplained: bool = False  # a change needs a reason, and there is no new one
    touched: tuple[Touched, ...] | None = None  # its files that differ; None: not known
    moved: Moved | None = None
    model: ModelFiles | None = None  # None: there is no `model.files`
    impact_base: str | None = None  # the commit for `impact --base`, where there is `data`

    @property
    def needs_review(self) -> bool:
        if self.state in ("removed", "uncompared"):
            return True
        return any(change.sort is not ChangeKind.ADDED for change in self.changes)


@frozen
class Fresh:
    """A twin whose vectors were found up to date."""

    twin: str
    contract_hash: str
    scenes: int
    regenerated: int | None  # comparisons with a fresh regeneration; None: stamps only


@frozen
class SceneOutcome:
    name: str
    catches: str
    compared: int
    failures: int
    known_difference: str | None = None


@frozen
class Step:
    """A gradient's check at one step size. Discrepancy and noise are shares of its top slope."""

    step: float
    discrepancy: float
    noise: float | None


@frozen
class StepTable:
    scene: str
    steps: tuple[Step, ...]
    best: int


@frozen
class PropertyOutcome(SceneOutcome):
    scenes: int = 0  # in which it compared something
    noticed: int = 0  # those of them in which its null arm failed, as it should
    blind: tuple[str, ...] = ()  # the others
    tables: tuple[StepTable, ...] = ()


@frozen
class Headroom:
    """How near one output came to failing, over the scenes that passed."""

    output: str
    used: float  # the worst error, as a share of its tolerance
    scene: str
    name: str  # of the value; empty where it is the noise of the whole output


@frozen
class Extent:
    """An output's features, or the output itself, by whether some scene has them wrong."""

    output: str
    wrong: tuple[str, ...]
    right: tuple[str, ...]


@frozen
class Exemption:
    """A scene or a value that the config leaves untested, with the reason that it gives."""

    name: str
    because: str


@frozen
class Run:
    """One twin's C, built by one toolchain and run on its scenes."""

    twin: str
    toolchain: str
    compiler: str
    scenes: tuple[SceneOutcome, ...]
    leg: str | None = None
    fuses: bool = False  # it was told to use fused multiply-add, or failed and was seen to
    int_bits: int | None = None  # asked only of a compiler for an emulator or a board
    headroom: tuple[Headroom, ...] = ()
    properties: tuple[PropertyOutcome, ...] = ()
    has_reference: bool = True
    skipped: tuple[Exemption, ...] = ()
    unchecked: tuple[Exemption, ...] = ()
    ill_conditioned: int = 0  # values that go unchecked, since rounding alone decides them
    ill_conditioned_scenes: tuple[str, ...] = ()
    extents: tuple[Extent, ...] = ()  # for each output, if any value is wrong

    @property
    def outcomes(self) -> tuple[SceneOutcome, ...]:
        """Return the scenes and the properties, which views show alike."""
        return (*self.scenes, *self.properties)

    @property
    def label(self) -> str:
        """Return the real compiler, and whatever else tells this build from the others."""
        family = self.compiler.partition(" ")[0]
        asked_for = self.toolchain.removesuffix(UNSIGNED_CHAR)
        leg = None if f"+{asked_for}+" in f"+{self.leg}+" else self.leg
        toolchain = None if leg and leg.endswith(f"/{self.toolchain}") else self.toolchain
        extras = [name for name in (toolchain, leg) if name and name not in (family, self.compiler)]
        return f"{self.compiler} ({', '.join(extras)})" if extras else self.compiler

    @property
    def compared(self) -> int:
        return sum(scene.compared for scene in self.outcomes)

    @property
    def failures(self) -> int:
        return sum(scene.failures for scene in self.outcomes)

    @property
    def known_differences(self) -> list[SceneOutcome]:
        return [scene for scene in self.scenes if scene.known_difference and not scene.failures]

    @property
    def build(self) -> Build:
        return self.twin, self.toolchain, self.leg


def labels(runs: Iterable[Run]) -> list[str]:
    return list(dict.fromkeys(run.label for run in runs))


@frozen
class MatrixLeg:
    """A leg's place in its matrix, by which `report` tells that one is lost without its name."""

    job: str
    leg: str
    legs: int


@frozen
class ActionStep:
    """The step of a workflow that left a result, by which `report` tells that it was run again."""

    id: str
    attempt: int


@frozen
class Result:
    name: str = ""
    findings: tuple[Finding, ...] = ()
    fresh: tuple[Fresh, ...] = ()
    runs: tuple[Run, ...] = ()
    notes: tuple[str, ...] = ()  # worth a word, though they fail nothing
    diffs: tuple[TwinDiff, ...] = ()
    missing: tuple[str, ...] = ()  # legs that were expected, and left no result
    matrix: MatrixLeg | None = None
    step: ActionStep | None = None
    proofs: tuple[Proof, ...] = ()
    hunts: tuple[Hunt, ...] = ()
    calibrations: tuple[Calibration, ...] = ()
    explanations: tuple[Explanation, ...] = ()
    impacts: tuple[Impact, ...] = ()
    has_page: bool = False  # the Action drew one, to keep as an artifact
    exhibits: tuple[Exhibit, ...] = field(default=(), compare=False, repr=False)

    @property
    def exit(self) -> Exit:
        return verdict(self.findings)

    @property
    def needs_review(self) -> bool:
        if any(i.base and (i.outside_tolerance or i.decisions_differ) for i in self.impacts):
            return True
        return bool(self.findings) or any(diff.needs_review for diff in self.diffs)

    @property
    def compared(self) -> int:
        """Count the comparisons of the C; where no C ran, those of the regeneration."""
        if self.runs:
            return sum(run.compared for run in self.runs)
        return sum(fresh.regenerated or 0 for fresh in self.fresh)

    @property
    def has_measures(self) -> bool:
        return bool(self.proofs or self.hunts or self.calibrations)

    @property
    def failed_scenes(self) -> list[str]:
        names = (name for finding in self.findings for name in (finding.scene, *finding.scenes))
        return [name for name in dict.fromkeys(names) if name is not None]

    def findings_of(self, run: Run) -> list[Finding]:
        return self._by_build.get(run.build, [])

    @cached_property
    def _by_build(self) -> dict[Build, list[Finding]]:
        return grouped(self.findings, lambda finding: finding.build)

    def as_leg(self) -> Result:
        """Mark each part with this result's name, so that it can be told apart once merged."""
        findings = tuple(replace(f, leg=f.leg or self.name) for f in self.findings)
        runs = tuple(replace(run, leg=run.leg or self.name) for run in self.runs)
        return replace(self, findings=findings, runs=runs)


def merge(results: Iterable[Result], name: str = "") -> Result:
    parts = list(results)
    return Result(
        name=name,
        findings=tuple(dict.fromkeys(finding for part in parts for finding in part.findings)),
        fresh=tuple(dict.fromkeys(fresh for part in parts for fresh in part.fresh)),
        runs=tuple(run for part in parts for run in part.runs),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        diffs=tuple(dict.fromkeys(diff for part in parts for diff in part.diffs)),
        missing=tuple(dict.fromkeys(leg for part in parts for leg in part.missing)),
        proofs=tuple(proof for part in parts for proof in part.proofs),
        hunts=tuple(hunt for part in parts for hunt in part.hunts),
        calibrations=tuple(each for part in parts for each in part.calibrations),
        explanations=tuple(each for part in parts for each in part.explanations),
        impacts=tuple(each for part in parts for each in part.impacts),
        has_page=any(part.has_page for part in parts),
        exhibits=tuple(each for part in parts for each in part.exhibits),
    )
