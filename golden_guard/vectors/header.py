"""The vectors as a C header: a pure function of the JSON, with nothing in it but data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from golden_guard.csource import c_text
from golden_guard.model import measured
from golden_guard.model.dtypes import Array, c_type
from golden_guard.model.interface import Input, Interface, Output
from golden_guard.model.rule import Bounds, Rule
from golden_guard.model.scene import DEFAULT_CRITERIA
from golden_guard.model.tolerance import Tolerance
from golden_guard.support.files import GENERATED_MARK
from golden_guard.vectors.envelope import FORMAT
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.vectors.spelling import BLOCK_BYTES, MAX_PLAIN_INPUT, blocks, shortest

ROOM_MARK = "golden-guard long arrays:"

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
    const char *const *packed; /* little-endian, in base 64, GG_PACKED_BYTES to a string */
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

# c/gg_frozen.h has the same types, for a header without them.
_RULE_TYPES = """
#define GG_RULES 1

typedef struct {
    double absolute, relative, ulp;
} gg_bounds;

typedef struct {
    const gg_bounds *bounds;
    const unsigned long *groups; /* which bounds each name has, or null for the first */
    double scale, noise; /* the most that the squares of error * scale may add up to, or 0 */
    const double *levels; /* the measured bounds, or null; a negative one checks nothing */
    gg_array places;      /* a byte for each value, which says which of them it has */
} gg_rule;
"""

_IN_FLASH = """\
    const __memx unsigned char *flash; /* little-endian, where `values` is null */
} gg_array;
#define GG_IN_FLASH"""
_LEVELS = re.compile(r"const(?= double (\*|gg_)levels)")

_ArrayWriter = Callable[[str, Array], tuple[list[str], str]]


def length_names(interface: Interface) -> list[str]:
    return [*interface.typical, *interface.formulas, *interface.counts]


def render(vectors: Vectors, *, in_flash: bool = False, apart: bytearray | None = None) -> str:
    """Return the header. `in_flash` is for avr-gcc, which copies other constants into RAM.

    With `apart`, the long arrays are added to that, and the header only keeps a room for them.
    """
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
        f"#define GG_PACKED_BYTES {BLOCK_BYTES}",
        "",
        _TYPES.replace("} gg_array;", _IN_FLASH) if in_flash else _TYPES,
        *_ports("gg_inputs", interface.inputs),
        *_ports("gg_outputs", interface.outputs),
    ]
    write = _array_in_flash if in_flash else _array
    if apart is None:
        for number, scene in enumerate(vectors.scenes):
            lines += _data(number, scene, interface, write)
    else:
        lines += _data_apart(vectors, apart)
    # A scene's words would take RAM, and only an export prints them.
    scenes = (replace(s, name="", catches="") if in_flash else s for s in vectors.scenes)
    rows = (_scene(number, scene) for number, scene in enumerate(scenes))
    lines += c_text.table("gg_scene gg_scenes", rows)
    rules = _rules(vectors, write)
    lines += (_LEVELS.sub("const __memx", line) for line in rules) if in_flash else rules
    return "\n".join([*lines, "", "#endif", ""])


def _ports(table: str, ports: Sequence[Input | Output]) -> Iterator[str]:
    rows = []
    for port in ports:
        labels = "0, 0"
        if isinstance(port, Output) and port.names:
            strings = [c_text.string(name) for name in port.names]
            yield from c_text.table(f"char *const gg_names_{port.name}", c_text.rows(strings, 8))
            labels = f"gg_names_{port.name}, {len(port.names)}"
        dtype = np.dtype(port.dtype)
        bounds = port.tolerance if isinstance(port, Output) else Tolerance()
        numbers = f"'{dtype.kind}', {dtype.itemsize}, {bounds.abs!r}, {bounds.rel!r}"
        rows.append(f"{{{c_text.string(port.name)}, {numbers}, {labels}}}")
    yield from c_text.table(f"gg_port {table}", rows)
    yield ""


def _scene(number: int, scene: FrozenScene) -> str:
    text = f"{c_text.string(scene.name)}, {c_text.string(scene.catches)}"
    tables = f"gg_{number}_lengths, gg_{number}_inputs, gg_{number}_expected"
    return f"{{{text}, {int(scene.refuses)},\n     {tables}}}"


def _data(
    number: int, scene: FrozenScene, interface: Interface, write: _ArrayWriter
) -> Iterator[str]:
    known = interface.with_formulas(scene.lengths)
    lengths = [str(known.get(name, 0)) for name in length_names(interface)]
    yield f"static const unsigned long gg_{number}_lengths[] = {{{', '.join(lengths) or 0}}};"
    yield from _arrays(f"gg_{number}_inputs", interface.inputs, scene.inputs, write)
    yield from _arrays(f"gg_{number}_expected", interface.outputs, scene.expected, write)
    yield ""


def _data_apart(vectors: Vectors, data: bytearray) -> Iterator[str]:
    """Yield the scenes' data, with the long arrays in a room that follows ROOM_MARK."""

    def write(name: str, array: Array) -> tuple[list[str], str]:
        if array.size <= MAX_PLAIN_INPUT:
            return _array(name, array)
        start = len(data)
        data.extend(array.tobytes())
        return [], f"{{{array.size}, gg_apart.room + {start}, 0}}"

    lines: list[str] = []
    for number, scene in enumerate(vectors.scenes):
        lines += _data(number, scene, vectors.interface, write)
    # As it is `used` and not const, no compiler takes the room's zeros for its values.
    members = f"char mark[{len(ROOM_MARK) + 1}]; unsigned char room[{len(data)}];"
    yield f"static struct {{ {members} }}"
    yield f'gg_apart __attribute__((used)) = {{"{ROOM_MARK}", {{0}}}};'
    yield from lines


