"""How far an output may be from the frozen one, as the user declares it."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array
from golden_guard.model.rule import Bounds, NoiseLimit, Rule, energy
from golden_guard.support.frozen import frozen

BOUNDS = ("abs", "rel", "ulp", "rms")
# What `auto` allows a float whose bounds have not been measured, as a share of it. A search sifts
# its inputs with this, and measures only those that fail.
UNMEASURED_SHARE = 1e-5

Names = Sequence[str] | None


@frozen
class Tolerance:
    """A value passes within any one of the BOUNDS, or with `auto` within its measured bound.

    With nothing given it must be exact.
    """

    abs: float = 0.0
    rel: float = 0.0
    ulp: float = 0.0
    rms: float = 0.0
    snr_db: float | None = None
    per_name: tuple[tuple[str, Tolerance], ...] = ()
    auto: bool = False

    @property
    def has_auto(self) -> bool:
        return self.auto or any(own.auto for _, own in self.per_name)

    @property
    def states_no_bound(self) -> bool:
        """Whether it is `exact` or `auto`, and nothing more."""
        return self in (Tolerance(), Tolerance(auto=True))

    def pattern_for(self, name: str) -> str | None:
        """Return the first pattern that matches this name."""
        return next((pattern for pattern, _ in self.per_name if matches(name, pattern)), None)

    def for_name(self, name: str) -> Tolerance:
        pattern = self.pattern_for(name)
        return self if pattern is None else dict(self.per_name)[pattern]

    def rule(self, expected: Array, names: Names = None, measured: Array | None = None) -> Rule:
        parts = [self, *(tolerance for _, tolerance in self.per_name)]
        rms, noise = 0.0, None
        if self.snr_db is not None or any(part.rms for part in parts):
            rms, noise = _rms_and_noise(expected, self.snr_db)
        bounds = tuple(part._resolved(rms, noise) for part in parts)
        # Frozen values of another width are on their way out, and only need to be compared.
        groups: tuple[int, ...] = ()
        if self.per_name and names and expected.shape[-1:] == (len(names),):
            patterns = [None, *dict(self.per_name)]
            groups = tuple(patterns.index(self.pattern_for(name)) for name in names)
        if self.has_auto:
            if measured is None:
                share = UNMEASURED_SHARE if expected.dtype.kind == "f" else 0
                measured = share * np.abs(np.where(np.isfinite(expected), expected, 0), dtype=float)
            is_auto = np.array([part.auto for part in parts])[list(groups) or 0]
            return Rule(bounds, groups, noise, np.where(is_auto, measured, 0.0))
        return Rule(bounds if groups else bounds[:1], groups, noise)

    def allowed(self, expected: Array, names: Names = None) -> Array:
        return self.rule(expected, names).allowed(expected)

    def accepts(self, got: Array, expected: Array, names: Names = None) -> Array:
        return self.rule(expected, names).accepts(got, expected)

    def looser_than(self, other: Tolerance, names: Names = None) -> bool:
        if other.snr_db is not None and (self.snr_db is None or self.snr_db < other.snr_db):
            return True
        pairs = [(self.for_name(name), other.for_name(name)) for name in names or ()]
        return any(
            (new._is_snr_alone and not old._is_snr_alone)
            or any(getattr(new, bound) > getattr(old, bound) for bound in BOUNDS)
            for new, old in pairs or [(self, other)]
        )

    def __str__(self) -> str:
        stated = [f"{bound} {getattr(self, bound)!r}" for bound in BOUNDS if getattr(self, bound)]
        bounds = " or ".join(["auto", *stated] if self.auto else stated)
        snr = "" if self.snr_db is None else f"snr_db {self.snr_db:g}"
        others = "; ".join(f"{pattern}: {tolerance}" for pattern, tolerance in self.per_name)
        own = " with ".join(filter(None, [bounds, snr])) or "exact"
        return f"{own} ({others})" if others else own

    @property
    def _is_snr_alone(self) -> bool:
        return self.snr_db is not None and not any(getattr(self, bound) for bound in BOUNDS)

    def _resolved(self, rms: float, noise: NoiseLimit | None) -> Bounds:
        least = noise.for_each(1) if noise and self._is_snr_alone else max(self.abs, self.rms * rms)
        return Bounds(min(least, sys.float_info.max), self.rel, self.ulp)


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)  # as a glob, mfcc[0] would miss itself


def rounded_up(value: float) -> float:
    """Round up to the next 1 or 3 times a power of ten."""
    power = math.floor(math.log10(value))
    steps = (float(f"{digits}e{power}") for digits in (1, 3, 10))
    return next(step for step in steps if step >= value * (1 - 1e-9))


def _rms_and_noise(expected: Array, snr_db: float | None) -> tuple[float, NoiseLimit | None]:
    """Return the RMS and the noise limit.

    They go into the header, so each step must give the same bits on every machine, which the C
    library's pow() does not promise.
    """
    values = expected[np.isfinite(expected)].astype(np.float64)
    _, exponent = math.frexp(peak(values))
    scale = math.ldexp(1, -min(max(exponent, -1000), 1000))
    total = energy(values, scale)
    if not total:
        return 0.0, None  # silence has no SNR
    rms = math.sqrt(total / values.size) / scale
    if snr_db is None:
        return rms, None
    from decimal import Context, Decimal  # slow to import, and few twins need it

    return rms, NoiseLimit(scale, total * float(Context(30).power(10, Decimal(snr_db / -10))))
