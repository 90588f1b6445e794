"""Calls the reference on a scene, and holds what it returns to the declared outputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from golden_guard.model.dtypes import Array, InvalidValueError, fit, refuse
from golden_guard.model.interface import Interface, Lengths, Output
from golden_guard.model.scene import Scene
from golden_guard.reference import returned
from golden_guard.reference.failure import Failed, TimedOut
from golden_guard.reference.session import Answer, Session, Target, Value
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.yaml_document import Document

_ADAPT = "Change the declaration, or point `reference` at a short adapter function."


@dataclass(frozen=True)
class Reference:
    target: Target
    session: Session
    config: Document
    interface: Interface
    keywords: tuple[str, ...]  # sizes that no input shows, and that the function takes by name
    printed: dict[str, str] = field(default_factory=dict)  # by scene

    def answer(self, scene: Scene) -> tuple[dict[str, Array], Lengths]:
        """The outputs, and the scene's sizes together with the counts that they show."""
        if scene.refuses:
            self._demand_refusal(scene)
            return {}, scene.sizes
        try:
            answer = self._call(scene)
        except Failed as failed:
            raise FindingsError(self._crash(failed, scene)) from None
        self._require_inputs_kept(answer, scene)
        if answer.printed.strip():
            self.printed[scene.name] = answer.printed
        outputs, lengths, values = {}, scene.sizes, self._ordered(answer)
        for output, value in zip(self.interface.outputs, values, strict=True):
            outputs[output.name], lengths = self._conformed(output, value, lengths, scene)
        return outputs, lengths

    def unrounded(self, arguments: Sequence[Array], sizes: Lengths) -> list[Array] | None:
        """The outputs as float64, for arguments of any dtype. None where it gives none."""
        try:
            answer = self.session.call(self.target, arguments, {n: sizes[n] for n in self.keywords})
            return [np.asarray(value, np.float64) for value in self._ordered(answer)]
        except (Failed, FindingsError, ValueError):
            return None

    def notes(self) -> tuple[str, ...]:
        """What is worth a word about the calls so far, though it fails nothing."""
        if not self.printed:
            return ()
        where = words.in_scenes(list(self.printed))
        line = next(iter(self.printed.values())).strip().splitlines()[0][:200]
        return (f"{self.target.where}: {self.target.name} printed {where}, such as: {line}",)

    def _require_inputs_kept(self, answer: Answer, scene: Scene) -> None:
        ports = (self.interface.inputs[number] for number in answer.changed)
        if names := [port.name for port in ports if not port.scratch]:
            fact = f"{self.target.name} changed its input {words.listed(names)} in place."
            hint = (
                "In training, that alters the data of whatever reads it next. "
                "Work on a copy, or say `scratch: true` on the input if both sides may do so."
            )
            finding = replace(self.target.place, key="").finding(fact, hint, Kind.MEMORY)
            raise FindingsError(replace(finding, scene=scene.name))

    def _call(self, scene: Scene) -> Answer:
        arguments = []
        for port in self.interface.inputs:
            values = scene.inputs[port.name]
            try:
                arguments.append(
                    fit(values, port.passed_as, rounding=False) if port.passed_as else values
                )
            except InvalidValueError as invalid:
                place = self.config.place("inputs", port.name, "as")
                raise FindingsError(place.finding(f"in scene {scene.name}, {invalid}")) from None
        return self.session.call(self.target, arguments, {n: scene.sizes[n] for n in self.keywords})

    def _crash(self, failed: Failed, scene: Scene, hint: str = "") -> Finding:
        hint = hint or f"Fix the reference, or {_change(scene)}."
        finding = failed.finding(self.target.name, self.target.place, Kind.CRASH, hint)
        return replace(finding, scene=scene.name)

    def _demand_refusal(self, scene: Scene) -> None:
        demanded = self.interface.reference_refuses
        if demanded is None:
            return
        hint = f"`reference_refuses` demands {demanded} here."
        try:
            self._call(scene)
        except TimedOut as failed:
            raise FindingsError(self._crash(failed, scene)) from None
        except Failed as failed:
            if demanded.rpartition(".")[2] in failed.types:
                return
            raise FindingsError(
                replace(self._crash(failed, scene, hint), kind=Kind.REFUSAL)
            ) from None
        place = self.config.place("reference_refuses")
        fact = f"{self.target.name} accepted an input that it must refuse."
        finding = replace(place, key="").finding(fact, hint, Kind.REFUSAL)
        raise FindingsError(replace(finding, scene=scene.name))

    def _ordered(self, answer: Answer) -> list[Value]:
        try:
            return returned.by_output(answer, self.interface.outputs)
        except InvalidValueError as invalid:
            fact = f"{self.target.name} returned {invalid}"
            raise FindingsError(self.config.place("outputs").finding(fact, _ADAPT)) from None

    def _conformed(
        self, output: Output, value: Value, lengths: Lengths, scene: Scene
    ) -> tuple[Array, Lengths]:
        hint = _ADAPT
        try:
            if isinstance(value, str):
                raise InvalidValueError(f"it is {value}.")
            lengths = output.lengths_from(value.shape, lengths)
            hint = "The C could not write that. Change the dtype, the scene or the reference."
            values = fit(value, output.dtype, rounding=True)
            if not output.allow_nonfinite:
                hint = "If that is meant, say `allow_nonfinite: true` on the output."
                hint += f" If not, {_change(scene)}."
                refuse(values, ~np.isfinite(values), "is not finite")
        except InvalidValueError as invalid:
            fact = f"{self.target.name}'s result is not as declared: {invalid}"
            finding = self.config.place("outputs", output.name).finding(fact, hint)
            raise FindingsError(replace(finding, scene=scene.name)) from None
        return values, lengths


def _change(scene: Scene) -> str:
    is_built_in = scene.place.key.startswith("scenes[")
    return "`skip` the scene in its built-in set" if is_built_in else "change the scene"
