"""Completes a twin's C side from the firmware's build, if the config names one."""

from __future__ import annotations

from contextlib import suppress

from golden_guard.config.c_side import CSide
from golden_guard.native import toolchain
from golden_guard.native.toolchain import Toolchain
from golden_guard.support.errors import FindingsError
from golden_guard.vectors.model import Vectors


def completed(c: CSide, vectors: Vectors) -> CSide:
    """Return the C side with all that `c.build` says, if the config has one."""
    return on(c, vectors, _any_toolchain(c)) if c.spec.build else c


def on(c: CSide, vectors: Vectors, compiler: Toolchain) -> CSide:
    """Return the C side with any further sources that this toolchain's `#if` branches need."""
    found_with = (*compiler.command, *compiler.flags)
    if not c.spec.build or (c.build and c.build.found_with == found_with):
        return c
    # Other twins do without the readers of builds, which take a while to import.
    from golden_guard.native.project import sources

    return sources.found_with(c, vectors, compiler)


def _any_toolchain(c: CSide) -> Toolchain:
    """Return the first toolchain that is installed, and one for this computer if there is one."""
    names = [*toolchain.chosen((), c.toolchains), *toolchain.chosen(()), "gcc", "clang"]
    for name in sorted(names, key=lambda name: toolchain.has_runner(name, c.toolchains)):
        with suppress(FindingsError):
            return toolchain.find(name, c.toolchains, c.folder)
    return toolchain.find(names[0], c.toolchains, c.folder)
