"""A compiler, and what it really is."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass

from golden_guard import words
from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind


@dataclass(frozen=True)
class Toolchain:
    name: str
    command: tuple[str, ...]
    compiler: str  # by its own account: on macOS, gcc is clang


def chosen(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names)) or [os.environ.get("CC", "").strip() or "cc"]


def leg_name(names: Sequence[str]) -> str:
    return "+".join(names)


def find(name: str) -> Toolchain:
    def missing(fact: str, kind: Kind = Kind.COULD_NOT_CHECK) -> Stop:
        hint = "Install it, or choose another with --cc."
        return Stop(Finding(kind, f'the compiler "{name}" {fact}.', hint, toolchain=name))

    try:
        program, *options = shlex.split(name)
    except ValueError:
        raise missing("is not a command", Kind.CONFIG) from None
    if (path := shutil.which(program)) is None:
        raise missing("was not found")
    command = (os.path.abspath(path), *options)
    try:
        banner = run([*command, "--version"], None).stdout
    except OSError as error:
        raise missing(f"cannot be started ({error.strerror})") from None
    return Toolchain(name, command, identify(banner) or name)


def identify(banner: str) -> str:
    first = words.last_lines(banner.strip().partition("\n")[0])
    if clang := re.search(r"((?:Apple )?clang) version (\d[\d.]*)", first):
        return f"{clang[1]} {clang[2]}"
    if "Free Software Foundation" in banner and (gcc := re.search(r"\) (\d[\d.]*)", first)):
        return f"gcc {gcc[1]}"
    return first


def run(
    command: Sequence[str], folder: os.PathLike[str] | None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
