"""The C's own copies of the contract's constants, found by their names."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.config.contract import Constants
from golden_guard.csource import c_syntax
from golden_guard.csource.c_functions import functions_in, qualified
from golden_guard.csource.c_syntax import CFile, Definition
from golden_guard.csource.c_text import IDENTIFIER
from golden_guard.init.naming import snake
from golden_guard.support.files import join_path
from golden_guard.support.frozen import frozen

# Each side has these for its own ends.
_UNSHARED = re.compile(
    r"debug|verbose|version|seed|batch_size|buf(fer)?_(size|len)|timeout\w*|(two_|m_)?pi|tau"
    r"|eps(ilon)?|tiny"
)
_SHORTEST_CERTAIN = 3  # letters; N may be anything
_DEFINING = ("init_declarator", "enumerator", "field_declaration")


@frozen
class Copy:
    name: str  # in the C
    expression: str  # with its namespaces
    is_certain: bool  # its name alone shows that it is meant to be the same


def files_of(c: CSide) -> list[CFile]:
    searched = [*c.quote_folders, *c.include]
    headers = filter(None, (c_syntax.find(name.strip("<>"), searched) for name in c.spec.headers))
    sources = (join_path(c.folder, name) for name in c.spec.sources)
    return c_syntax.with_includes([*headers, *sources], searched)


def found(constants: Constants, files: Sequence[CFile]) -> dict[str, Copy]:
    """Return a copy of each constant that has one: FRAME_LEN, kFrameLen or else KWS_FRAME_LEN."""
    defined = [(name, _spelt(name), file) for file in files for name in file.definitions]
    stems = {word for file in files for word in snake(file.path.stem).split("_")}
    copies = {}
    for constant in (name for name, value in constants.items() if _is_numbers(value)):
        wanted = _spelt(constant)
        same = {name: file for name, spelt, file in defined if spelt == wanted}
        prefixed = {
            name: file
            for name, spelt, file in defined
            if spelt.partition("_")[2] == wanted and spelt.upper() not in constants
        }
        offered = {constant: same[constant]} if constant in same else same or prefixed
        if len(offered) == 1 and not _UNSHARED.fullmatch(wanted):
            ((name, file),) = offered.items()
            has_its_name = bool(same) or _spelt(name).partition("_")[0] in stems
            is_certain = has_its_name and len(wanted) >= _SHORTEST_CERTAIN
            copies[constant] = Copy(name, _in_scope(name, file), is_certain)
    return copies


def reached(call: str, files: Sequence[CFile]) -> set[str]:
    """Return the names that the call uses, itself or through functions and definitions."""
    uses: dict[str, set[str]] = {}
    for file in files:
        for function in functions_in(file):
            uses.setdefault(function.short_name, set()).update(function.mentions)
        for name, definition in file.definitions.items():
            uses.setdefault(name, set()).update(IDENTIFIER.findall(definition.value))
    names = set(IDENTIFIER.findall(call))
    while more := {used for name in names for used in uses.get(name, ())} - names:
        names |= more
    return names


def _spelt(name: str) -> str:
    return snake(re.sub(r"^k(?=[A-Z_])", "", name)).strip("_")


def _is_numbers(value: object) -> bool:
    try:
        array = np.array(value)
    except ValueError:  # its rows differ in length
        return False
    return array.dtype.kind in "iuf" and bool(array.size) and bool(np.isfinite(array).all())


def _in_scope(name: str, file: CFile) -> str:
    definition: Definition = file.definitions[name]
    if file.is_cxx and not definition.is_macro:
        for node in c_syntax.outside_functions(file.root):
            if node.type in _DEFINING and node.start_point[0] + 1 == definition.line:
                return qualified(name, node)
    return name
