"""Calls the reference on a scene, and holds what it returns to the declared outputs."""

from __future__ import annotations

from dataclasses import field, replace
from typing import NamedTuple

import numpy as np

from golden_guard.model import lowering
from golden_guard.model.dtypes import Array, InvalidValueError, fit, refuse
from golden_guard.model.interface import Interface, Lengths, Output
from golden_guard.model.scene import InputArrays, Scene
from golden_guard.reference import returned
from golden_guard.reference.failure import Failed
from golden_guard.reference.session import Answer, Session, Target, Value
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document

_ADAPT = "Change the declaration, or adapt the result in `reference.call`."


class Answered(NamedTuple):
    """The outputs of several calls that gave the same lengths, stacked along a new first axis."""

    places: list[int]
    outputs: dict[str, Array]
    lengths: Lengths


@frozen
class Reference:
    target: Target
    session: Session
    config: Document
    interface: Interface
    keywords: tuple[str, ...]  # the sizes that the function takes by name
    printed: dict[str, str] = field(default_factory=dict)  # by scene

    def answer(self, scene: Scene) -> tuple[dict[str, Array], Lengths]:
        """Return the outputs, and the scene's sizes together with the outputs' counts."""
        if scene.refuses:
            self._demand_refusal(scene)
            return {}, scene.sizes
        try:
            answer = self._call(scene)
        except Failed as failed:
            raise self._crash(failed, scene) from None
        if answer.printed.strip():
            self.printed[scene.name] = answer.printed
        return self._declared(answer, scene, axes=0)

    def answer_each(
        self, inputs: InputArrays, sizes: Lengths
    ) -> tuple[list[Answered], dict[int, Finding]]:
        """Answer each place on the inputs' first axis. Return the failures too, by place."""
        scene = Scene("", "", self.target.place, sizes, inputs)
        answered, failures = [], {}
        try:
            arguments = self.arguments(scene)
            answers = self.session.call_each(self.target, arguments, self.named_sizes(scene))
        except Failed as failed:
            raise FindingsError(self._failure(failed)) from None
        for places, answer in answers.stacks:
            try:
                answered.append(Answered(places, *self._declared(answer, scene, axes=1)))
            except FindingsError:  # One call may be to blame, and the message is about one.
                for place in places:
                    own = {name: values[place, ...] for name, values in inputs.items()}
                    try:
                        outputs, lengths = self.answer(replace(scene, inputs=own))
                    except FindingsError as error:
                        failures[place] = replace(error.findings[0], scene=None)
                    else:
                        stacked = {name: values[None] for name, values in outputs.items()}
                        answered.append(Answered([place], stacked, lengths))
        failures |= {place: self._failure(failed) for place, failed in answers.failures.items()}
        return answered, failures

    def arguments(self, scene: Scene) -> list[Array]:
        """Return the scene's inputs in the dtypes in which the reference takes them."""
        arguments = []
        for port in self.interface.inputs:
            values = scene.inputs[port.name]
            try:
                if port.passed_as:
                    values = fit(values, lowering.stored(port.passed_as), rounding=False)
                values = lowering.lifted(values, port.passed_as or port.declared_dtype)
            except InvalidValueError as invalid:
                place = self.config.place("inputs", port.name, "as")
                fact = f"in scene {scene.name}, {invalid}"
                raise FindingsError(place.finding(fact, code="input-not-convertible")) from None
            arguments.append(values)
        return arguments

    def named_sizes(self, scene: Scene) -> dict[str, int]:
        return {name: scene.sizes[name] for name in self.keywords}

    def notes(self) -> tuple[str, ...]:
        """Return a note on what the reference has printed so far, which fails nothing."""
        if not self.printed:
            return ()
        where = words.in_scenes(list(self.printed))
        line = next(iter(self.printed.values())).strip().splitlines()[0][:200]
        return (f"{self.target.where}: {self.target.name} printed {where}, such as: {line}",)

    def _declared(
        self, answer: Answer, scene: Scene, axes: int
    ) -> tuple[dict[str, Array], Lengths]:
        """Hold an answer to the declared outputs. Its values have so many `axes` before theirs."""
        self._require_inputs_kept(answer, scene)
        self._require_assigned(answer, scene)
        outputs, lengths, values = {}, scene.sizes, self._ordered(answer, scene)
        for output, value in zip(self.interface.outputs, values, strict=True):
            outputs[output.name], lengths = self._as_declared(output, value, lengths, scene, axes)
        return outputs, lengths

    def _failure(self, failed: Failed) -> Finding:
        return failed.finding(self.target.name, self.target.place, Kind.CRASH)

    def _require_inputs_kept(self, answer: Answer, scene: Scene) -> None:
        ports = (self.interface.inputs[number] for number in answer.changed)
        if names := [port.name for port in ports if not port.scratch]:
            fact = f"{self.target.name} changed its input {words.listed(names)} in place."
            hint = (
                "In training, that alters the data of whatever reads it next. "
                "Work on a copy, or say `scratch: true` on the input if both sides may do so."
            )
            place = replace(self.target.place, key="")
            raise _in_scene(place.finding(fact, hint, Kind.MEMORY, code="input-changed"), scene)

    def _require_assigned(self, answer: Answer, scene: Scene) -> None:
        if not (self.target.call and isinstance(answer.returned, dict)):
            return
        if names := [o.name for o in self.interface.outputs if o.name not in answer.returned]:
            fact = f"this never assigned {words.listed(names, 'or')}."
            hint = f"The statements must assign each output, as in `{names[0]} = ...`."
            raise _in_scene(self.target.place.finding(fact, hint, code="output-unassigned"), scene)

    def _call(self, scene: Scene) -> Answer:
        return self.session.call(self.target, self.arguments(scene), self.named_sizes(scene))

    def _crash(self, failed: Failed, scene: Scene) -> FindingsError:
        hint = f"Fix the reference, or {_advice(scene)}."
        finding = failed.finding(self.target.name, self.target.place, Kind.CRASH, hint)
        return _in_scene(finding, scene)

    def _demand_refusal(self, scene: Scene) -> None:
        demanded = self.interface.reference_refuses
        if demanded is None:
            return
        hint = f"`reference_refuses` demands {demanded} here."
        try:
            self._call(scene)
        except Failed as failed:
            if failed.timed_out:
                raise self._crash(failed, scene) from None
            if demanded.rpartition(".")[2] in failed.types:
                return
            finding = failed.finding(self.target.name, self.target.place, Kind.REFUSAL, hint)
            raise _in_scene(replace(finding, code="wrong-exception"), scene) from None
        place = replace(self.config.place("reference_refuses"), key="")
        fact = f"{self.target.name} accepted an input that it must refuse."
        raise _in_scene(place.finding(fact, hint, Kind.REFUSAL, code="reference-accepted"), scene)

    def _ordered(self, answer: Answer, scene: Scene) -> list[Value]:
        try:
            return returned.by_output(answer, self.interface.outputs)
        except InvalidValueError as invalid:
            fact = f"{self.target.name} returned {invalid}"
            finding = self.config.place("outputs").finding(fact, _ADAPT, code="result-not-declared")
            raise _in_scene(finding, scene) from None

    def _as_declared(
        self, output: Output, value: Value, lengths: Lengths, scene: Scene, axes: int
    ) -> tuple[Array, Lengths]:
        code, hint = "result-not-declared", _ADAPT  # each step sets those of its own failure
        try:
            if isinstance(value, str):
                raise InvalidValueError(f"it is {value}.")
            value = lowering.lowered(value, output.declared_dtype)
            lengths = output.lengths_from(value.shape[axes:], lengths)
            code = "result-outside-dtype"
            hint = "The C could not write that. Change the dtype, the scene or the reference."
            if output.is_bool:
                lowering.require_booleans(value)
            values = fit(value, output.dtype, rounding=True)
            if not output.allow_nonfinite:
                code = "result-not-finite"
                hint = "If that is meant, say `allow_nonfinite: true` on the output."
                hint += f" If not, {_advice(scene)}."
                refuse(values, ~np.isfinite(values), "is not finite")
        except InvalidValueError as invalid:
            fact = f"{self.target.name}'s result is not as declared: {invalid}"
            finding = self.config.place("outputs", output.name).finding(fact, hint, code=code)
            raise _in_scene(finding, scene) from None
        return values, lengths


def _in_scene(finding: Finding, scene: Scene) -> FindingsError:
    return FindingsError(replace(finding, scene=scene.name))


def _advice(scene: Scene) -> str:
    is_built_in = scene.place.key.startswith("scenes[")
    return "`skip` the scene in its built-in set" if is_built_in else "change the scene"
