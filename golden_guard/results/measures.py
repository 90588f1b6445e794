"""What `prove`, `hunt`, `calibrate` and `explain` found, as parts of a result."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from golden_guard.support.frozen import frozen


class MutantOutcome(str, Enum):
    MISSED = "missed"
    WITHIN_TOLERANCE = "within_tolerance"
    NO_DIFFERENCE = "no_difference"
    WAIVED = "waived"


@frozen
class Survivor:
    """A mutant that no scene catches."""

    fate: MutantOutcome
    file: str
    line: int
    line_text: str
    change: str
    used: float = 0.0  # its worst difference, as a share of the tolerance
    is_doubtful: bool = False  # it is past the tolerance only where no sound scene can be made
    because: str | None = None


@frozen
class Lines:
    file: str
    lines: tuple[int, ...]


@frozen
class Proof:
    twin: str
    toolchain: str
    compiler: str
    fingerprint: str  # of the mutants and the vectors
    shards: tuple[int, ...]
    shard_count: int
    files: tuple[str, ...]
    caught: int
    survivors: tuple[Survivor, ...]
    not_compiled: int
    compiled_singly: int
    inputs: int  # that were searched
    unreached: tuple[Lines, ...]
    uncalled: tuple[str, ...]  # functions
    scenes: tuple[str, ...]
    needed: tuple[str, ...]  # scenes that catch a mutant which no other does
    has_reference: bool = True  # else the properties alone judge

    @property
    def total(self) -> int:
        return self.caught + len(self.survivors)

    @property
    def is_whole(self) -> bool:
        return len(self.shards) == self.shard_count

    def with_outcome(self, outcome: MutantOutcome) -> list[Survivor]:
        return [survivor for survivor in self.survivors if survivor.fate is outcome]


def tally(proofs: Sequence[Proof]) -> dict[str, int]:
    """Count the mutants of these proofs: all, the caught, and the survivors by their outcome."""
    outcomes = [survivor.fate for proof in proofs for survivor in proof.survivors]
    return {
        "total": sum(proof.total for proof in proofs),
        "caught": sum(proof.caught for proof in proofs),
        **{outcome.value: outcomes.count(outcome) for outcome in MutantOutcome},
    }


@frozen
class Hunt:
    twin: str
    toolchain: str
    compiler: str
    inputs: int  # that both sides ran
    ill_conditioned: int
    known: int  # that show a known difference
    unanswered: int  # more, that the reference gave nothing for
    excuse: str  # why it gave nothing for the first of those


@frozen
class FurtherChange:
    """One of the changes that an edit needs besides its first."""

    file: str
    line: int
    change: str


@frozen
class Edit:
    """A change to one side, with which the two agree on the scenes and on fresh inputs."""

    file: str
    line: int
    change: str
    inputs: int  # the fresh ones
    diff: str = ""  # of an edit to the C, for `git apply`
    also: tuple[FurtherChange, ...] = ()
    still_failing: tuple[str, ...] = ()  # the twin's toolchains that an edit to the C does not mend


@frozen
class Suspect:
    file: str
    line: int
    text: str = ""  # of the line
    change: str = ""  # an edit of it that holds on the scenes, but was not borne out on more
    breaks: str = ""  # the build that passes without that edit, and fails with it


@frozen
class Stage:
    """A value that the reference works out on its way to the outputs."""

    name: str  # of its variable, or its expression
    python: Suspect
    agrees: bool  # the C works out the same values
    c: Suspect | None = None  # where the C has those values, or what seems to stand for them


@frozen
class Explanation:
    twin: str
    toolchain: str
    c_fix: Edit | None
    python_like: Edit | None
    c_suspects: tuple[Suspect, ...]
    python_suspects: tuple[Suspect, ...]
    obstacle: str = ""  # what ended the search early
    stages: tuple[Stage, ...] = ()  # in the order in which the reference works them out
    scene: str = ""  # on which the stages were traced
    is_rounding: bool = (
        False  # float32's rounding, as measured on the reference, covers every error
    )

    @property
    def is_verified(self) -> bool:
        return bool(self.c_fix or self.python_like)

    @property
    def first_difference(self) -> Stage | None:
        return next((stage for stage in self.stages if not stage.agrees), None)


@frozen
class Mistake:
    file: str
    line: int
    change: str
    effect: float  # as a multiple of the tolerance


@frozen
class Band:
    """The noise and the smallest mistake in one output, or in one group of its features."""

    output: str
    group: str
    tolerance: str
    noise: float  # the worst error, as a share of its value
    used: float | None  # the worst error, as a multiple of the tolerance; None: it is infinite
    smallest: Mistake | None  # of the caught mutants that show here, where that is finite
    measured: float | None = None  # the median of `auto`'s bounds, as a multiple of the tolerance


@frozen
class Calibration:
    twin: str
    toolchains: tuple[str, ...]
    bands: tuple[Band, ...]
    mistakes: tuple[Mistake, ...]  # each caught mutant with a finite effect
    warnings: tuple[str, ...]
    suggestion: str  # YAML
