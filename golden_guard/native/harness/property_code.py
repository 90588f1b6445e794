"""The tables by which the harness knows a twin's properties. c/gg_properties.h has their types."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.config.properties import CallSnippet, Property
from golden_guard.csource import c_text
from golden_guard.model.dtypes import c_type, is_float
from golden_guard.model.interface import Input, Interface, Output, Port
from golden_guard.vectors.header import length_names

PARTS = ("gg_derive.c", "gg_relations.c", "gg_gradient.c")


def calls(properties: Sequence[Property]) -> dict[CallSnippet, str]:
    """Return each call of these properties, with the name of the function that makes it."""
    every = dict.fromkeys(call for p in properties for call in (p.call, p.other) if call)
    return {call: f"gg_derived_{number}" for number, call in enumerate(every)}


def tables(c: CSide, interface: Interface, rooms: Mapping[str, int]) -> Iterator[str]:
    """Yield the lines of the tables. `rooms` says how many values each output's buffer holds."""
    properties = c.properties
    lengths, compared = length_names(interface), {name for p in properties for name in p.outputs}
    for port in interface.ports:
        axes = (str(-1 - lengths.index(a) if isinstance(a, str) else a) for a in port.shape)
        yield f"static const long gg_axes_{port.name}[] = {{{', '.join([*axes, '0'])}}};"
        if port.name in compared:
            yield f"static {c_type(port.dtype)} gg_saved_{port.name}[{rooms[port.name]}];"
    shapes = (
        _shape(port, port.name in compared, c.call_names(port.name)) for port in interface.ports
    )
    yield from ["const gg_shape gg_shapes[] = {", *(f"    {row}," for row in shapes), "};"]
    for number, one in enumerate(properties):
        axes_compared = {a for o in interface.outputs if o.name in one.outputs for a in o.shape}
        flags = [name in one.outputs for name in interface.port_names]
        flags += [name in axes_compared for name in lengths]
        yield f"static const unsigned char gg_compares_{number}[] = {_list(map(int, flags))};"
        yield f"static const long gg_lengths_{number}[] = {_list([*one.shorter_lengths, 0])};"
        yield f"static double gg_work_{number}[{2 * rooms[one.outputs[0]] if one.wrt else 1}];"
    rows = (_row(n, one, interface, calls(properties)) for n, one in enumerate(properties))
    yield from ["const gg_property gg_properties[] = {", *(f"    {row}," for row in rows), "};"]
    numbers = {
        "property": len(properties),
        "input": len(interface.inputs),
        "output": len(interface.outputs),
        # No property cuts a size that a formula uses, so to the C a formula is one more size.
        "size": len(interface.sizes) + len(interface.formulas),
        "length": len(lengths),
    }
    yield from (f"const unsigned gg_{name}_count = {number};" for name, number in numbers.items())
    yield f"size_t gg_whole[{len(lengths) + 1}], gg_part[{len(lengths) + 1}];"


def _shape(port: Port, is_saved: bool, is_named: bool) -> str:
    dtype, ends = np.dtype(port.dtype), (-math.inf, math.inf)
    if isinstance(port, Input) and port.range and is_float(port.dtype):
        ends = port.range
    limits = {-math.inf: "-DBL_MAX", math.inf: "DBL_MAX"}
    low, high = (limits.get(end, repr(float(end))) for end in ends)
    may_be_infinite = int(isinstance(port, Output) and port.allow_nonfinite)
    saved = f"gg_saved_{port.name}" if is_saved else 0
    return (
        f"{{{{'{dtype.kind}', {dtype.itemsize}}}, {len(port.shape)}, gg_axes_{port.name},"
        f" {may_be_infinite}, {int(is_named)}, {low}, {high}, {saved}}}"
    )


def _row(
    number: int, one: Property, interface: Interface, functions: Mapping[CallSnippet, str]
) -> str:
    bounds = one.tolerance
    of = is_ = wrt = 0  # only a gradient has these buffers
    if one.wrt:
        of, is_, wrt = map(interface.port_names.index, (*one.outputs, one.wrt))
    return _list(
        [
            *map(c_text.string, (one.name, one.catches)),
            f"gg_{one.kind}",
            functions[one.call],
            functions[one.other] if one.other else 0,
            f"gg_compares_{number}",
            *map(float, (bounds.abs, bounds.rel, bounds.ulp, bounds.rms)),
            list(interface.typical).index(one.along.name) if one.along else -1,
            f"gg_lengths_{number}",
            *(of, is_, wrt),
            f"gg_work_{number}",
            int(one.has_identical_paths),
        ]
    )


def _list(items: Iterable[object]) -> str:
    return f"{{{', '.join(map(str, items))}}}"
