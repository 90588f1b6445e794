"""Makes the interface from the config's sections, and checks that they agree with each other."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from golden_guard.config.contract import Constants
from golden_guard.config.schema import InputSpec, OutputSpec, SizeSpec
from golden_guard.config.tolerance_schema import unused_patterns
from golden_guard.csource import c_text
from golden_guard.model.classes import fault_in
from golden_guard.model.dtypes import is_float
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Interface, Output, Port, Size
from golden_guard.model.tolerance import Tolerance, matches
from golden_guard.results.result import Exemption
from golden_guard.support import words
from golden_guard.support.findings import Finding
from golden_guard.support.yaml_document import Document


def interface_of(
    sections: Mapping[str, Any],
    names: Mapping[str, Sequence[str]],
    has_reference: bool,
    classes: Mapping[str, Sequence[str]] | None = None,
) -> Interface:
    """Make the interface from the validated sections, and each output's loaded lists."""
    sizes, outputs = sections.get("sizes", {}), sections.get("outputs", {})
    return Interface(
        sizes=tuple(_size(name, spec) for name, spec in sizes.items()),
        inputs=tuple(_input(name, spec) for name, spec in sections["inputs"].items()),
        outputs=tuple(
            _output(name, spec, names.get(name), (classes or {}).get(name))
            for name, spec in outputs.items()
        ),
        reference_refuses=sections.get("reference_refuses"),
        has_reference=has_reference,
    )


def _size(name: str, spec: SizeSpec) -> Size:
    return Size(name, spec.typical, values=tuple(spec.values), refuses=tuple(spec.refuses))


def _input(name: str, spec: InputSpec) -> Input:
    return Input(
        name=name,
        dtype=spec.dtype,
        shape=tuple(spec.shape),
        range=(spec.range[0], spec.range[1]) if spec.range else None,
        missing=spec.missing,
        passed_as=spec.as_,
        scratch=spec.scratch,
    )


def _output(
    name: str, spec: OutputSpec, names: Sequence[str] | None, classes: Sequence[str] | None
) -> Output:
    if isinstance(spec.classes, list):
        classes = spec.classes
    if classes and spec.names is None and is_float(spec.dtype) and spec.shape == [len(classes)]:
        names = classes if fault_in(classes) is None else None
    return Output(
        name=name,
        dtype=spec.dtype,
        shape=tuple(spec.shape),
        tolerance=spec.tolerance.resolved() if spec.tolerance else Tolerance(),
        drift=spec.drift.resolved() if spec.drift else None,
        names=None if names is None else tuple(names),
        allow_nonfinite=spec.allow_nonfinite,
        unchecked=_unchecked(name, names or [], spec.unchecked),
        classes=None if classes is None else tuple(classes),
    )


def _unchecked(
    output: str, names: Sequence[str], reasons: Mapping[str, str]
) -> tuple[Exemption, ...]:
    by_name: dict[str, str] = {}
    for pattern, because in reasons.items():
        for name in _named_by(pattern, output, names):
            by_name.setdefault(name, because)
    in_order = (name for name in names or [output] if name in by_name)
    return tuple(Exemption(name, by_name[name]) for name in in_order)


def _named_by(pattern: str, output: str, names: Sequence[str]) -> Sequence[str]:
    """Return the names that a key of `unchecked` stands for. The output's own stands for all."""
    if matching := [name for name in names if matches(name, pattern)]:
        return matching
    return (names or [output]) if pattern == output else []


def _unknown_unchecked(output: Output, config: Document) -> Iterator[Finding]:
    at = ("outputs", output.name, "unchecked")
    names = output.names or ()
    for pattern in config.get(*at) or ():
        if not _named_by(pattern, output.name, names):
            guess = words.suggest(pattern, [output.name, *names])
            fact = f"this is neither {output.name} nor one of its `names`.{guess}"
            yield config.place(*at, pattern).finding(fact, code="pattern-unused")


def disagreements(
    interface: Interface, config: Document, constants: Constants
) -> Iterator[Finding]:
    taken = dict.fromkeys(constants, "a contract constant")
    for section in ("sizes", "inputs", "outputs"):
        for part in getattr(interface, section):
            if part.name in taken:
                fact = f"this name is taken by {taken[part.name]}."
                hint = "Each is a variable of its own in `c.call`, so rename one."
                yield config.place(section, part.name).finding(fact, hint, code="name-taken")
            taken[part.name] = f"one of the {section}"
            if isinstance(part, Port) and _largest(part, interface) > MAX_ARRAY_VALUES:
                fact = f"this is past the limit of {MAX_ARRAY_VALUES:,} values an array."
                place = config.place(section, part.name, "shape")
                yield place.finding(fact, code="array-too-large")
    for output in interface.outputs:
        at = ("outputs", output.name)
        if fault := _naming_fault(output):
            yield config.place(*at, "names").finding(fault, code="names-invalid")
        if fault := _class_fault(output):
            yield config.place(*at, "classes").finding(fault, code="classes-invalid")
        # Names that could not be loaded have had their own message.
        if output.names or config.get(*at, "names") is None:
            yield from unused_patterns(output.tolerance, output, config, (*at, "tolerance"))
            yield from unused_patterns(output.drift, output, config, (*at, "drift"))
            yield from _unknown_unchecked(output, config)
        for count in set(output.shape) & set(interface.counts):
            if fault := _count_fault(str(count), taken, config):
                yield config.place(*at, "shape").finding(fault, code="axis-invalid")


def _largest(port: Port, interface: Interface) -> int:
    typical = {**dict.fromkeys(interface.counts, 1), **interface.typical}
    swept = [{s.name: length} for s in interface.sizes for length in (*s.values, *s.refuses)]
    return max(math.prod(port.shape_at({**typical, **lengths})) for lengths in [{}, *swept])


def _naming_fault(output: Output) -> str | None:
    if output.names is None:
        return None
    if not output.shape or isinstance(output.shape[-1], str):
        return "names label the last axis, so it must have a fixed length."
    if len(output.names) != output.shape[-1]:
        given = words.count(len(output.names), "name")
        return f"{given} cannot label a last axis of {output.shape[-1]}."
    repeated = [name for name, times in Counter(output.names).items() if times > 1]
    return f'"{repeated[0]}" is there twice.' if repeated else None


def _class_fault(output: Output) -> str | None:
    if output.classes is None:
        return None
    if fault := fault_in(output.classes):
        return fault
    count = len(output.classes)
    if output.is_complex:
        return "a complex output is neither a class nor scores."
    if output.is_bool:
        return None if count == 2 else "a bool has two classes: one for false, and one for true."
    if not is_float(output.dtype):
        highest = np.iinfo(output.dtype).max
        return None if count - 1 <= highest else f"{output.dtype} cannot number {count:,} classes."
    if output.shape != (count,):
        return (
            f"a float output holds a score for each class, so its shape must be [{count}]. For the"
            " index of a class, use an integer dtype."
        )
    return None


def _count_fault(count: str, taken: Mapping[str, str], config: Document) -> str | None:
    if count in taken:
        return f'"{count}" is {taken[count]}. An axis is a number, a constant, a size or a count.'
    if call_mentions(config, count):
        return None
    # Without this, a misspelt constant would quietly become a count.
    fact = f'"{count}" is not a constant or a size, nor a count that `c.call` assigns.'
    return fact + words.did_you_mean(count, taken)


def call_mentions(config: Document, name: str) -> bool:
    call = config.get("c", "call")
    return not isinstance(call, str) or name in c_text.IDENTIFIER.findall(call)
