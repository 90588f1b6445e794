"""Chooses the further lengths at which the scenes run: 1, 2, a single frame, and a long odd one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from golden_guard.init.draft import Draft
from golden_guard.init.trial import Bench, Trial, is_finite
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

# It is past what 8 bits can count, and leaves a tail in a loop that is unrolled by 2, 4, 8 or 16.
LONG_AND_ODD = 263
_SHORT = (1, 2)

# Returns what the C gets wrong in these cases, or None if it cannot be run.
Failures = Callable[[Sequence[FrozenScene]], list[Finding] | None]


def longest_tried(typical: int) -> int:
    return max(typical, 1 << LONG_AND_ODD.bit_length())


@dataclass
class LengthChooser:
    """`buffers` are the lengths of the C's own arrays, one of which may be its limit."""

    draft: Draft
    bench: Bench
    size: str
    failures: Failures
    buffers: Sequence[int] = ()
    notes: list[str] = field(default_factory=list)
    _cases: dict[int, list[FrozenScene] | None] = field(default_factory=dict)

    def chosen(self) -> dict[int, list[FrozenScene]]:
        """Return each length, with the built-in scenes at it."""
        lengths = [n for n in _SHORT if n < self._typical and self._c_accepts(n)]
        if self._typical == max(self.draft.sizes.values()):
            lengths += [*self._of_one_frame(), *self._uneven()]
        return {n: self._python(n) or [] for n in sorted({*lengths} - {self._typical})}

    @property
    def _typical(self) -> int:
        return self.draft.sizes[self.size]

    def _of_one_frame(self) -> Iterator[int]:
        """Yield the least length that gives any values, unless that is as short as can be."""
        fails, gives = 0, self._typical
        while gives - fails > 1:
            middle = fails + 1 if fails < max(_SHORT) else (fails + gives) // 2
            cases = self._python(middle)
            has_values = cases and all(values.size for values in cases[0].expected.values())
            fails, gives = (fails, middle) if has_values else (middle, gives)
        if gives > max(_SHORT) and self._c_accepts(gives):
            yield gives

    def _uneven(self) -> list[int]:
        typical, most = self._typical, self.draft.most_samples
        wanted = max(LONG_AND_ODD, typical // 2 + 7) if most >= LONG_AND_ODD else (most - 4) | 3
        # A reference that takes only whole words or blocks gets the nearest that it does take.
        near = dict.fromkeys(-(-wanted // step) * step for step in (1, 2, 4, 8, 16, 32, 64, 256))
        length = next((n for n in near if n <= most and self._python(n)), None)
        if length is None or not (found := self._new_failures(length)):
            return [length] if length else []
        is_a_power = typical.bit_count() == 1 and self._passes(typical // 2)
        if is_a_power and self._new_failures(3 * typical // 4):
            self.notes.append(f"The C agrees only where {self.size} is a power of two.")
            return [n for n in (typical // 2, longest_tried(0)) if n <= most and self._passes(n)]
        is_refused = any(finding.code == "wrongly-refused" for finding in found)
        is_full = any(typical <= room < length for room in self.buffers)
        if is_refused or (is_full and self._passes(typical - 1)):
            self.notes.append(f"The C does not take {self.size}={length}, and the reference does.")
            return [typical - 1] if self._passes(typical - 1) else []
        return [length]

    def _c_accepts(self, length: int) -> bool:
        """Tell whether both sides take so short an input. Wrong values there are a difference."""
        cases = self._python(length)
        found = self.failures(cases) if cases else None
        if found is None:
            return bool(cases) and length > max(_SHORT)
        return all(f.kind is Kind.MISMATCH and f.code != "output-unwritten" for f in found)

    def _passes(self, length: int) -> bool:
        return bool(self._python(length)) and not self._new_failures(length)

    def _new_failures(self, length: int) -> list[Finding]:
        """Return the C's failures at this length, in scenes that it passes at the typical one."""
        usual = self.failures(self._python(self._typical) or []) or []
        failing = {finding.scene for finding in usual}
        cases = [case for case in self._python(length) or [] if case.name not in failing]
        return self.failures(cases) or []

    def _python(self, length: int) -> list[FrozenScene] | None:
        """Return the scenes at this length, unless the reference refuses one or gives only NaN."""
        if length not in self._cases:
            self._cases[length] = self._answered(length)
        return self._cases[length]

    def _answered(self, length: int) -> list[FrozenScene] | None:
        try:
            trial = Trial(self.draft, self.bench, {self.size: length})
        except FindingsError:
            return None
        first = trial.outcome(trial.twin.scenes[0])
        if not (isinstance(first, FrozenScene) and is_finite(first)):
            return None
        return trial.cases if len(trial.cases) == len(trial.outcomes) else None
