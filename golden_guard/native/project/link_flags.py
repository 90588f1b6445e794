"""The flags of the firmware's link that change which function runs, or how it computes."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from golden_guard.native.project import choosing
from golden_guard.native.project.database import Database
from golden_guard.native.project.probing import Unit
from golden_guard.support.errors import FindingsError

_REDIRECTION = re.compile(r"(?<![\w-])--?(wrap|defsym)[=, ](?:-Wl,|-Xlinker )?([\w$.]+)(=[^ ,]+)?")
_FLUSHES_TO_ZERO = ("-ffast-math", "-Ofast", "-funsafe-math-optimizations")


def redirection(
    symbol: str, typed: Sequence[str], database: Database, chosen: Collection[Unit]
) -> tuple[str, str] | None:
    """Return the symbol that the linker puts in this one's place, and the flag that says so."""
    if own := _in(typed, symbol):
        return own
    names = choosing.programs(database, chosen)
    found = {name: _in(database.targets[name].link, symbol) for name in names}
    if len(set(found.values())) > 1:
        name, flag = next((name, each[1]) for name, each in found.items() if each)
        raise choosing.ambiguous(f"{name} is linked with {flag}, and another program is not.")
    return next(iter(found.values()), None)


def arithmetic(database: Database, chosen: Collection[Unit]) -> list[str]:
    """Return the flags with which a program starts by turning subnormal numbers off."""
    links = [database.targets[name].link for name in choosing.programs(database, chosen)]
    return [flag for flag in _FLUSHES_TO_ZERO if any(flag in link for link in links)]


def unknown_wrapping(symbol: str, wrapper: Unit) -> FindingsError:
    return choosing.ambiguous(
        f"{choosing.described(wrapper)} wraps {symbol}, and a database does not tell how it links.",
        f'If the firmware does, add "-Wl,--wrap={symbol}" to `c.flags`.'
        " If that file is no part of it, leave its target out of the database.",
    )


def _in(flags: Sequence[str], symbol: str) -> tuple[str, str] | None:
    for option, name, value in _REDIRECTION.findall(" ".join(flags)):
        if name == symbol:
            other = f"__wrap_{name}" if option == "wrap" else value[1:]
            return other, f"-Wl,--{option}={name}{value}"
    return None
