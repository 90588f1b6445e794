"""The few lines of C between the harness and the user's call."""

from __future__ import annotations

import math
from collections.abc import Iterator

from golden_guard.twin import c_text
from golden_guard.twin.c_side import CSide
from golden_guard.twin.contract_files import macros
from golden_guard.twin.dtypes import c_type
from golden_guard.twin.interface import MAX_ARRAY_VALUES, Port
from golden_guard.vectors.header import length_names
from golden_guard.vectors.model import Golden, Vectors

FILE = "gg_adapter.c"


def source(c: CSide, vectors: Vectors) -> str:
    interface = vectors.interface
    lengths = {name: number for number, name in enumerate(length_names(interface))}
    before = [
        '#include "golden_guard.h"',
        *(
            f"#include {name}" if name[0] == "<" else f'#include "{name}"'
            for name in c.spec.headers
        ),
        *_constants(c.spec.call, vectors),
        "#ifdef CONTRACT_HASH",
        "const char gg_compiled_contract[] = GG_TEXT_OF(CONTRACT_HASH);",
        "#else",
        'const char gg_compiled_contract[] = "";',
        "#endif",
        "void gg_call(void)",
        "{",
        *(_declaration(port, vectors) for port in (*interface.inputs, *interface.outputs)),
        *(f"size_t {name} = gg_length({lengths[name]});" for name in interface.typical),
        *(f"size_t {name} = GG_UNASSIGNED;" for name in interface.counts),
        "int refused = 0;",
        *(f"(void){name};" for name in interface.typical),
        *(f"gg_load({n}, {_address(port)});" for n, port in enumerate(interface.inputs)),
        *(f"gg_poison({n}, {_address(port)});" for n, port in enumerate(interface.outputs)),
        "{",
        f"#line {c.call_line} {c_text.string(c.config_name)}",
        *c.spec.call.split("\n"),
        ";}",
    ]
    after = [
        f'#line {len(before) + 2} "{FILE}"',
        "if (gg_judge_refusal(refused)) {",
        *(f"gg_judge_count({lengths[name]}, {name});" for name in interface.counts),
        *(f"gg_judge({n}, {_address(port)});" for n, port in enumerate(interface.outputs)),
        "}",
        "}",
    ]
    return "\n".join(before + after) + "\n"


def _constants(call: str, vectors: Vectors) -> Iterator[str]:
    """The contract's macros that the call uses, where the user's headers do not define them."""
    used = set(c_text.IDENTIFIER.findall(call))
    for name, value in vectors.constants.items():
        for macro, body in macros(name, value):
            if macro in used:
                yield from ["#include <math.h>"] if "NAN" in body or "INFINITY" in body else []
                yield from (f"#ifndef {macro}", f"#define {macro} {body}", "#endif")


def _address(port: Port) -> str:
    return port.name if port.shape else f"&{port.name}"


def _declaration(port: Port, vectors: Vectors) -> str:
    # Static, since a second of audio does not fit a microcontroller's stack.
    kind, name = c_type(port.dtype), port.name
    if not port.is_free:
        return f"static {kind} {name}{''.join(f'[{axis}]' for axis in port.shape)};"
    room = max(1, *(_room(port, scene, vectors) for scene in vectors.scenes))
    return f"static {kind} gg_room_{name}[{room}]; {kind} *{name} = gg_room_{name};"


def _room(port: Port, scene: Golden, vectors: Vectors) -> int:
    """A C that counts too many should show as a wrong count, and not as a crash."""
    counts = vectors.interface.counts
    frozen = {**dict.fromkeys(counts, 0), **scene.lengths}
    longest = max(array.size for array in scene.inputs.values())
    generous = frozen | {name: max(2 * frozen[name], longest, 64) for name in counts}
    return min(math.prod(port.shape_at(generous)), MAX_ARRAY_VALUES)
