"""The C that reads the user's own copies of the contract's constants."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.config.mirrors import MirroredConstant, slack_of
from golden_guard.csource import c_text

TABLE = "gg_mirror_table.h"

_OPENING = """\
#ifdef __cplusplus
#define GG_LINKAGE extern "C"
#define GG_AS_DOUBLE(value) static_cast<double>(value)
#else
#define GG_LINKAGE
#define GG_AS_DOUBLE(value) (double)(value)
#endif"""


def wrapper(source: int) -> str:
    """Name the file that is compiled in a source's place, with the source included ahead."""
    return f"gg_after_{source}.inc"


def files(c: CSide) -> dict[str, str]:
    sources = {mirror.source for mirror in c.mirrors}
    texts = {wrapper(n): "\n".join([*readers(c, n), ""]) for n in sources if n is not None}
    return texts | ({TABLE: "\n".join([*_table(c), ""])} if c.mirrors else {})


def readers(c: CSide, source: int | None) -> Iterator[str]:
    own = [(number, m) for number, m in enumerate(c.mirrors) if m.source == source]
    if own:
        yield _OPENING
    for number, mirror in own:
        head = f"GG_LINKAGE void gg_mirror_{number}(void (*gg_tell)(double))"
        yield f"#line {mirror.line} {c_text.string(c.config_name)}"
        yield f"{head}; {head} {{ {_reporting_code(mirror)} }}"


def _reporting_code(mirror: MirroredConstant) -> str:
    shape, item, before = np.shape(mirror.value), f"({mirror.expression})", ""
    if mirror.is_initialiser:
        inner = "".join(f"[{length}]" for length in shape[1:])
        before, item = f"static const double gg_list[]{inner} = {mirror.expression}; ", "gg_list"
    loops = ""
    for axis in range(len(shape)):
        index = f"gg_i{axis}"
        before = f"unsigned long {index}; {before}"
        loops += f"for ({index} = 0; {index} < sizeof {item} / sizeof({item}[0]); {index}++) "
        item += f"[{index}]"
    return f"{before}{loops}gg_tell(GG_AS_DOUBLE({item}));"


def _table(c: CSide) -> Iterator[str]:
    rows = []
    yield "/* Written by golden-guard from the config. */"
    for number, mirror in enumerate(c.mirrors):
        values = [repr(float(value)) for value in np.ravel(mirror.value)]
        yield f"void gg_mirror_{number}(void (*report)(double));"
        yield from c_text.table(f"double gg_mirrored_{number}", c_text.rows(values, 8))
        frozen = f"gg_mirrored_{number}, {len(values)}, {slack_of(mirror)!r}"
        rows.append(f"{{{c_text.string(mirror.name)}, gg_mirror_{number}, {frozen}}}")
    yield from c_text.table("mirror mirrors", rows)
