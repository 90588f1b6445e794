"""Makes the interface from the config's sections, and checks that they agree with each other."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from golden_guard.config.contract import Constants
from golden_guard.config.schema import InputSpec, OutputSpec, SizeSpec
from golden_guard.config.tolerance_schema import idle_patterns
from golden_guard.csource import c_text
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Interface, Output, Port, Size
from golden_guard.model.tolerance import Tolerance
from golden_guard.results.result import Exemption
from golden_guard.support import words
from golden_guard.support.findings import Finding
from golden_guard.support.yaml_document import Document


def sizes_of(specs: Mapping[str, SizeSpec]) -> tuple[Size, ...]:
    return tuple(Size(n, s.typical, tuple(s.values), tuple(s.refuses)) for n, s in specs.items())


def input_of(name: str, spec: InputSpec) -> Input:
    ends = (spec.range[0], spec.range[1]) if spec.range else None
    return Input(name, spec.dtype, tuple(spec.shape), ends, spec.missing, spec.as_, spec.scratch)


def output_of(name: str, spec: OutputSpec, names: list[str] | None) -> Output:
    return Output(
        name,
        spec.dtype,
        tuple(spec.shape),
        spec.tolerance.resolved() if spec.tolerance else Tolerance(),
        spec.drift.resolved() if spec.drift else None,
        None if names is None else tuple(names),
        spec.allow_nonfinite,
        _unchecked(name, names or [], spec.unchecked),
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
    if matching := [name for name in names if pattern == name or fnmatchcase(name, pattern)]:
        return matching
    return (names or [output]) if pattern == output else []


def _unknown_unchecked(output: Output, config: Document) -> Iterator[Finding]:
    at = ("outputs", output.name, "unchecked")
    names = output.names or ()
    for pattern in config.get(*at) or ():
        if not _named_by(pattern, output.name, names):
            guess = words.suggest(pattern, [output.name, *names])
            fact = f"this is neither {output.name} nor one of its `names`.{guess}"
            yield config.place(*at, pattern).finding(fact)


def disagreements(
    interface: Interface, config: Document, constants: Constants
) -> Iterator[Finding]:
    taken = dict.fromkeys(constants, "a contract constant")
    for section in ("sizes", "inputs", "outputs"):
        for part in getattr(interface, section):
            if part.name in taken:
                fact = f"this name is taken by {taken[part.name]}."
                hint = "Each is a variable of its own in c.call, so rename one."
                yield config.place(section, part.name).finding(fact, hint)
            taken[part.name] = f"one of the {section}"
            if isinstance(part, Port) and _largest(part, interface) > MAX_ARRAY_VALUES:
                fact = f"this is past the limit of {MAX_ARRAY_VALUES:,} values an array."
                yield config.place(section, part.name, "shape").finding(fact)
    for output in interface.outputs:
        if fault := _naming_fault(output):
            yield config.place("outputs", output.name, "names").finding(fault)
        # Names that could not be loaded have had their own message.
        if output.names or config.get("outputs", output.name, "names") is None:
            for key in ("tolerance", "drift"):
                at = ("outputs", output.name, key)
                yield from idle_patterns(getattr(output, key), output, config, at)
            yield from _unknown_unchecked(output, config)
        for count in set(output.shape) & set(interface.counts):
            if fault := _count_fault(str(count), taken, config):
                yield config.place("outputs", output.name, "shape").finding(fault)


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


def _count_fault(count: str, taken: Mapping[str, str], config: Document) -> str | None:
    if count in taken:
        return f'"{count}" is {taken[count]}. An axis is a number, a constant, a size or a count.'
    if call_mentions(config, count):
        return None
    # Without this, a misspelt constant would quietly become a count.
    match = words.closest(count, taken)
    fact = f'"{count}" is not a constant or a size, nor a count that c.call assigns.'
    return fact + (f' Did you mean "{match}"?' if match else "")


def call_mentions(config: Document, name: str) -> bool:
    call = config.get("c", "call")
    return not isinstance(call, str) or name in c_text.IDENTIFIER.findall(call)
