"""The processes with which one thread compares windows."""

from __future__ import annotations

import copy
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from golden_guard.analysis.impact.sides import CompiledSide, PythonSide, Side
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths, Output
from golden_guard.model.scene import InputArrays
from golden_guard.native.forkserver.stacks import Stack, picked
from golden_guard.reference.function import Reference
from golden_guard.reference.predictor import Predictor
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.reference.session import Session
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen


def deciding_output(interface: Interface) -> Output | None:
    """Return the first output that holds one decision: a class, or a score for each."""
    with_classes = (output for output in interface.outputs if output.classes)
    return next((o for o in with_classes if not o.is_class or set(o.shape) <= {1}), None)


@frozen
class Sides:
    reference: Reference  # which gives the expected values, and whose tolerances count
    other: CompiledSide | Reference
    predictor: Predictor | None

    @property
    def deciding(self) -> tuple[Output, Output] | None:
        """The output that is the decision on each side, unless the model decides or nothing does.

        The device goes by its own output. Two versions of the Python go by today's model.
        """
        other = self.other if isinstance(self.other, Reference) else self.reference
        ours = deciding_output(self.reference.interface)
        if ours is None or (self.predictor and isinstance(self.other, Reference)):
            return None
        return ours, next(output for output in other.interface.outputs if output.name == ours.name)


class Lane:
    """Each of its processes starts when it is first needed."""

    def __init__(self, sides: Sides, cleanup: ExitStack, is_first: bool) -> None:
        """The first lane takes the processes that have loaded the twin."""

        def own(reference: Reference) -> Reference:
            session = reference.session
            if not is_first:
                session = Session(
                    cleanup.enter_context(session.interpreter.another()), session.seconds
                )
            # Where one side gives NaN and the other a number, the two differ.
            outputs = (replace(o, allow_nonfinite=True) for o in reference.interface.outputs)
            interface = replace(reference.interface, outputs=tuple(outputs))
            return replace(reference, session=session, interface=interface)

        todays = self.reference = own(sides.reference)
        self.interface = self.reference.interface
        measuring = cleanup.enter_context(sides.reference.session.interpreter.another())
        self.meter = RoundingMeter(self.reference, measuring)
        self.other: Side
        if isinstance(sides.other, Reference):
            self.other = PythonSide(todays := own(sides.other), self.interface)
        else:
            self.other = sides.other
        self.predictor = copy.copy(sides.predictor)
        if self.predictor:
            self.predictor.session = todays.session

    def answered(
        self, inputs: InputArrays, sizes: Lengths
    ) -> tuple[list[tuple[Array, Stack]], dict[int, Finding]]:
        """Return a stack for each set of lengths with its windows' places, and the failures."""
        answered, failures = self.reference.answer_each(inputs, sizes)
        found = []
        for lengths in dict.fromkeys(tuple(each.lengths.items()) for each in answered):
            # How the replies were split depends on timing, so they are joined and put in order.
            alike = [each for each in answered if tuple(each.lengths.items()) == lengths]
            places = np.concatenate([each.places for each in alike])
            outputs = {n: np.concatenate([e.outputs[n] for e in alike]) for n in alike[0].outputs}
            order = np.argsort(places)
            stack = Stack(dict(lengths), picked(inputs, places[order]), picked(outputs, order))
            found.append((places[order], stack))
        return sorted(found, key=lambda pair: int(pair[0][0])), failures
