"""What is wrong, as data: checks make findings, and views show them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, IntEnum

from golden_guard.support.frozen import frozen

# JSON has no NaN or infinity, and formatters lose -0 and long integers: those are strings.
JsonNumber = int | float | str
Build = tuple[str | None, str | None, str | None]  # twin, toolchain, leg


class Exit(IntEnum):
    OK = 0
    WRONG = 1
    USAGE = 2
    UNCHECKED = 3


class Kind(str, Enum):
    CONFIG = "config"
    STALE = "stale"
    MOVED = "moved"
    MISMATCH = "mismatch"
    CRASH = "crash"
    TIMEOUT = "timeout"
    REFUSAL = "refusal"
    MEMORY = "memory"
    STATE = "state"
    PROPERTY = "property"
    MISSED_MUTANT = "missed_mutant"
    COULD_NOT_CHECK = "could_not_check"

    @property
    def exit(self) -> Exit:
        return {Kind.CONFIG: Exit.USAGE, Kind.COULD_NOT_CHECK: Exit.UNCHECKED}.get(self, Exit.WRONG)


class Pattern(str, Enum):
    RATIO = "ratio"
    OFFSET = "offset"
    SQUARE = "square"
    ROOT = "root"
    SWAPPED = "swapped"
    TRANSPOSED = "transposed"
    REVERSED = "reversed"
    SHIFTED = "shifted"
    MISSING = "missing"
    FULL_SCALE = "full_scale"
    WRAP = "wrap"
    LENGTH = "length"
    ENDS = "ends"
    ROUNDING = "rounding"
    FMA = "fma"
    TOOLCHAIN = "toolchain"


@frozen
class Diagnosis:
    """A probable cause, with its evidence."""

    pattern: Pattern
    text: str


@frozen
class Plot:
    """One output's errors as multiples of the tolerance: the worst of each stretch of values."""

    output: str
    first: str  # the names of the values at its two ends, and of the worst
    last: str
    worst: str
    excess: tuple[float | None, ...]  # None: NaN, infinite or never written


@frozen
class Difference:
    """One value that is further from the frozen one than it may be."""

    output: str
    name: str
    index: tuple[int, ...]
    got: JsonNumber | None  # None: the C never wrote it
    expected: JsonNumber
    difference: JsonNumber | None
    tolerance: JsonNumber
    got_class: str | None = None  # these are given for a class, which has no `difference`
    expected_class: str | None = None


@frozen
class Finding:
    kind: Kind
    message: str
    hint: str = ""
    twin: str | None = None
    leg: str | None = None
    toolchain: str | None = None
    scene: str | None = None
    file: str | None = None
    line: int | None = None
    detail: str = ""  # what a compiler or the user's code printed
    values: tuple[Difference, ...] = ()  # the worst of `failed`
    failed: int = 0
    reproduce: str = ""
    diagnosis: tuple[Diagnosis, ...] = ()
    plots: tuple[Plot, ...] = ()
    scenes: tuple[str, ...] = ()  # those in which a property fails; `scene` is the property
    input: str = ""  # that shows it, and is no scene yet: as a scene's lines of YAML
    code: str = ""  # names the fault, and stays the same when the message is reworded

    @property
    def build(self) -> Build:
        return self.twin, self.toolchain, self.leg

    @property
    def cause(self) -> str:
        """The text of the diagnosis, with which the hint begins."""
        return " ".join(part.text for part in self.diagnosis)


@frozen
class Place:
    """Where the user wrote something."""

    file: str
    line: int | None = None
    key: str = ""

    def finding(self, fact: str, hint: str = "", kind: Kind = Kind.CONFIG, *, code: str) -> Finding:
        message = f"{self.key}: {fact}" if self.key else fact
        return Finding(kind, message, hint, file=self.file, line=self.line, code=code)


def verdict(findings: Iterable[Finding]) -> Exit:
    """Return the exit code. A real failure outranks a broken runner, which must not hide it."""
    exits = {finding.kind.exit for finding in findings}
    return next((e for e in (Exit.USAGE, Exit.WRONG, Exit.UNCHECKED) if e in exits), Exit.OK)
