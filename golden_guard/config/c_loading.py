"""Loads what building the C needs, and runs none of the user's Python.

A config that has been validated before is not validated again, so pydantic is not imported.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from golden_guard.config import mirrors
from golden_guard.config.c_side import CSide, Declared
from golden_guard.config.contract import Constants
from golden_guard.config.layout import Layout
from golden_guard.config.memo import Memo
from golden_guard.model.interface import Interface


def load_c_side(
    layout: Layout, constants: Constants, from_build: Callable[[CSide], CSide] | None = None
) -> CSide:
    """`from_build` adds what c.build says. Without it, only the config's own part is loaded."""
    declared = _declared(layout, constants, None)
    c = _c_side(declared, layout)
    if c.spec.build:
        if not from_build:
            return c
        c = from_build(c)
    built = c.build.all_flags if c.build else ()
    spec = replace(c.spec, flags=[*built, *c.spec.flags])
    folders = [*c.include, *c.quote_folders] if c.build else c.quote_folders
    located = mirrors.located(declared.mirrors, constants, spec, layout.config, folders)
    if c.build:
        located = tuple(mirrors.where_the_build_defines(located, c.build))
    return replace(c, mirrors=located)


def load_importing_c_side(layout: Layout, constants: Constants, interface: Interface) -> CSide:
    """Load the C of a twin with `vectors.from`, whose constants and interface are its vectors'."""
    return _c_side(_declared(layout, constants, interface), layout)


def _declared(layout: Layout, constants: Constants, imported: Interface | None) -> Declared:
    memo = Memo[Declared](layout, "c", constants, imported)
    if declared := memo.recall():
        return declared
    from golden_guard.config import whole_config

    if imported:
        declared = whole_config.declared_for_import(layout, constants, imported)
    else:
        declared = whole_config.declared(layout, constants)
    memo.keep(declared, declared.files)
    return declared


def _c_side(declared: Declared, layout: Layout) -> CSide:
    c = CSide.of(declared.c, layout, declared.toolchains)
    return replace(
        c, waivers=declared.waivers, properties=declared.properties, skipped=declared.skipped
    )
