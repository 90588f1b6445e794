"""The part of the header for what a port's `abs` and `rel` cannot say. Most twins have none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from golden_guard.csource import c_text
from golden_guard.model.criteria import DEFAULT_CRITERIA
from golden_guard.model.interface import Output
from golden_guard.model.rule import Bounds, Rule
from golden_guard.model.tolerance import Tolerance
from golden_guard.vectors.model import FrozenScene, Vectors

# c/gg_rule.h has the same types, for a header without them.
_TYPES = """
#define GG_RULES 1

typedef struct {
    double absolute, relative, ulp;
} gg_bounds;

typedef struct {
    const gg_bounds *bounds;
    const unsigned long *groups; /* which bounds each name has, or null for the first */
    double scale, noise; /* the most that the squares of error * scale may add up to, or 0 */
} gg_rule;
"""


def lines(vectors: Vectors) -> Iterator[str]:
    outputs, scenes = vectors.interface.outputs, vectors.scenes
    if all(map(_is_plain, outputs)) and all(scene.criteria == DEFAULT_CRITERIA for scene in scenes):
        return
    rules = [_rule(output, scene) for scene in scenes for output in outputs]
    bounds = {key: n for n, key in enumerate(dict.fromkeys(rule.bounds for rule in rules))}
    groups = {key: n for n, key in enumerate(dict.fromkeys(r.groups for r in rules if r.groups))}
    yield _TYPES
    for key, number in bounds.items():
        rows = ", ".join(f"{{{', '.join(map(repr, row))}}}" for row in key)
        yield f"static const gg_bounds gg_bounds_{number}[] = {{{rows}}};"
    for places, number in groups.items():
        yield from c_text.table(
            f"unsigned long gg_groups_{number}", c_text.rows([*map(str, places)], 24)
        )
    yield "/* For each scene, one for each output. */"
    yield from c_text.table("gg_rule gg_rules", (_row(rule, bounds, groups) for rule in rules))
    reasons = (scene.criteria.known_difference for scene in scenes)
    yield from c_text.table(
        "char *const gg_known_differences", (c_text.string(r) if r else "0" for r in reasons)
    )


def _is_plain(output: Output) -> bool:
    return output.tolerance == Tolerance(output.tolerance.abs, output.tolerance.rel)


def _rule(output: Output, scene: FrozenScene) -> Rule:
    if not scene.expected:
        return Rule((Bounds(0.0, 0.0, 0.0),))
    return scene.criteria.applied_to(output).rule(scene.expected[output.name])


def _row(rule: Rule, bounds: Mapping[Any, int], groups: Mapping[Any, int]) -> str:
    names = f"gg_groups_{groups[rule.groups]}" if rule.groups else "0"
    noise = f"{rule.noise.scale!r}, {rule.noise.limit!r}" if rule.noise else "0.0, 0.0"
    return f"{{gg_bounds_{bounds[rule.bounds]}, {names}, {noise}}}"
