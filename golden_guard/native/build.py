"""Compiles the user's sources, the adapter and the harness into one program."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.files import SHIPPED, relative
from golden_guard.findings import Finding, Kind
from golden_guard.native import adapter, toolchain
from golden_guard.native.toolchain import Toolchain
from golden_guard.twin.c_side import CSide
from golden_guard.vectors.model import Vectors

HARNESS = SHIPPED / "c"
_SHOWN_LINES = 20

# Older compilers only warn of these, and the call would then run on misread memory.
_STRICT_CALL = [
    "-Werror=implicit-function-declaration",
    "-Werror=incompatible-pointer-types",
    "-Werror=int-conversion",
]


def build(c: CSide, vectors: Vectors, header: Path, compiler: Toolchain, folder: Path) -> Path:
    """`header` is the committed vectors header. Everything is written to `folder`."""
    for name in ("golden_guard.h", "golden_guard.c", "host.c"):
        shutil.copyfile(HARNESS / name, folder / name)
    shutil.copyfile(header, folder / "gg_vectors.h")
    (folder / adapter.FILE).write_text(adapter.source(c, vectors), encoding="utf-8")

    def step(arguments: Sequence[str]) -> Finding | None:
        return _step([*compiler.command, *arguments], c, folder)

    units = {str(folder / f"{n}.o"): unit for n, unit in enumerate(_units(c, folder))}
    program = folder / "harness"
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(step, ([*unit, "-c", "-o", obj] for obj, unit in units.items())))
    link = ["-O2", *units, *c.spec.flags, *map(_library, c.spec.libs), "-lm", "-o", str(program)]
    if failure := next(filter(None, failures), None) or step(link):
        raise Stop(failure)
    return program


def _units(c: CSide, folder: Path) -> Iterator[list[str]]:
    users = [
        "-O2",
        *(part for path in c.quote_folders for part in ("-iquote", relative(path, c.folder))),
        *(f"-I{name}" for name in c.spec.include),
        *(f"-D{define}" for define in c.spec.defines),
        *c.spec.flags,
    ]
    for number, name in enumerate(c.spec.sources):
        yield [*users, f"-Dmain=gg_users_main_{number}", os.path.join(".", name)]
    yield [*users, "-Dmain=gg_users_main", *_STRICT_CALL, str(folder / adapter.FILE)]
    # The user's flags may choose the ABI, so the harness needs them too. Not so their warnings.
    for name in ("golden_guard.c", "host.c"):
        yield ["-O2", *c.spec.flags, "-std=c99", "-w", str(folder / name)]


def _library(name: str) -> str:
    return name if re.search(r"^-|/|\.(a|o|so|dylib)$", name) else f"-l{name}"


def _step(command: Sequence[str], c: CSide, folder: Path) -> Finding | None:
    done = toolchain.run(command, c.folder)
    if done.returncode == 0 and Path(command[-1]).is_file():
        return None
    lines = done.stdout.splitlines()
    # Warnings may come by the hundred before the error that matters.
    first = next((n for n, line in enumerate(lines) if re.search(r"\berror:", line)), 0)
    start = max(0, first - 1) if "-c" in command else 0
    typed = shlex.join([Path(command[0]).name, *command[1:]])
    shown = [*(line[:300] for line in lines[start : start + _SHOWN_LINES]), f"$ {typed}"]
    detail = "\n".join(shown).replace(f"{folder}{os.sep}", "")
    if "-c" in command:
        hint = "Fix the code, or the headers, include, defines or call under `c` in the config."
        return Finding(Kind.COULD_NOT_CHECK, "the C does not compile.", hint, detail=detail)
    hint = "Check that c.sources and c.libs in the config hold all that the call needs."
    return Finding(Kind.COULD_NOT_CHECK, "the C does not link.", hint, detail=detail)
