"""A build for a debugger: with symbols, with no optimisation, and in a folder that stays."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.native.build import cache, own_code
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.driver import Driver
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import scratch
from golden_guard.support.workers import Workers, result_of

# They come last, so they overrule the user's. Some warnings are given only with no optimisation.
_FLAGS = ("-O0", "-g3", "-fno-lto", "-w")
_HIDES_THE_SOURCE = re.compile(r"-s|-Wl,(-[sS]|--strip-\w+)|-f(file|debug)-prefix-map=.*")


def settings(c: CSide, toolchain: Toolchain) -> tuple[CSide, Toolchain]:
    """Return the C side and the toolchain with the flags that a debugger needs."""

    def kept(flags: Iterable[str]) -> list[str]:
        return [flag for flag in flags if not _HIDES_THE_SOURCE.fullmatch(flag)]

    spec = replace(c.spec, flags=kept(c.spec.flags))
    command, flags = tuple(kept(toolchain.command)), (*kept(toolchain.flags), *_FLAGS)
    return replace(c, spec=spec), replace(toolchain, command=command, flags=flags)


def emptied_folder(c: CSide, toolchain: Toolchain) -> Path:
    """Return the folder of this twin and toolchain, which is the same each time if it can be."""
    key = hashlib.sha256(os.fsencode(f"{c.folder / c.config_name}\0{toolchain.name}"))
    folder = cache.location().with_name("debug") / key.hexdigest()[:16]
    scratch.remove(folder)
    try:
        folder.mkdir(mode=0o700, parents=True)
    except OSError:
        return Path(tempfile.mkdtemp(prefix="golden-guard-"))
    return folder


def users_functions(c: CSide, toolchain: Toolchain, program: Path, workers: Workers) -> list[str]:
    """Return the symbols of the user's functions that the linker kept in the program."""
    lines = CommandLines(c, toolchain, str(program.parent))
    driver = Driver(lines, program.parent, workers.cancelled, cached=False)
    driver.leave_out_what_is_not_reached()
    whole = (unit for unit in lines.units() if not unit[-1].lower().endswith(".s"))
    units = (driver.pruned(unit, program.with_name(f"listed_{n}")) for n, unit in enumerate(whole))
    jobs = [workers.submit(driver.run, [*unit, "-g1", "-S", "-o", "-"]) for unit in units]
    names = {name for job in jobs for name in own_code.functions(result_of(job), c)}
    linked = program.read_bytes()
    return sorted(name for name in names if os.fsencode(name) + b"\0" in linked)
