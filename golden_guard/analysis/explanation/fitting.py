"""Solves for coefficients of the C that the Python does not spell out, such as a window's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from golden_guard.analysis.explanation.c_numbers import Literal
from golden_guard.analysis.explanation.patch import Patch
from golden_guard.model.dtypes import Array
from golden_guard.support.groups import grouped

# For each patch, the errors of the C that has it, or None if that gave no values.
Measure = Callable[[Sequence[Patch]], Sequence[Array | None]]

MOST_LITERALS = 16
_MOST_GROUPS = 2
_MOST_STEPS = 7
_NUDGE = 0.01
_WORTH_SOLVING = 0.5  # the share of the error that a first, linear step may leave


def fitted(literals: Sequence[Literal], errors: Array, measure: Measure) -> Iterator[list[Patch]]:
    """Yield, for each group of numbers that can be solved for, its roundings: the shortest first.

    A group is one number, or several on one line. `errors` are those of the unpatched C.
    """
    literals = literals[:MOST_LITERALS] if errors.any() else []
    nudges = [_nudge(literal) for literal in literals]
    nudged = [(each.set_to(each.value + by),) for each, by in zip(literals, nudges, strict=True)]
    # Without weights, the one value that has the narrowest bound would decide the fit.
    weights = 1 / np.maximum(np.abs(errors), np.quantile(np.abs(errors), 0.9) + 1)
    slopes = {
        literal: weights * (moved - errors) / by
        for literal, by, moved in zip(literals, nudges, measure(nudged), strict=True)
        if moved is not None and np.any(moved != errors)
    }
    groups: list[tuple[Literal, ...]] = []
    for on_a_line in grouped(slopes, lambda each: (each.source, each.line)).values():
        groups += [g for count in (1, 2, 3) for g in combinations(on_a_line[:5], count)]

    def matrix(group: Sequence[Literal]) -> Array:
        return np.stack([slopes[literal] for literal in group], axis=1)

    left = {group: _left(matrix(group), weights * errors) for group in groups}
    # A number more always fits a little better, so it has to fit much better.
    hopeful = [group for group in groups if left[group] < _WORTH_SOLVING]
    for group in sorted(hopeful, key=lambda g: max(left[g], 1e-3) * 2 ** len(g))[:_MOST_GROUPS]:
        values = _solved(group, matrix(group), errors, weights, measure)
        if values is not None:
            # Several long numbers would only be making up for a gain that is wrong elsewhere.
            most = 8 if len(group) == 1 else 4
            yield [_with(group, values, digits) for digits in range(2, most + 1)]


def _solved(
    group: Sequence[Literal], slopes: Array, errors: Array, weights: Array, measure: Measure
) -> Array | None:
    """Descend by Broyden's method, which needs one build for each step."""
    values = np.array([literal.value for literal in group], float)
    is_whole = [literal.is_whole for literal in group]
    for _ in range(_MOST_STEPS):
        step = -np.linalg.lstsq(slopes, weights * errors, rcond=None)[0]
        step = np.where(is_whole, np.rint(step), step)
        if np.abs(errors).max() <= 1:
            return np.asarray(values + step)
        if not np.any(np.abs(step) > 1e-7 * np.abs(values)):
            break
        (after,) = measure([_with(group, values + step)])
        if after is None or np.linalg.norm(weights * after) > np.linalg.norm(weights * errors):
            break
        surprise = weights * (after - errors) - slopes @ step
        slopes = slopes + np.outer(surprise, step) / (step @ step)
        values, errors = values + step, after
    return values if np.abs(errors).max() <= 1 else None


def _left(slopes: Array, errors: Array) -> float:
    step = np.linalg.lstsq(slopes, errors, rcond=None)[0]
    return float(np.linalg.norm(errors - slopes @ step) / np.linalg.norm(errors))


def _nudge(literal: Literal) -> float:
    by = _NUDGE * literal.value
    return float(np.sign(by) * np.ceil(abs(by))) if literal.is_whole else by


def _with(group: Sequence[Literal], values: Array, digits: int = 9) -> Patch:
    mutants = (each.set_to(float(v), digits) for each, v in zip(group, values, strict=True))
    return tuple(sorted(mutants, key=lambda mutant: mutant.start))
