"""Every frozen value of one output in a row, with what is known of its error."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from golden_guard.model.distance import gap, ulp, within
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Output
from golden_guard.model.measured import UNCHECKED
from golden_guard.model.rule import Rule
from golden_guard.reference.rounding import Rounding
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

# A group is one row of the report, which should fit on a screen.
FEW_NAMES = 8  # Up to so many names get a group each. More are grouped by a shared start or end.
MOST_GROUPS = 12


@frozen
class ErrorTable:
    output: Output
    scenes: Sequence[FrozenScene]
    builds: Sequence[Sequence[Mapping[str, Array]]]  # what each toolchain gave, by scene
    roundings: Sequence[Rounding]  # of the reference, by scene

    @cached_property
    def expected(self) -> Array:
        return self._frozen.astype(np.float64)

    @cached_property
    def sizes(self) -> Array:
        return np.where(np.isfinite(self.expected), np.abs(self.expected), 0)

    @cached_property
    def steps(self) -> Array:
        return ulp(self._frozen)

    @cached_property
    def rms(self) -> Array:
        """The RMS of the scene that each value is in."""
        squares, counts = (np.bincount(self.scene_of, v) for v in (self.sizes**2, None))
        return np.asarray(np.sqrt(squares / np.maximum(counts, 1))[self.scene_of])

    @cached_property
    def allowed(self) -> Array:
        return _row(list(map(Rule.allowed, self._rules, self._by_scene)))

    @cached_property
    def error(self) -> Array:
        """Each value's worst error over the toolchains."""
        return np.asarray(np.max([self.error_of(build) for build in self.builds], axis=0))

    @cached_property
    def movement(self) -> Array:
        return _row([rounding.moves[self.output.name] for rounding in self.roundings])

    @cached_property
    def measured(self) -> Array:
        """The bound that `tolerance: auto` would give each value."""
        return _row([rounding.bounds[self.output.name] for rounding in self.roundings])

    @cached_property
    def scene_of(self) -> Array:
        sizes = [values.size for values in self._by_scene]
        return np.repeat(np.arange(len(sizes)), sizes)

    @cached_property
    def place_of(self) -> Array:
        """Each value's index on the last axis, where that has names."""
        return np.arange(self.expected.size) % max(len(self.output.names or ()), 1)

    @cached_property
    def groups(self) -> dict[str, Array]:
        """A mask of the values in each group, by a pattern that `per_name` would take."""
        names, tolerance = self.output.names, self.output.tolerance
        if not names:
            return {self.output.name: np.ones(self.expected.size, bool)}
        if tolerance.per_name:
            return self._grouped([tolerance.pattern_for(name) or "*" for name in names])
        if len(names) <= FEW_NAMES:
            return self._grouped(names)
        heads = [
            re.sub(r"(?<=[^\W\d_])[\W\d_].*", lambda m: _kept(m[0][0]) + "*", n) for n in names
        ]
        tails = [re.sub(r".*[_. -](?=[^\W\d])", lambda m: "*" + m[0][-1], n) for n in names]
        ways = [self._grouped(way) for way in (heads, tails) if _sets_apart(way, names)]
        return min([*ways, self._grouped(["*"] * len(names))], key=self._spread)

    def error_of(self, outputs: Sequence[Mapping[str, Array]]) -> Array:
        got = _row([of_scene[self.output.name] for of_scene in outputs])
        expected = self._frozen
        is_same = within(got, expected, np.zeros(()))
        is_same |= self.allowed == UNCHECKED
        return np.where(is_same, 0, np.nan_to_num(gap(got, expected), nan=np.inf, posinf=np.inf))

    def shares(self, error: Array) -> Array:
        """Return errors as shares of the tolerance, or of a scene's noise limit if nearer."""
        with np.errstate(all="ignore"):
            shares = np.where(error > 0, error / self.allowed, 0)
            for number, rule in enumerate(self._rules):
                if noise := rule.noise:
                    own = self.scene_of == number
                    whole = np.sqrt(np.sum((error[own] * noise.scale) ** 2) / noise.limit)
                    shares[own] = np.maximum(shares[own], whole)
        return shares

    def typical(self, chosen: Array) -> float:
        sizes = self.sizes[chosen]
        return float(np.median(sizes[sizes > 0])) if np.any(sizes) else 0.0

    def where(self, number: int) -> str:
        name = self.output.names[self.place_of[number]] if self.output.names else self.output.name
        return f"{name} in {self.scenes[self.scene_of[number]].name}"

    @cached_property
    def _frozen(self) -> Array:
        return _row(self._by_scene)

    @cached_property
    def _by_scene(self) -> list[Array]:
        return [scene.expected[self.output.name] for scene in self.scenes]

    @cached_property
    def _rules(self) -> list[Rule]:
        return [scene.rule(self.output) for scene in self.scenes]

    def _grouped(self, labels: Sequence[str]) -> dict[str, Array]:
        of_value = np.array(labels, object)[self.place_of]
        order = dict.fromkeys([*dict(self.output.tolerance.per_name), *labels])
        return {label: of_value == label for label in sorted(order, key="*".__eq__)}

    def _spread(self, groups: Mapping[str, Array]) -> float:
        """Return how much the sizes in a group differ. Like ones can share a tolerance."""
        spreads = []
        for chosen in groups.values():
            places = np.unique(self.place_of[chosen])
            sizes = [self.typical(self.place_of == place) for place in places]
            logs = np.log10([size for size in sizes if size] or [1])
            spreads += [*np.abs(logs - logs.mean())]
        return float(np.mean(spreads))


def _kept(separator: str) -> str:
    return "[0-9]" if separator.isdigit() else "[[]" if separator == "[" else separator


def _sets_apart(patterns: Sequence[str], names: Sequence[str]) -> bool:
    """Tell whether the patterns are few, and each matches only its own names."""
    few = set(patterns)
    return len(few) <= min(MOST_GROUPS, len(names) - 1) and all(
        {pattern for pattern in few if fnmatchcase(name, pattern)} == {own}
        for name, own in zip(names, patterns, strict=True)
    )


def _row(arrays: Sequence[Array]) -> Array:
    return np.concatenate([array.ravel() for array in arrays])
