"""Contract constants that the C declares for itself, and where each can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from golden_guard.config.c_settings import CSettings
from golden_guard.config.contract import Constants
from golden_guard.config.real_build import RealBuild, macros
from golden_guard.csource import c_text
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document

if TYPE_CHECKING:
    from golden_guard.csource.c_syntax import CFile, Definition

_FLOAT_SLACK = 2.0**-22  # of the value: the C may hold it as a float, and compute it as one
_IN_ONE_SOURCE = re.compile(r"([\w ./+-]+\.\w+):(?!:) *(.*[A-Za-z_].*)")


@frozen
class MirroredConstant:
    """One copy of a contract constant in the C. Several sources may each have their own."""

    name: str
    value: Any
    expression: str
    line: int  # in the config
    place: Place  # of the C's definition
    source: int | None = None  # the one at whose end it is read; None: in the file of the call
    is_initialiser: bool = False  # a macro such as {1, 2, 3}


@frozen
class _Unit:
    source: int | None
    files: Sequence[CFile]  # a source comes before its includes


def slack_of(mirror: MirroredConstant) -> float:
    return _FLOAT_SLACK if np.array(mirror.value).dtype.kind == "f" else 0.0


def located(
    pairs: Mapping[str, str],
    constants: Constants,
    c: CSettings,
    config: Document,
    folders: list[Path],
) -> tuple[MirroredConstant, ...]:
    if not pairs:
        return ()
    from golden_guard.csource import c_syntax  # only mirrors need a parser

    config_folder = config.path.parent
    searched = [*folders, *(join_path(config_folder, name) for name in c.include)]
    headers = filter(None, (c_syntax.find(name.strip("<>"), searched) for name in c.headers))
    units = [_Unit(None, c_syntax.with_includes(headers, searched))]
    for number, name in enumerate(c.sources):
        units.append(
            _Unit(number, c_syntax.with_includes([join_path(config_folder, name)], searched))
        )
    problems, mirrors = Problems(), list[MirroredConstant]()
    for name, expression in pairs.items():
        with problems.collect():
            place = config.place("contract", "mirrors", name)
            mirrors += _copies(name, constants[name], expression, place, units, c)
    problems.raise_if_any()
    return tuple(mirrors)


def where_the_build_defines(
    mirrors: Sequence[MirroredConstant], build: RealBuild
) -> Iterator[MirroredConstant]:
    """A macro that the build gives to some files is read in each of those."""
    for mirror in mirrors:
        names = set(c_text.IDENTIFIER.findall(mirror.expression) if mirror.source is None else ())
        given = [n for n, flags in enumerate(build.sources) if names & macros(flags).keys()]
        yield from (replace(mirror, source=number) for number in given)
        if not given:
            yield mirror


def _copies(
    name: str, value: Any, expression: str, place: Place, units: Sequence[_Unit], c: CSettings
) -> Iterator[MirroredConstant]:
    if in_one := _IN_ONE_SOURCE.fullmatch(expression):
        file, expression = in_one.groups()
        numbers = [n for n, source in enumerate(c.sources) if f"/{source}".endswith(f"/{file}")]
        units = [unit for unit in units if unit.source in numbers]
        if not units:
            fact = f"{file} is not among `c.sources`."
            raise FindingsError(place.finding(fact, code="mirror-source-unknown"))
    names = c_text.IDENTIFIER.findall(expression)
    defined = [n for n in names if any(_first([n], unit.files) for unit in units)]
    units_seeing_all = [unit for unit in units if all(_first([n], unit.files) for n in defined)]
    if not units_seeing_all:
        fact = f"no one source sees all of {words.listed(defined)}."
        raise FindingsError(place.finding(fact, code="mirror-spans-sources"))
    in_sources, in_headers = [], []
    for unit in units_seeing_all:
        if unit.source is not None and (found := _first(names, unit.files[:1])):
            in_sources.append((unit, found))
        elif found := _first(names, unit.files):
            in_headers.append((unit, found))
    plain = MirroredConstant(
        name, value, expression, place.line or 1, Place(place.file, place.line)
    )
    # A header's copy counts too: the call and the rest of the firmware see that one.
    for unit, found in in_sources + in_headers[:1]:
        if names == [expression.strip()]:
            _require_alike(name, value, found, place)
        is_initialiser = found.is_macro and found.is_list
        needs_braces = is_initialiser and not found.value.startswith("{")
        yield replace(
            plain,
            expression=f"{{{expression}}}" if needs_braces else expression,
            place=Place(display_path(found.file), found.line),
            source=unit.source,
            is_initialiser=is_initialiser,
        )
    if not (in_sources or in_headers):
        _require_from_outside(names, place, units, c)
        yield plain


def _require_alike(name: str, value: Any, found: Definition, place: Place) -> None:
    is_an_alias = found.is_macro and c_text.is_name(found.value)
    is_list = isinstance(value, list)
    if found.is_list != is_list and not is_an_alias and not (is_list and len(value) == 1):
        ours, theirs = ("a list", "is no array") if is_list else ("one number", "is an array")
        fact = (
            f"{name} is {ours}, and what {display_path(found.file)}:{found.line} defines {theirs}."
        )
        raise FindingsError(place.finding(fact, code="mirror-shape"))


def _first(names: Sequence[str], files: Sequence[CFile]) -> Definition | None:
    found = (file.definitions.get(name) for name in names for file in files if file.mentions(name))
    return next(filter(None, found), None)


def _require_from_outside(
    names: Sequence[str], place: Place, units: Sequence[_Unit], c: CSettings
) -> None:
    """Raise unless the names, which no file defines, may come from a flag or a system header."""
    flags = set(c_text.IDENTIFIER.findall(" ".join([*c.defines, *c.flags]).replace("-D", " ")))
    if flags & set(names) or "sizeof" in names or any(h.startswith("<") for h in c.headers):
        return
    known = (name for unit in units for file in unit.files for name in file.definitions)
    fact = f"no source or header defines {names[0]} outside a function."
    if match := words.closest(names[0], known):
        fact += f' Did you mean "{match}"?'
    hint = "It must be a macro, an enumerator, or a variable at file scope that is given a value."
    raise FindingsError(place.finding(fact, hint, code="mirror-undefined"))
