"""Relations that the C must keep with itself, resolved against the twin's interface."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from golden_guard.config.property_schema import AlongSpec, GradientSpec, PropertySpec
from golden_guard.csource import c_text
from golden_guard.model.dtypes import is_float
from golden_guard.model.interface import Input, Interface, Output, Size
from golden_guard.model.tolerance import Tolerance
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Place
from golden_guard.support.yaml_document import Document, Location

_Named = TypeVar("_Named", Size, Input, Output)


@dataclass(frozen=True)
class CallSnippet:
    text: str
    line: int  # in the config


@dataclass(frozen=True)
class Property:
    kind: str
    name: str
    place: Place
    call: CallSnippet
    tolerance: Tolerance
    outputs: tuple[str, ...] = ()  # that are compared. For a gradient: `of`, and then `is`
    along: Size | None = None
    other: CallSnippet | None = None
    wrt: str = ""

    @property
    def catches(self) -> str:
        outputs, size = words.listed(self.outputs, most=3), self.along and self.along.name
        return {
            "prefix": f"{outputs} depending on what comes later along {size}",
            "batch": f"{outputs} depending on the other items along {size}",
            "same_as": f"a second path that differs in {outputs}",
            "gradient": f"{self.outputs[-1]} off the slope of {self.outputs[0]} in {self.wrt}",
        }[self.kind]

    @property
    def is_idle(self) -> bool:
        """Its second path is the first, however it is laid out."""
        return bool(self.other and c_text.tokens(self.other.text) == c_text.tokens(self.call.text))

    @property
    def shorter_lengths(self) -> list[int]:
        """Those that a prefix tries. One that is not declared is negative: the C may refuse it."""
        size = self.along
        if not size:
            return []
        guesses = () if size.values else (1, 2, size.typical // 2, size.typical - 1)
        known = {n: n for n in (size.typical, *size.values)}
        every = {n: -n for n in guesses if n not in size.refuses} | known
        return [every[length] for length in sorted(every) if length > 0]


def resolved(
    specs: Sequence[PropertySpec], call: CallSnippet, interface: Interface, config: Document
) -> tuple[Property, ...]:
    problems, found = Problems(), dict[str, Property]()
    for number, spec in enumerate(specs):
        with problems.collect():
            one = _Resolver(spec, ("properties", number), interface, config).property(call)
            if (spec.name or spec.inner.name) and one.name in found:
                raise FindingsError(one.place.finding("an earlier property has this name."))
            name = words.unused(one.name, found)
            found[name] = replace(one, name=name)
    problems.raise_if_any()
    return tuple(found.values())


def call_at(config: Document, *at: str | int) -> CallSnippet:
    return CallSnippet(config.get(*at), config.text_lines.get(at) or config.place(*at).line or 1)


class _Resolver:
    def __init__(self, spec: PropertySpec, at: Location, interface: Interface, config: Document):
        self._spec, self._at, self._interface, self._config = spec, at, interface, config

    def property(self, call: CallSnippet) -> Property:
        spec, inner, config = self._spec, self._spec.inner, self._config
        beside = call_at(config, *self._at, "call") if spec.call else None
        inside = call_at(config, *self._at, spec.kind, "call") if inner.call else None
        bounds = spec.tolerance or inner.tolerance
        made = Property(
            spec.kind,
            f"property/{spec.name or inner.name or spec.kind}",
            config.place(*self._at),
            beside or (None if spec.same_as else inside) or call,
            bounds.resolved() if bounds else Tolerance(),
            other=inside if spec.same_as else None,
        )
        calls = [own.text for own in (beside, inside) if own]
        written = [
            output
            for output in self._interface.outputs
            if all(c_text.lines_naming(text, output.name) for text in calls)
        ]
        if isinstance(inner, GradientSpec):
            return self._gradient(made, written)
        if isinstance(inner, AlongSpec):
            return self._along(made, written)
        return self._comparing(made, written, "this call names no output.")

    def _along(self, made: Property, written: list[Output]) -> Property:
        size, counts = self._named(self._interface.sizes, "along", "size"), self._interface.counts
        if made.kind == "batch" and 1 in size.refuses:
            raise self._stop("along", f"an item cannot be run alone, as {size.name} refuses 1.")
        # What the C counts can grow with the steps, but belongs to no one item.
        axes = {size.name, *counts} if made.kind == "prefix" else {size.name}
        others = set(counts) - axes
        outputs = [o for o in written if axes & set(o.shape) and not others & set(o.shape)]
        fact = f"no output of its call has {size.name} as an axis, so there is nothing to compare."
        return self._comparing(replace(made, along=size), outputs, fact)

    def _gradient(self, made: Property, written: list[Output]) -> Property:
        of, slope = (self._named(self._interface.outputs, key, "output") for key in ("of", "is"))
        wrt = self._named(self._interface.inputs, "wrt", "input")
        for key, port in (("of", of), ("is", slope), ("wrt", wrt)):
            if not is_float(port.dtype):
                raise self._stop(key, f"{port.name} must be float32 or float64.")
            if key != "wrt" and port not in written:
                raise self._stop(key, f"this property's call does not name {port.name}.")
        if slope.shape != wrt.shape:
            raise self._stop("is", f"{slope.name} must have the shape of {wrt.name}.")
        if of.shape != wrt.shape[: len(of.shape)]:
            fact = f"{of.name} must be a scalar, or have the first axes of {wrt.name}."
            raise self._stop("of", fact)
        if made.tolerance.ulp or made.tolerance.rms:
            raise FindingsError(
                made.place.finding("a gradient's tolerance takes `abs` and `rel` only.")
            )
        return replace(made, outputs=(of.name, slope.name), wrt=wrt.name)

    def _comparing(self, made: Property, outputs: list[Output], else_fact: str) -> Property:
        if not outputs:
            raise FindingsError(made.place.finding(else_fact))
        return replace(made, outputs=tuple(output.name for output in outputs))

    def _named(self, known: Iterable[_Named], key: str, noun: str) -> _Named:
        name, by_name = (
            self._config.get(*self._at, self._spec.kind, key),
            {k.name: k for k in known},
        )
        if name not in by_name:
            raise self._stop(key, f'there is no {noun} "{name}".{words.suggest(name, by_name)}')
        return by_name[name]

    def _stop(self, key: str, fact: str) -> FindingsError:
        return FindingsError(self._config.place(*self._at, self._spec.kind, key).finding(fact))
