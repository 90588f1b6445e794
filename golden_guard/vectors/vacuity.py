"""Where a wrong C would pass every scene: one that writes zeros, or that refuses too much."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from golden_guard.model.interface import Output
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.yaml_document import Document
from golden_guard.vectors.model import FrozenScene, Vectors


def findings(vectors: Vectors, config: Document) -> list[Finding]:
    """Name each output that zeros would pass, unless its `unchecked` gives a reason."""
    found = []
    for output, names in untested(vectors):
        hint = (
            "Add a scene with larger values, or tighten the tolerance (`rms` follows the signal's"
            " size). If no scene can test it, say why on the output, as in"
            f" `unchecked: {{{names[0]}: REASON}}`."
        )
        place = replace(config.place("outputs", output.name), key="")
        fact = f"{_listed(output, names)} cannot fail: a C that writes only zeros would pass."
        found.append(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="zeros-pass"))
    return found


def warnings(vectors: Vectors) -> Iterator[str]:
    yield from _unpinned_limits(vectors)
    for output, names in untested(vectors):
        yield (
            f"a C that writes only zeros to {_listed(output, names)} would pass every scene, so"
            " `test` will not pass. Tighten the tolerance, add a scene with larger values, or give"
            " the output's `unchecked` a reason."
        )


def untested(vectors: Vectors) -> Iterator[tuple[Output, list[str]]]:
    if not vectors.interface.has_reference:
        return
    scenes = [s for s in vectors.scenes if not (s.refuses or s.criteria.known_difference)]
    for output in vectors.interface.outputs:
        exempt = {exemption.name for exemption in output.unchecked}
        if names := [name for name in _passing_as_zeros(output, scenes) if name not in exempt]:
            yield output, names


def _listed(output: Output, names: list[str]) -> str:
    if len(names) == len(output.names or [output.name]):
        return output.name
    return f"{words.listed(names, most=6)} of {output.name}"


def _unpinned_limits(vectors: Vectors) -> Iterator[str]:
    """Warn of a limit with no scene just inside it, where a C that refuses too much passes."""
    for size in vectors.interface.sizes:
        accepted = {scene.lengths[size.name] for scene in vectors.scenes if not scene.refuses}
        above = min((n for n in size.refuses if n > max(accepted)), default=None)
        below = max((n for n in size.refuses if n < min(accepted)), default=None)
        for refused, inward in ((above, -1), (below, 1)):
            if refused is not None and refused + inward not in accepted:
                yield (
                    f"the C must refuse {size.name}={refused}, but no scene shows that it accepts"
                    f" {refused + inward}. If that is the limit, add it to {size.name}'s `values`."
                )


def _passing_as_zeros(output: Output, scenes: list[FrozenScene]) -> list[str]:
    """Return those of the output's names that zeros pass; with none, it goes by its own."""
    names = output.names or (output.name,)
    passing = np.ones(len(names), bool)
    for scene in scenes:
        expected = scene.expected[output.name]
        rule = scene.rule(output)
        accepted = rule.accepts(np.zeros_like(expected), expected)
        passing &= accepted.reshape(-1, len(names)).all(axis=0)
        if rule.noise:
            for place in np.flatnonzero(passing):
                zeroed = expected.reshape(-1, len(names)).copy()
                zeroed[:, place] = 0
                passing[place] = rule.passes(zeroed.reshape(expected.shape), expected)
        if not passing.any():
            return []
    return [names[place] for place in np.flatnonzero(passing)]
