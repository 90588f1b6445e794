"""What `impact` found, as a part of a result.

It compares two sides. The expected one is today's Python, and the other is the C. With `--base`,
the expected side is that commit's Python, and the other is today's.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace

from golden_guard.support.findings import Difference, Finding, Kind
from golden_guard.support.frozen import frozen

FAILURE = "windows-differ"  # the code of the finding that says no more than its Impact does
MOST_WORST = 10
_MOST_COUNTED = 10**15

Severity = tuple[bool, bool, float, str, int]


@frozen
class Flip:
    """The windows that one side puts in one class, and the other side in another."""

    expected: str
    got: str
    windows: int


@frozen
class Accuracy:
    """How many of the windows that have a label each side gets right."""

    labelled: int
    expected_right: int
    got_right: int


@frozen
class Window:
    """One window of a recording, in which the two sides differ."""

    file: str
    row: int  # its first, as a recording's `start` counts
    line: int | None  # of that row, in a file that has lines
    excess: float | None  # the worst error, as a multiple of the tolerance; None: it is infinite
    value: Difference | None  # the worst one; None: a side gave no values
    expected_class: str | None = None
    got_class: str | None = None
    label: str | None = None
    is_borderline: bool = False


@frozen
class Impact:
    twin: str
    toolchain: str | None  # None: with `base`
    base: str | None  # the commit whose Python was compared with today's
    files: int
    windows: int
    outside_tolerance: int
    decisions_differ: int | None  # None: the twin has neither a model nor an output with classes
    borderline: int  # of those, the windows whose values are all within the tolerance
    confusion: tuple[Flip, ...]  # the commonest first
    accuracy: Accuracy | None
    worst: tuple[Window, ...]
    fingerprint: str = ""  # of the code, the config and the list of files, which shards must share
    shards: tuple[int, ...] = (1,)
    shard_count: int = 1
    unanswered: int = 0  # windows on which Python failed, which no other count includes
    unmatched_labels: int = 0  # windows whose label is no class, which `accuracy` leaves out

    @property
    def is_whole(self) -> bool:
        return len(self.shards) == self.shard_count

    @property
    def is_empty(self) -> bool:
        """Whether it stands for all the data, and has no window. One shard may well have none."""
        return self.is_whole and not self.windows

    @property
    def is_consistent(self) -> bool:
        """Whether `impact` could have counted this, which a file from elsewhere need not be."""
        differ, accuracy = self.decisions_differ or 0, self.accuracy or Accuracy(0, 0, 0)
        parts = (
            *((n, _MOST_COUNTED) for n in (self.files, self.windows, self.unanswered)),
            *((n, self.windows) for n in (self.outside_tolerance, differ, self.unmatched_labels)),
            *((n, differ) for n in (self.borderline, *(flip.windows for flip in self.confusion))),
            *((n, min(accuracy.labelled, self.windows)) for n in astuple(accuracy)),
            *((number - 1, self.shard_count - 1) for number in self.shards),
        )
        is_a_set = 0 < len(set(self.shards)) == len(self.shards)
        return is_a_set and all(0 <= part <= whole for part, whole in parts)


def severity(window: Window) -> Severity:
    """Return a key that puts first the failures with another decision, and last the borderline."""
    excess = math.inf if window.excess is None else window.excess
    agrees = window.expected_class == window.got_class
    return window.is_borderline, agrees, -excess, window.file, window.row


def confusion(flips: Mapping[tuple[str, str], int]) -> tuple[Flip, ...]:
    ordered = sorted(flips, key=lambda pair: (-flips[pair], pair))
    return tuple(Flip(*pair, flips[pair]) for pair in ordered)


def joined(parts: Sequence[Impact]) -> Impact:
    """Add up different shards of one run."""
    flips = Counter[tuple[str, str]]()
    for flip in (flip for part in parts for flip in part.confusion):
        flips[flip.expected, flip.got] += flip.windows
    decided = [part.decisions_differ for part in parts if part.decisions_differ is not None]
    rights = [astuple(part.accuracy) for part in parts if part.accuracy]
    worst = sorted((window for part in parts for window in part.worst), key=severity)
    return replace(
        parts[0],
        files=sum(part.files for part in parts),
        windows=sum(part.windows for part in parts),
        outside_tolerance=sum(part.outside_tolerance for part in parts),
        decisions_differ=sum(decided) if decided else None,
        borderline=sum(part.borderline for part in parts),
        confusion=confusion(flips),
        accuracy=Accuracy(*map(sum, zip(*rights, strict=True))) if rights else None,
        worst=tuple(worst[:MOST_WORST]),
        shards=tuple(sorted(number for part in parts for number in part.shards)),
        unanswered=sum(part.unanswered for part in parts),
        unmatched_labels=sum(part.unmatched_labels for part in parts),
    )


def no_windows(impact: Impact) -> Finding:
    fact, hint = "the data holds no window, so nothing was compared.", "Are the files too short?"
    return Finding(Kind.COULD_NOT_CHECK, fact, hint, twin=impact.twin, code="no-windows")
