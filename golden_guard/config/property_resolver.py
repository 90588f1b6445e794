"""Resolves the entries of `properties` against the twin's interface."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from golden_guard.config import ports
from golden_guard.config.properties import Property, call_at
from golden_guard.config.property_schema import AlongSpec, GradientSpec, PropertySpec
from golden_guard.config.schema import Config, ImportingConfig
from golden_guard.csource import c_text
from golden_guard.model import arithmetic
from golden_guard.model.dtypes import is_float
from golden_guard.model.interface import Input, Interface, Output, Size
from golden_guard.model.tolerance import Tolerance
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.yaml_document import Document, Location

_Named = TypeVar("_Named", Size, Input, Output)


def resolved(config: Config, document: Document) -> tuple[Property, ...]:
    interface = ports.interface_of(dict(config), {}, has_reference=bool(config.reference))
    return resolved_against(interface, config, document)


def resolved_against(
    interface: Interface, config: Config | ImportingConfig, document: Document
) -> tuple[Property, ...]:
    if config.properties and config.c.stateful:
        fact = "a property makes many calls in one process, which `stateful` C cannot take."
        hint = "Reset the state in `c.call` instead."
        place = document.place("properties")
        raise FindingsError(place.finding(fact, hint, code="property-stateful"))
    problems, found = Problems(), dict[str, Property]()
    for number, spec in enumerate(config.properties):
        with problems.collect():
            one = _Resolver(spec, ("properties", number), interface, document).property()
            if (spec.name or spec.inner.name) and one.name in found:
                fact = "an earlier property has this name."
                raise FindingsError(one.place.finding(fact, code="name-taken"))
            name = words.unused(one.name, found)
            found[name] = replace(one, name=name)
    problems.raise_if_any()
    return tuple(found.values())


class _Resolver:
    def __init__(self, spec: PropertySpec, at: Location, interface: Interface, config: Document):
        self._spec, self._at, self._interface, self._config = spec, at, interface, config

    def property(self) -> Property:
        spec, inner, config = self._spec, self._spec.inner, self._config
        outside = call_at(config, *self._at, "call") if spec.call else None
        inside = call_at(config, *self._at, spec.kind, "call") if inner.call else None
        bounds = spec.tolerance or inner.tolerance
        # The call inside same_as is its second path. Inside any other, it is the only one.
        first = outside if spec.same_as else outside or inside
        draft = Property(
            kind=spec.kind,
            name=f"property/{spec.name or inner.name or spec.kind}",
            place=config.place(*self._at),
            call=first or call_at(config, "c", "call"),
            tolerance=bounds.resolved() if bounds else Tolerance(),
            other=inside if spec.same_as else None,
        )
        calls = [own.text for own in (outside, inside) if own]
        written = [
            output
            for output in self._interface.outputs
            if all(c_text.lines_naming(text, output.name) for text in calls)
        ]
        if isinstance(inner, GradientSpec):
            return self._gradient(draft, written)
        if isinstance(inner, AlongSpec):
            return self._along(draft, written)
        return self._comparing(draft, written, "this call names no output.")

    def _along(self, draft: Property, written: list[Output]) -> Property:
        size, counts = self._named(self._interface.sizes, "along", "size"), self._interface.counts
        if draft.kind == "batch" and 1 in size.refuses:
            raise self._invalid("along", f"an item cannot be run alone, as {size.name} refuses 1.")
        for output in written:
            if cut := [axis for axis in output.formulas if size.name in arithmetic.names_in(axis)]:
                raise self._invalid(
                    "along",
                    f"{draft.kind} cannot cut {size.name}, as {output.name} has the axis {cut[0]}. "
                    "Make that axis a count that `c.call` assigns, or give this property a `call` "
                    f"that does not name {output.name}.",
                )
        # What the C counts can grow with the steps, but belongs to no one item.
        axes = {size.name, *counts} if draft.kind == "prefix" else {size.name}
        others = set(counts) - axes
        outputs = [o for o in written if axes & set(o.shape) and not others & set(o.shape)]
        fact = f"no output of its call has {size.name} as an axis, so there is nothing to compare."
        return self._comparing(replace(draft, along=size), outputs, fact)

    def _gradient(self, draft: Property, written: list[Output]) -> Property:
        of, slope = (self._named(self._interface.outputs, key, "output") for key in ("of", "is"))
        wrt = self._named(self._interface.inputs, "wrt", "input")
        for key, port in (("of", of), ("is", slope), ("wrt", wrt)):
            if not is_float(port.dtype):
                raise self._invalid(key, f"{port.name} must be float32 or float64.")
            if key != "wrt" and port not in written:
                raise self._invalid(key, f"this property's call does not name {port.name}.")
        if slope.shape != wrt.shape:
            raise self._invalid("is", f"{slope.name} must have the shape of {wrt.name}.")
        if of.shape != wrt.shape[: len(of.shape)]:
            fact = f"{of.name} must be a scalar, or have the first axes of {wrt.name}."
            raise self._invalid("of", fact)
        if draft.tolerance.ulp or draft.tolerance.rms:
            fact = "a gradient's tolerance takes `abs` and `rel` only."
            raise FindingsError(draft.place.finding(fact, code="property-invalid"))
        return replace(draft, outputs=(of.name, slope.name), wrt=wrt.name)

    def _comparing(self, draft: Property, outputs: list[Output], if_none: str) -> Property:
        if not outputs:
            raise FindingsError(draft.place.finding(if_none, code="property-compares-nothing"))
        return replace(draft, outputs=tuple(output.name for output in outputs))

    def _named(self, known: Iterable[_Named], key: str, noun: str) -> _Named:
        name = self._config.get(*self._at, self._spec.kind, key)
        by_name = {part.name: part for part in known}
        if name not in by_name:
            raise self._invalid(key, f'there is no {noun} "{name}".{words.suggest(name, by_name)}')
        return by_name[name]

    def _invalid(self, key: str, fact: str) -> FindingsError:
        place = self._config.place(*self._at, self._spec.kind, key)
        return FindingsError(place.finding(fact, code="property-invalid"))
