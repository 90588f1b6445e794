"""Decides whether a twin is also built with plain `char` unsigned, as it is on Arm."""

from __future__ import annotations

import re
from collections.abc import Sequence

from golden_guard.config import real_build
from golden_guard.config.c_side import CSide
from golden_guard.csource import plain_char
from golden_guard.native.build import user_files
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import processes

_STATES_THE_SIGN = re.compile(r"-f(no-)?(un)?signed-char")


def extra_toolchain(c: CSide, chosen: Sequence[Toolchain]) -> Toolchain | None:
    """Return the first toolchain for this computer with an unsigned `char`, if that may matter."""
    host = next((each for each in chosen if not each.run), None)
    if host is None:
        return None
    extra, flags = host.with_unsigned_char(), (*host.command, *c.flags, *host.flags)
    if any(map(_STATES_THE_SIGN.fullmatch, flags)) or extra.name in (each.name for each in chosen):
        return None
    return extra if _uses_plain_char(c) and _has_signed_char(host) else None


def _uses_plain_char(c: CSide) -> bool:
    defines = [*c.spec.defines, *(flag[2:] for flag in c.spec.flags if flag.startswith("-D"))]
    defines += real_build.values(c.build.all_flags, "-D") if c.build else []
    files = user_files.gather(c)[0].values()
    texts = (data.decode("latin-1") for data in files if b"\0" not in data)  # not a library
    return any(map(plain_char.may_hold_a_number, (c.calls, *defines, *texts)))


def _has_signed_char(host: Toolchain) -> bool:
    macros = processes.run([*host.command, "-dM", "-E", "-xc", "-"], None).stdout
    return "__CHAR_UNSIGNED__" not in macros
