"""The few lines of C between the harness and the user's call."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from golden_guard.config.c_side import CSide
from golden_guard.config.contract_files import macros
from golden_guard.config.properties import CallSnippet
from golden_guard.csource import c_text
from golden_guard.model import arithmetic
from golden_guard.model.dtypes import c_type
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Interface, Port
from golden_guard.native.harness import mirror_code, property_code
from golden_guard.vectors.header import length_names
from golden_guard.vectors.model import FrozenScene, Vectors

FILE = "gg_adapter.c"

_WIDE_DOUBLE = "typedef char gg_float64_needs_a_double_of_8_bytes[sizeof(double) == 8 ? 1 : -1];"
_BOOL = (
    *("#ifdef __cplusplus", "typedef bool gg_bool;", "#else", "typedef _Bool gg_bool;", "#endif"),
    "typedef char gg_a_bool_must_be_one_byte[sizeof(gg_bool) == 1 ? 1 : -1];",
)


def source(c: CSide, vectors: Vectors) -> str:
    interface = vectors.interface
    ports, derived = interface.ports, property_code.calls(c.properties)
    lines = [
        "/* Written by golden-guard from the config: the buffers, and the call to your code. */",
        *(["#include <float.h>", '#include "gg_properties.h"'] if derived else ()),
        '#include "gg_harness.h"',
        *_includes(c),
        *_constants(c.calls, vectors),
        "#ifdef CONTRACT_HASH",
        "const char gg_compiled_contract[] = GG_TEXT_OF(CONTRACT_HASH);",
        "#else",
        'const char gg_compiled_contract[] = "";',
        "#endif",
        *([_WIDE_DOUBLE] if any(port.dtype == "float64" for port in ports) else []),
        *(_BOOL if any(port.is_bool for port in ports) else ()),
        *(_room_declaration(port, vectors) for port in ports),
        "gg_buffer gg_buffers[] = {",
        *(f"    {_buffer(port)}," for port in ports),
        "    {0, 0, 0, 0, 0},",
        "};",
    ]
    _add_function(lines, "gg_call", c.call, c, interface)
    for call, name in derived.items():
        _add_function(lines, name, call, c, interface)
    if derived:
        rooms = {port.name: room(port, vectors) for port in interface.outputs}
        lines += property_code.tables(c, interface, rooms)
    return "\n".join([*lines, *mirror_code.readers(c, None)]) + "\n"


def _add_function(
    lines: list[str], function: str, call: CallSnippet, c: CSide, interface: Interface
) -> None:
    """Add gg_call(), which runs a scene, or a function for a call that a property derives."""
    if function == "gg_call":
        head, length = "void gg_call", "gg_length({})"
        before, after = "gg_prepare()", f"gg_judge(refused, gg_counts, {len(interface.counts)})"
    else:
        head, length = f"static void {function}", "gg_part[{}]"
        before, after = "gg_before_derived()", "gg_after_derived(refused, gg_counts)"
    ports, lengths = interface.ports, length_names(interface)
    formulas = {formula: length.format(lengths.index(formula)) for formula in interface.formulas}
    # C has no references, so a name stays a real array only by standing for the member itself.
    text = c_text.renamed(call.text, {p.name: _values(p) for p in ports if not p.is_free})
    lines += [
        f"{head}(void)",
        "{",
        *(f"    size_t {s} = {length.format(n)};" for n, s in enumerate(interface.typical)),
        *(f"    size_t {name} = GG_UNASSIGNED;" for name in interface.counts),
        *(f"    {_type(p)} *{p.name} = {_values(p)};" for p in ports if p.is_free),
        "    int refused = 0;",
        *(f"    (void){name};" for name in interface.typical),
        *(f"    (void){port.name};" for port in ports if port.is_free),
        *(
            f"    gg_buffers[{number}].used = {_used(port, formulas)};"
            for number, port in enumerate(ports)
            if port.is_free and not set(port.shape) & set(interface.counts)
        ),
        f"    {before};",
        "    {",
        f"#line {call.line} {c_text.string(c.config_name)}",
        *text.split("\n"),
        "    ;}",
    ]
    lines += [
        f'#line {len(lines) + 2} "{FILE}"',
        "    {",
        f"        const size_t gg_counts[] = {{{', '.join(interface.counts) or '0'}}};",
        f"        {after};",
        "    }",
        "}",
    ]


def _includes(c: CSide) -> Iterator[str]:
    for name in c.spec.headers:
        if name.endswith(".ino") and (c.spec.stubs or c.spec.without):
            yield "#include <Arduino.h>"  # as Arduino's tools do for a sketch
        yield f"#include {name}" if name[0] == "<" else f'#include "{name}"'


def _constants(call: str, vectors: Vectors) -> Iterator[str]:
    """Define the contract's macros that the call uses, unless the user's headers do."""
    used = set(c_text.IDENTIFIER.findall(call))
    for name, value in vectors.constants.items():
        for macro, body in macros(name, value):
            if macro in used:
                if "NAN" in body or "INFINITY" in body:
                    yield "#include <math.h>"
                yield from (f"#ifndef {macro}", f"#define {macro} {body}", "#endif")


def _type(port: Port) -> str:
    return "gg_bool" if port.is_bool else c_type(port.dtype)


def _values(port: Port) -> str:
    return f"gg_room_{port.name}.values"


def _used(port: Port, formulas: Mapping[str, str]) -> str:
    """Return a port's size in bytes. `formulas` has the C that fetches each one's length."""
    axes = (formulas.get(axis, axis) for axis in map(str, port.shape))
    return " * ".join([f"sizeof *{port.name}", *axes])


def _buffer(port: Port) -> str:
    room, values = f"gg_room_{port.name}", _values(port)
    may_change = port.scratch if isinstance(port, Input) else True
    return f"{{&{room}, &{values}, sizeof {room}, sizeof {values}, {int(may_change)}}}"


def _room_declaration(port: Port, vectors: Vectors) -> str:
    # Static, since a second of audio does not fit a microcontroller's stack.
    shape = (room(port, vectors),) if port.is_free else port.shape
    values = f"{_type(port)} values{''.join(f'[{axis}]' for axis in shape)}"
    zones = [f"unsigned char {side}[GG_GUARD_BYTES]" for side in ("before", "after")]
    return f"static struct {{ {zones[0]}; {values}; {zones[1]}; }} gg_room_{port.name} GG_ALIGNED;"


def room(port: Port, vectors: Vectors) -> int:
    """Return how many values a port's buffer holds."""
    axes = (_longest(str(axis), vectors) if axis in port.formulas else axis for axis in port.shape)
    widest = replace(port, shape=tuple(axes))
    return max(1, *(_room(widest, scene, vectors) for scene in vectors.scenes))


def _longest(formula: str, vectors: Vectors) -> int:
    """Bound a formula at all the sizes that a search may try. It need not rise with each size."""
    intervals = {}
    for size in vectors.interface.sizes:
        lengths = [size.typical, *size.values, *(s.lengths[size.name] for s in vectors.scenes)]
        intervals[size.name] = min(lengths), max(lengths)
    return arithmetic.upper_bound(formula, intervals)


def _room(port: Port, scene: FrozenScene, vectors: Vectors) -> int:
    """A C that counts too many should show as a wrong count, and not as a crash."""
    counts = vectors.interface.counts
    frozen = {**dict.fromkeys(counts, 0), **scene.lengths}
    longest = max(array.size for array in scene.inputs.values())
    if not vectors.interface.has_reference:
        longest *= 16  # no count is frozen to go by
    generous = frozen | {name: max(2 * frozen[name], longest, 64) for name in counts}
    return min(math.prod(port.shape_at(generous)), MAX_ARRAY_VALUES)