def _arrays(
    table: str, ports: Sequence[Input | Output], arrays: Mapping[str, Array], write: _ArrayWriter
) -> Iterator[str]:
    rows = []
    for port in ports:
        lines, row = write(f"{table}_{port.name}", arrays.get(port.name, np.empty(0)))
        yield from lines
        rows.append(row)
    yield f"static const gg_array {table}[] = {{{', '.join(rows)}}};"


def _array(name: str, array: Array) -> tuple[list[str], str]:
    """Return the lines that define an array's values, and the initialiser of its gg_array."""
    if array.size == 0:
        return [], "{0, 0, 0}"
    if array.size <= MAX_PLAIN_INPUT and np.isfinite(array).all():
        literals = c_text.rows(_literals(array), array.shape[-1] if array.ndim > 1 else 8)
        table = c_text.table(f"{c_type(array.dtype.name)} {name}", literals)
        return list(table), f"{{{array.size}, {name}, 0}}"
    # Compilers read strings many times faster than lists.
    every = blocks(array)
    repeated = _numbered(block for block, times in Counter(every).items() if times > 1)
    names = {block: f"gg_block_{number}_{name}" for block, number in repeated.items()}
    lines = [f'static const char {own}[] = "{block}";' for block, own in names.items()]
    # As one row, since thousands of lines are slow to pass from one generator to the next.
    rows = [",\n    ".join([names.get(block) or f'"{block}"' for block in every])]
    return [*lines, *c_text.table(f"char *const {name}", rows)], f"{{{array.size}, 0, {name}}}"


def _array_in_flash(name: str, array: Array) -> tuple[list[str], str]:
    if array.size == 0:
        return [], "{0, 0, 0, 0}"
    data = array.astype(array.dtype.newbyteorder("<")).tobytes()
    line = f"static const __memx unsigned char {name}[] = {c_text.string(data)};"
    return [line], f"{{{array.size}, 0, 0, {name}}}"


def _literals(array: Array) -> list[str]:
    numbers = shortest(array.ravel())
    if array.dtype.kind != "f":
        return [c_text.integer(number) for number in numbers]
    suffix = "f" if array.dtype == np.float32 else ""
    return [f"{number!r}{suffix}" for number in numbers]


def _rules(vectors: Vectors, write: _ArrayWriter) -> Iterator[str]:
    """Yield the tables for what a port's `abs` and `rel` cannot say. Most twins have none."""
    outputs, scenes = vectors.interface.outputs, vectors.scenes
    if all(map(_is_plain, outputs)) and all(scene.criteria == DEFAULT_CRITERIA for scene in scenes):
        return
    rules = [_rule(output, scene) for scene in scenes for output in outputs]
    bounds = _numbered(rule.bounds for rule in rules)
    groups = _numbered(rule.groups for rule in rules if rule.groups)
    yield _RULE_TYPES
    for key, number in bounds.items():
        stated = ", ".join(f"{{{row.abs!r}, {row.rel!r}, {row.ulp!r}}}" for row in key)
        yield f"static const gg_bounds gg_bounds_{number}[] = {{{stated}}};"
    for key, number in groups.items():
        places = c_text.rows([str(place) for place in key], 24)
        yield from c_text.table(f"unsigned long gg_groups_{number}", places)
    rows = []
    for number, rule in enumerate(rules):
        lines, of_each_value = _measured_bounds(number, rule.measured, write)
        yield from lines
        rows.append(f"{{{_stated_bounds(rule, bounds, groups)}, {of_each_value}}}")
    yield "/* For each scene, one for each output. */"
    yield from c_text.table("gg_rule gg_rules", rows)
    reasons = (scene.criteria.known_difference for scene in scenes)
    strings = (c_text.string(reason) if reason else "0" for reason in reasons)
    yield from c_text.table("char *const gg_known_differences", strings)


def _numbered(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _is_plain(output: Output) -> bool:
    return output.tolerance == Tolerance(output.tolerance.abs, output.tolerance.rel)


def _rule(output: Output, scene: FrozenScene) -> Rule:
    if not scene.expected:
        return Rule((Bounds(0.0, 0.0, 0.0),))
    return scene.rule(output)


def _stated_bounds(rule: Rule, bounds: Mapping[Any, int], groups: Mapping[Any, int]) -> str:
    names = f"gg_groups_{groups[rule.groups]}" if rule.groups else "0"
    noise = f"{rule.noise.scale!r}, {rule.noise.limit!r}" if rule.noise else "0.0, 0.0"
    return f"gg_bounds_{bounds[rule.bounds]}, {names}, {noise}"


def _measured_bounds(
    number: int, bounds: Array | None, write: _ArrayWriter
) -> tuple[list[str], str]:
    """Return the lines that define a rule's measured bounds, and its fields that name them."""
    if bounds is None or not bounds.any():
        return [], "0, {0, 0, 0}"
    levels, places = measured.indexed(bounds_for_c(bounds))
    table = c_text.table(f"double gg_levels_{number}", c_text.rows(_literals(levels), 8))
    lines, array = write(f"gg_places_{number}", places)
    return [*table, *lines], f"gg_levels_{number}, {array}"


def bounds_for_c(bounds: Array) -> Array:
    """Return the bounds with -1 for an unchecked value, since -ffast-math has no infinity."""
    return np.where(bounds == measured.UNCHECKED, -1.0, bounds)
