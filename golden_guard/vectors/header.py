"""The vectors as a C header: a pure function of the JSON, with nothing in it but data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from golden_guard.csource import c_text
from golden_guard.model.dtypes import Array, c_type
from golden_guard.model.interface import Input, Interface, Output
from golden_guard.model.tolerance import Tolerance
from golden_guard.support.files import GENERATED_MARK
from golden_guard.vectors import header_rules
from golden_guard.vectors.envelope import FORMAT
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.vectors.spelling import MAX_PLAIN_INPUT, little_endian, shortest

# Compilers read long strings many times faster than long lists, and C99 promises 4,095 bytes.
PACKED_BYTES = 2048

# Each byte as a string spells it, padded with NULs.
_ESCAPED = np.array([c_text.string(bytes([b]))[1:-1] for b in range(256)], "S4").view(np.uint32)

_TYPES = """\
typedef struct {
    const char *name;
    char kind;      /* 'i' signed, 'u' unsigned, 'f' IEEE 754 */
    unsigned width; /* bytes a value */
    double abs_tolerance, rel_tolerance;
    const char *const *names; /* of the last axis, or null */
    unsigned long name_count;
} gg_port;

typedef struct {
    unsigned long count;
    const void *values;        /* row-major, or null where packed */
    const char *const *packed; /* little-endian bytes, GG_PACKED_BYTES to a string */
} gg_array;

typedef struct {
    const char *name;
    const char *catches;
    int refuses;
    const unsigned long *lengths; /* the sizes, then the counts */
    const gg_array *inputs;
    const gg_array *expected;
} gg_scene;
"""


def length_names(interface: Interface) -> list[str]:
    return [*interface.typical, *interface.counts]


def render(vectors: Vectors) -> str:
    interface = vectors.interface
    lines = [
        "/* clang-format off */",
        f"/* {GENERATED_MARK} from the JSON vectors. Do not edit. */",
        "#ifndef GG_VECTORS_H",
        "#define GG_VECTORS_H",
        "",
        "#include <stdint.h>",
        "",
        f"#define GG_FORMAT {FORMAT}",
        f"#define GG_CONTRACT_HASH {c_text.string(vectors.contract_hash)}",
        f"#define GG_SCENE_COUNT {len(vectors.scenes)}",
        f"#define GG_COMPARISON_COUNT {vectors.comparisons}",
        f"#define GG_INPUT_COUNT {len(interface.inputs)}",
        f"#define GG_OUTPUT_COUNT {len(interface.outputs)}",
        f"#define GG_LENGTH_COUNT {len(length_names(interface))}",
        f"#define GG_PACKED_BYTES {PACKED_BYTES}",
        "",
        _TYPES,
        *_ports("gg_inputs", interface.inputs),
        *_ports("gg_outputs", interface.outputs),
        *(line for n, s in enumerate(vectors.scenes) for line in _data(n, s, interface)),
        *c_text.table("gg_scene gg_scenes", (_scene(n, s) for n, s in enumerate(vectors.scenes))),
        *header_rules.lines(vectors),
        "",
        "#endif",
    ]
    return "\n".join(lines) + "\n"


def _ports(table: str, ports: Sequence[Input | Output]) -> Iterator[str]:
    rows = []
    for port in ports:
        bounds, names = (port.tolerance, port.names) if isinstance(port, Output) else (None, None)
        labels = "0, 0"
        if names:
            strings = [c_text.string(name) for name in names]
            yield from c_text.table(f"char *const gg_names_{port.name}", c_text.rows(strings, 8))
            labels = f"gg_names_{port.name}, {len(names)}"
        dtype, bounds = np.dtype(port.dtype), bounds or Tolerance()
        numbers = f"'{dtype.kind}', {dtype.itemsize}, {bounds.abs!r}, {bounds.rel!r}"
        rows.append(f"{{{c_text.string(port.name)}, {numbers}, {labels}}}")
    yield from c_text.table(f"gg_port {table}", rows)
    yield ""


def _scene(number: int, scene: FrozenScene) -> str:
    text = f"{c_text.string(scene.name)}, {c_text.string(scene.catches)}"
    tables = f"gg_{number}_lengths, gg_{number}_inputs, gg_{number}_expected"
    return f"{{{text}, {int(scene.refuses)},\n     {tables}}}"


def _data(number: int, scene: FrozenScene, interface: Interface) -> Iterator[str]:
    lengths = [str(scene.lengths.get(name, 0)) for name in length_names(interface)]
    yield f"static const unsigned long gg_{number}_lengths[] = {{{', '.join(lengths) or 0}}};"
    yield from _arrays(f"gg_{number}_inputs", interface.inputs, scene.inputs)
    yield from _arrays(f"gg_{number}_expected", interface.outputs, scene.expected)
    yield ""


def _arrays(
    table: str, ports: Sequence[Input | Output], arrays: Mapping[str, Array]
) -> Iterator[str]:
    rows = []
    for port in ports:
        array, name = arrays.get(port.name, np.empty(0)), f"{table}_{port.name}"
        if array.size == 0:
            rows.append("{0, 0, 0}")
        elif array.size <= MAX_PLAIN_INPUT and np.isfinite(array).all():
            width = array.shape[-1] if array.ndim > 1 else 8
            yield from c_text.table(
                f"{c_type(port.dtype)} {name}", c_text.rows(_literals(array), width)
            )
            rows.append(f"{{{array.size}, {name}, 0}}")
        else:
            yield from c_text.table(f"char *const {name}", _strings(little_endian(array)))
            rows.append(f"{{{array.size}, 0, {name}}}")
    yield f"static const gg_array {table}[] = {{{', '.join(rows)}}};"


def _literals(array: Array) -> list[str]:
    numbers = shortest(array.ravel())
    if array.dtype.kind != "f":
        return [c_text.integer(number) for number in numbers]
    suffix = "f" if array.dtype == np.float32 else ""
    return [f"{number!r}{suffix}" for number in numbers]


def _strings(data: bytes) -> Iterator[str]:
    """As c_text.string gives them, but for megabytes."""
    spelt = _ESCAPED.take(np.frombuffer(data, np.uint8))
    for start in range(0, len(data), PACKED_BYTES):
        text = spelt[start : start + PACKED_BYTES].tobytes().translate(None, b"\0")
        yield f'"{text.decode()}"'
