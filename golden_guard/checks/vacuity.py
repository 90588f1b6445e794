"""Where a wrong C would pass every scene: one that writes zeros, or that refuses too much."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from golden_guard import words
from golden_guard.twin.interface import Output
from golden_guard.vectors.model import Golden, Vectors


def warnings(vectors: Vectors) -> Iterator[str]:
    scenes = [s for s in vectors.scenes if not (s.refuses or s.terms.known_difference)]
    yield from _unpinned_limits(vectors)
    for output in vectors.interface.outputs if vectors.interface.has_reference else ():
        if names := _passing_as_zeros(output, scenes):
            which = (
                output.name
                if names == [output.name]
                else f"{words.listed(names, most=6)} of {output.name}"
            )
            yield (
                f"a C that writes only zeros to {which} would pass every scene. Tighten the"
                " tolerance (`rms` follows the signal's size), or add a scene with larger values."
            )


def _unpinned_limits(vectors: Vectors) -> Iterator[str]:
    """A limit has two sides: a C that refuses too much would pass the refusal alone."""
    for size in vectors.interface.sizes:
        accepted = {scene.lengths[size.name] for scene in vectors.scenes if not scene.refuses}
        above = min((n for n in size.refuses if n > max(accepted)), default=None)
        below = max((n for n in size.refuses if n < min(accepted)), default=None)
        for refused, next_to_it in ((above, (above or 0) - 1), (below, (below or 0) + 1)):
            if refused is not None and next_to_it not in accepted:
                yield (
                    f"the C must refuse {size.name}={refused}, but no scene shows that it accepts"
                    f" {next_to_it}. If that is the limit, add it to {size.name}'s `values`."
                )


def _passing_as_zeros(output: Output, scenes: list[Golden]) -> list[str]:
    """The output's own name, or those of its names for which it holds."""
    names = output.names or (output.name,)
    idle = np.ones(len(names), bool)
    for scene in scenes:
        expected = scene.expected[output.name]
        rule = scene.terms.applied_to(output).rule(expected)
        accepted = rule.accepts(np.zeros_like(expected), expected)
        idle &= accepted.reshape(-1, len(names)).all(axis=0)
        for place in np.flatnonzero(idle) if rule.noise else ():
            zeroed = expected.reshape(-1, len(names)).copy()
            zeroed[:, place] = 0
            idle[place] = rule.passes(zeroed.reshape(expected.shape), expected)
        if not idle.any():
            return []
    return [output.name] if idle.all() else [names[place] for place in np.flatnonzero(idle)]
