"""The checks that a config declares beside its scenes, and the ways in which they get weaker.

They are read without validation, so that `check --stamps` needs neither pydantic nor NumPy, and so
that the config of an earlier commit can be read too. What is malformed counts as not declared.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from golden_guard.csource import c_text
from golden_guard.support import words
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document

PROPERTY_KINDS = ("prefix", "batch", "same_as", "gradient")
_BOUNDS = ("abs", "rel", "ulp", "rms")
_RELATION_KEYS = ("along", "of", "is", "wrt")

_Item = TypeVar("_Item")


@frozen
class PropertyCheck:
    name: str
    relation: str  # its kind and what it is about, such as "prefix along n"
    outputs: Sequence[str]  # those that its own calls name, and that it can therefore compare
    tolerance: Mapping[str, float]
    calls: Sequence[str]


@frozen
class MirrorCheck:
    constant: str
    expression: str


@frozen
class ToolchainCheck:
    name: str
    cc: str
    flags: Sequence[str]


@frozen
class Waiver:
    file: str
    line_text: str
    change: str


@frozen
class DeclaredChecks:
    properties: Sequence[PropertyCheck]
    mirrors: Sequence[MirrorCheck]
    toolchains: Sequence[ToolchainCheck]
    waivers: Sequence[Waiver]
    unwatched: Sequence[str]  # the globs that `watch` leaves out
    stateful: bool

    @classmethod
    def read(cls, config: Document, constants: Mapping[str, Any]) -> DeclaredChecks:
        mirrors = _mapping(config.get("contract", "mirrors"))
        toolchains = _mapping(config.get("toolchains"))
        watch = map(_text, _list(config.get("watch")))
        return cls(
            properties=list(_properties(config, constants)),
            mirrors=[MirrorCheck(name, _text(text)) for name, text in sorted(mirrors.items())],
            toolchains=[_toolchain(name, spec) for name, spec in sorted(toolchains.items())],
            waivers=[_waiver(_mapping(entry)) for entry in _list(config.get("waivers"))],
            unwatched=[pattern[1:] for pattern in watch if pattern.startswith("!")],
            stateful=config.get("c", "stateful") is True,
        )

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> DeclaredChecks:
        return cls(
            properties=[PropertyCheck(**entry) for entry in data.get("properties", ())],
            mirrors=[MirrorCheck(**entry) for entry in data.get("mirrors", ())],
            toolchains=[ToolchainCheck(**entry) for entry in data.get("toolchains", ())],
            waivers=[Waiver(**entry) for entry in data.get("waivers", ())],
            unwatched=list(data.get("unwatched", ())),
            stateful=data.get("stateful", False),
        )

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}


def weakenings(old: DeclaredChecks, new: DeclaredChecks, outputs: Sequence[str]) -> Iterator[str]:
    """Say in a clause each way in which `new` is weaker. `outputs` are those declared now."""
    for before, after in paired_properties(old, new):
        yield from _weakenings_of_property(before, after, outputs)

    expressions = {mirror.constant: mirror.expression for mirror in new.mirrors}
    for mirror in old.mirrors:
        expression = expressions.get(mirror.constant)
        if expression is None:
            yield f"the mirror of {mirror.constant} was dropped"
        elif _without_spaces(expression) != _without_spaces(mirror.expression):
            yield f"the mirror of {mirror.constant} read {mirror.expression} and reads {expression}"

    compilers = {toolchain.name: toolchain.cc for toolchain in new.toolchains}
    for toolchain, successor in paired_toolchains(old, new):
        if successor is None and toolchain.name in compilers:
            now = compilers[toolchain.name]
            yield f"the toolchain {toolchain.name} was {toolchain.cc} and is {now}"
        elif successor is None:
            yield f"the toolchain {toolchain.name} was dropped"
        elif lost := [flag for flag in toolchain.flags if flag not in successor.flags]:
            yield f"the toolchain {successor.name} no longer has {words.listed(lost)}"

    if new.stateful and not old.stateful:
        yield "the C is now `stateful`, so state that it keeps between calls goes unnoticed"

    waived = set(map(_identity, old.waivers))
    for waiver in new.waivers:
        if _identity(waiver) not in waived:
            yield f"a new waiver excuses a mutant in {waiver.file} ({waiver.change})"

    for pattern in new.unwatched:
        if pattern not in old.unwatched:
            yield f"`watch` now leaves out {pattern}"


def paired_properties(
    old: DeclaredChecks, new: DeclaredChecks
) -> list[tuple[PropertyCheck, PropertyCheck | None]]:
    """Pair each old property with the one that carries it on, whatever its name or place."""
    return _paired(
        old.properties,
        new.properties,
        lambda check: (check.relation, check.calls, check.tolerance),
        lambda check: (check.relation, check.calls),
        lambda check: (check.relation, check.name),
        lambda check: check.relation,
    )


def paired_toolchains(
    old: DeclaredChecks, new: DeclaredChecks
) -> list[tuple[ToolchainCheck, ToolchainCheck | None]]:
    """Pair each old toolchain with one that has the same compiler, whatever its name."""
    return _paired(
        old.toolchains,
        new.toolchains,
        lambda check: (check.cc, check.flags),
        lambda check: (check.cc, check.name),
        lambda check: check.cc,
    )


def _paired(
    old: Sequence[_Item], new: Sequence[_Item], *keys: Callable[[_Item], object]
) -> list[tuple[_Item, _Item | None]]:
    """Match by each key in turn. A new item stands for one old item at most."""
    unmatched = list(new)
    successors: dict[int, _Item] = {}
    for key in keys:
        for number, item in enumerate(old):
            candidates = [other for other in unmatched if key(other) == key(item)]
            if candidates and number not in successors:
                successors[number] = candidates[0]
                unmatched.remove(candidates[0])
    return [(item, successors.get(number)) for number, item in enumerate(old)]


def _weakenings_of_property(
    old: PropertyCheck, new: PropertyCheck | None, outputs: Sequence[str]
) -> Iterator[str]:
    if new is None:
        yield f"{old.name} ({old.relation}) was dropped"
        return
    if any(bound > old.tolerance.get(key, 0) for key, bound in new.tolerance.items()):
        was, now = _tolerance_text(old.tolerance), _tolerance_text(new.tolerance)
        yield f"the tolerance of {new.name} was {was} and is {now}"
    # The second path is all that such a property tests, so another one is another property.
    if old.relation == "same_as" and _second_path(old) != _second_path(new):
        yield f"{new.name} has another second path"
    if lost := [name for name in old.outputs if name in outputs and name not in new.outputs]:
        yield f"{new.name} no longer compares {words.listed(lost)}"


def _second_path(check: PropertyCheck) -> list[str]:
    return c_text.tokens(check.calls[-1]) if check.calls else []


def _properties(config: Document, constants: Mapping[str, Any]) -> Iterator[PropertyCheck]:
    names: set[str] = set()
    for entry in map(_mapping, _list(config.get("properties"))):
        kind = next((kind for kind in PROPERTY_KINDS if kind in entry), None)
        if kind is None:
            continue
        # A property's options may stand inside its braces, or beside them.
        inner = _mapping(entry[kind])
        options = {**inner, **entry}
        name = words.unused(f"property/{options.get('name') or kind}", names)
        names.add(name)
        operands = [f"{key} {inner[key]}" for key in _RELATION_KEYS if key in inner]
        calls = [c_text.unindented(str(part["call"])) for part in (entry, inner) if "call" in part]
        yield PropertyCheck(
            name=name,
            relation=" ".join([kind, *operands]),
            outputs=[
                output
                for output in _mapping(config.get("outputs"))
                if all(c_text.lines_naming(call, output) for call in calls)
            ],
            tolerance=_bounds(_mapping(options.get("tolerance")), constants),
            calls=calls,
        )


def _bounds(written: Mapping[str, Any], constants: Mapping[str, Any]) -> dict[str, float]:
    bounds = {}
    for key in _BOUNDS:
        value = written.get(key)
        if isinstance(value, str):
            value = constants.get(value)
        if isinstance(value, int | float) and value > 0:
            bounds[key] = float(value)
    return bounds


def _tolerance_text(bounds: Mapping[str, float]) -> str:
    stated = [f"{key} {bounds[key]!r}" for key in _BOUNDS if key in bounds]
    return " or ".join(stated) or "the default"


def _toolchain(name: str, written: Any) -> ToolchainCheck:
    spec = _mapping(written)
    return ToolchainCheck(name, _text(spec.get("cc")), list(map(_text, _list(spec.get("flags")))))


def _waiver(entry: Mapping[str, Any]) -> Waiver:
    return Waiver(
        file=_text(entry.get("file")),
        line_text=_text(entry.get("line_text")),
        change=_text(entry.get("change")),
    )


def _identity(waiver: Waiver) -> tuple[str, str, str]:
    """Return the waived mutant, in a form that reformatting its line does not change."""
    file = os.path.normpath(waiver.file)
    return file, _without_spaces(waiver.line_text), _without_spaces(waiver.change)


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _text(value: Any) -> str:
    return words.one_line(str(value))


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
