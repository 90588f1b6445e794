"""The files that are compiled with the user's: those in c/, and those written for the twin."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

from golden_guard.config.c_side import CSide
from golden_guard.native.harness import adapter, mirror_code, property_code
from golden_guard.support.files import SHIPPED, relative
from golden_guard.vectors.model import Vectors

FOLDER = SHIPPED / "c"
_COMMON = ("gg_guards.c", "gg_report.c")
STUBS = "stubs"
WITHOUT = "gg_without"  # the folder of the headers that are read as empty
FORCED = "gg_forced.h"  # there, for every unit of the user's
LIBC_FIRST = "libc_first"


def core(c: CSide) -> tuple[str, ...]:
    """Return the sources that every harness of this twin has."""
    return ("gg_scenes.c", *_COMMON, *(property_code.PARTS if c.properties else ()))


def as_units(own: Sequence[str], c: CSide, board: Sequence[str]) -> dict[str, bytes]:
    """Return a program's files in c/. The small ones are joined, since a compiler is slow to start.

    `own` are the sources that depend on the twin. They make the first unit.
    """
    common = _COMMON if board else ("gg_stdout.c", *_COMMON)
    return {
        own[0]: b"\n".join(shipped(own).values()),
        "gg_common.c": b"\n".join(shipped(common).values()),
        **shipped([*(property_code.PARTS if c.properties else ()), *board]),
    }


def defines(c: CSide) -> list[str]:
    """Return the flags for the parts that do not include gg_setup.h."""
    return ["-DGG_WITH_PROPERTIES"] if c.properties else []


def hides_the_c_library(c: CSide) -> bool:
    return any((folder / "features.h").is_file() for folder in c.include)


def vectors_id(header: bytes, vectors: Vectors, c: CSide) -> str:
    """Return what tells a log of these vectors from others: the header, and what it omits."""
    scratch = bytes(port.scratch for port in vectors.interface.inputs)
    mirrors = "".join(f"{m.name}={m.expression}@{m.source};" for m in c.mirrors).encode()
    properties = "".join(
        repr(
            (p.name, p.outputs, p.wrt, p.along, p.tolerance, p.call.text, p.other and p.other.text)
        )
        for p in c.properties
    )
    return hashlib.sha256(header + scratch + mirrors + properties.encode()).hexdigest()[:12]


def subset(vectors: Vectors, numbers: Sequence[int]) -> Vectors:
    return replace(vectors, scenes=tuple(vectors.scenes[number] for number in numbers))


def files(
    c: CSide, vectors: Vectors, numbers: Sequence[int], header: bytes, identity: str
) -> dict[str, bytes]:
    """Return all files but the sources in c/. `header` holds the scenes with these numbers."""
    ill_conditioned = sum(vectors.ill_conditioned_in(vectors.scenes[n]) for n in numbers)
    setup = [
        "/* Written by golden-guard from the config. */",
        f'#define GG_VECTORS_ID "{identity}"',
        f"#define GG_SCENES {len(numbers)}",
        f"#define GG_SCENE_NUMBERS {', '.join(map(str, numbers))}",
        f"#define GG_HAS_ALL_SCENES {int(len(numbers) == len(vectors.scenes))}",
        f"#define GG_HAS_REFERENCE {int(vectors.interface.has_reference)}",
        f"#define GG_PROPERTIES {len(c.properties)}",
        f"#define GG_SKIPPED {len(c.skipped)}",
        f"#define GG_UNCHECKED {len(vectors.interface.unchecked)}",
        f"#define GG_ILL_CONDITIONED {ill_conditioned}",
        f"#define GG_STATEFUL {int(c.spec.stateful)}",
        f"#define GG_TIMEOUT_SECONDS {math.ceil(min(c.spec.timeout, 10**8))}",
        *(["#define GG_MIRRORS"] if c.mirrors else ()),
    ]
    return {
        **headers(c),
        **{name: text.encode() for name, text in mirror_code.files(c).items()},
        "gg_vectors.h": header,
        "gg_setup.h": "\n".join([*setup, ""]).encode(),
        adapter.FILE: adapter.source(c, subset(vectors, numbers)).encode(),
    }


def headers(c: CSide) -> dict[str, bytes]:
    has_stubs = c.spec.stubs or bool(c.spec.without)
    wanted = {".": True, STUBS: has_stubs, LIBC_FIRST: hides_the_c_library(c)}
    paths = (path for name in filter(wanted.get, wanted) for path in (FOLDER / name).glob("*.h"))
    return {relative(path, FOLDER): path.read_bytes() for path in paths}


def shipped(names: Sequence[str]) -> dict[str, bytes]:
    return {name: next(FOLDER.rglob(name)).read_bytes() for name in names}
