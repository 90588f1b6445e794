"""The verdict on each window of a stack, and each side's decision."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.impact import auto_bounds
from golden_guard.analysis.impact.batches import Batch
from golden_guard.analysis.impact.lanes import Lane, deciding_output
from golden_guard.analysis.impact.limits import Compared, compared
from golden_guard.analysis.impact.pilot import Pilot
from golden_guard.analysis.impact.sides import Fault, Got
from golden_guard.model.classes import NO_CLASS
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Output
from golden_guard.model.tolerance import Tolerance
from golden_guard.native.forkserver.stacks import Stack, by_case, picked
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen

Prediction = str | Finding


@frozen
class Judged:
    batch: Batch
    places: Array  # of the stack's windows in the batch
    stack: Stack
    got: Got
    values: Mapping[str, Compared]
    is_counted: Array
    is_outside: Array
    excess: Array
    decisions: Sequence[tuple[str, str]] | None  # the expected class, and the other side's


@frozen
class Unanswered:
    """A window on which the user's Python failed."""

    batch: Batch
    place: int
    finding: Finding


@frozen
class Judge:
    lane: Lane
    pilot: Pilot
    deciding: tuple[Output, Output] | None  # as Sides has it

    def chunk(self, batches: Sequence[Batch]) -> Iterator[Judged | Unanswered]:
        answered = []
        for batch in batches:
            stacks, failures = self.lane.answered(batch.windows.inputs, batch.windows.sizes)
            answered += [(batch, places, stack) for places, stack in stacks]
            yield from (Unanswered(batch, place, why) for place, why in failures.items())
        gots = self.lane.other.run([stack for _, _, stack in answered])
        for (batch, places, stack), got in zip(answered, gots, strict=True):
            decisions, failures = self._decisions(stack, got)
            failures |= got.failures
            yield from (Unanswered(batch, int(places[n]), why) for n, why in failures.items())
            is_counted = got.faults != Fault.NOT_RUN
            is_counted[list(failures)] = False
            values, is_outside, excess = self._verdicts(stack, got, is_counted)
            yield Judged(
                batch, places, stack, got, values, is_counted, is_outside, excess, decisions
            )

    def _verdicts(
        self, stack: Stack, got: Got, is_counted: Array
    ) -> tuple[dict[str, Compared], Array, Array]:
        """Return each output's comparison, which windows are outside the tolerance, and how far."""
        deciding = deciding_output(self.lane.interface)
        class_output = deciding if deciding and deciding.is_class else None
        outputs = [output for output in self.lane.interface.outputs if output is not class_output]
        is_outside = got.faults != Fault.NONE
        wanted, excess = is_counted & ~is_outside, np.where(is_outside, math.inf, 0)
        bounds = auto_bounds.for_windows(outputs, stack, got.values, wanted, self.lane, self.pilot)
        values = {}
        for output in outputs:
            name = output.name
            one = compared(output, got.values[name], stack.expected[name], bounds.get(name, 0))
            values[name], excess = one, np.maximum(excess, one.excess)
            is_outside |= one.fails
        if class_output:
            name = class_output.name
            one = values[name] = compared(class_output, got.values[name], stack.expected[name])
            flips = is_counted & ~is_outside & one.fails
            unexplained = self._unexplained(class_output, stack, got, flips)
            is_outside, excess = is_outside | unexplained, np.where(unexplained, math.inf, excess)
        return values, is_outside, excess

    def _unexplained(self, output: Output, stack: Stack, got: Got, flips: Array) -> Array:
        """Return those of the flips that neither the other values nor rounding account for."""
        name, lane = output.name, self.lane
        given, expected = got.values[name], stack.expected[name]
        is_a_class = np.isin(given.ravel(), range(len(output.classes or ())))
        is_open = flips & is_a_class
        if lane.predictor and is_open.any():
            places = np.flatnonzero(is_open)
            # The model is not shown the class that it is to account for.
            theirs = lane.predictor.each(picked({**got.values, name: expected}, places))
            ours = lane.predictor.each(picked(stack.expected, places))
            for place, was, now in zip(places, ours, theirs, strict=True):
                decided = output.class_name(expected[place]), output.class_name(given[place])
                is_open[place] = (was, now) != decided
        by_rounding = replace(output, tolerance=Tolerance(auto=True))
        bounds = auto_bounds.for_windows(
            [by_rounding], stack, got.values, is_open, lane, self.pilot
        )
        is_open &= compared(by_rounding, given, expected, bounds[name]).fails
        return np.asarray(is_open | (flips & ~is_a_class))

    def _decisions(
        self, stack: Stack, got: Got
    ) -> tuple[list[tuple[str, str]] | None, dict[int, Finding]]:
        """Return each window's two classes, and why the model gave none for some."""
        if not (self.lane.predictor or self.deciding):
            return None, {}
        ours, theirs = self.deciding or (None, None)
        expected = self._classes(stack.expected, ours)
        has_values = got.faults == Fault.NONE
        others = [own if has else NO_CLASS for own, has in zip(expected, has_values, strict=True)]
        if not self.deciding:  # The same values get the same prediction.
            differs = [by_case(got.values[n] != v).any(axis=1) for n, v in stack.expected.items()]
            has_values &= np.any(differs, axis=0)
        if len(places := np.flatnonzero(has_values)):
            decided = self._classes(picked(got.values, places), theirs)
            for place, one in zip(places.tolist(), decided, strict=True):
                others[place] = one
        for place, outputs in got.miscounted.items():
            stacked = {name: values[None] for name, values in outputs.items()}
            (others[place],) = self._classes(stacked, theirs)
        failures = {n: one for n, one in enumerate(expected) if isinstance(one, Finding)}
        # A model that fails only on the other side's values has made no decision there.
        named = ([NO_CLASS if isinstance(x, Finding) else x for x in s] for s in (expected, others))
        return list(zip(*named, strict=True)), failures

    def _classes(self, outputs: Mapping[str, Array], output: Output | None) -> list[Prediction]:
        if output:
            return [output.class_name(values) for values in outputs[output.name]]
        assert self.lane.predictor
        return self.lane.predictor.each(outputs)
