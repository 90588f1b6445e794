"""Every known way in which reached code could compile differently here, each as a finding.

Calls and types that the SDK would have declared are left to the compiler: see pruning.STRICT.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from golden_guard.native.without import usage, writes
from golden_guard.native.without.conditions import Conditions, Doubt, Source
from golden_guard.native.without.declarations import TAGS, Declaration
from golden_guard.native.without.preprocessed import Token
from golden_guard.native.without.reach import Reach, Unit
from golden_guard.native.without.stand_ins import StandIns
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind

_LIKE_A_MACRO = re.compile(r"[A-Z][A-Z\d_]+|__\w+")
_PACKING_HEADER = re.compile(r"(?i)(psh|pop)pack|pack_?(begin|end|push|pop|start)|[be]pstruct")


def findings(reach: Reach, stand_ins: StandIns) -> list[Finding]:
    found = [*_unset_variables(reach), *_weak_symbols(reach)]
    doubts: dict[str, Doubt] = {}  # one answer settles a name wherever it is tested
    for unit in reach.units:
        for doubt in Conditions(unit, reach, stand_ins).doubts():
            doubts.setdefault(doubt.name, doubt)
        found += _layouts(unit, reach)
    found += (_doubtful(doubt, stand_ins, doubts.values()) for doubt in doubts.values())
    placed = (
        replace(finding, file=display_path(join_path(stand_ins.c.folder, str(finding.file))))
        for finding in found
    )
    return list(dict.fromkeys(placed))


def _at(place: Token | Doubt, fact: str, hint: str, *, code: str) -> Finding:
    return Finding(Kind.COULD_NOT_CHECK, fact, hint, file=place.file, line=place.line, code=code)


def _how_to_state(doubts: Collection[Doubt]) -> str:
    """Return one hint for all the macros, since a library may test dozens."""
    names = [doubt.name for doubt in doubts if doubt.source is not Source.HEADER]
    hint = "Put a macro that the device defines in `c.defines`, as `NAME: VALUE`."
    if any(doubt.source is Source.COMPILER for doubt in doubts):
        hint += " Or add a compiler for the device to `toolchains`."
    return f"{hint} For those that it lacks, put this under `c`: flags: [-U{', -U'.join(names)}]"


def _doubtful(doubt: Doubt, stand_ins: StandIns, doubts: Collection[Doubt]) -> Finding:
    name, options, hint = doubt.name, stand_ins.kconfig, _how_to_state(doubts)
    if doubt.source is Source.HEADER:
        what = f"whether the device's build has {name}"
        hint = f'Add "{name}" to `c.without` if it has, or "!{name}" if it has not.'
    elif doubt.source is Source.KCONFIG and options:
        rival = options.disputes[name].relative_to(options.path.parent)
        what = f"{name}, on which {options.path.name} and {rival} disagree"
    elif doubt.source is Source.COMPILER:
        what = f"{name}, on which the device's compiler may differ from this one"
    else:
        who = "the SDK" if doubt.source is Source.SDK else "the firmware's build"
        what = f"{name}, which {who} may define"
    fact = f"code that the call reaches depends on {what}."
    return _at(doubt, fact, hint, code="without-condition")


def _unset_variables(reach: Reach) -> Iterator[Finding]:
    for variable in writes.variables(reach):
        if write := writes.missed(variable, reach):
            value = "zero" if variable.starts_at_zero else "at its initial value"
            writer = write.writer.label
            fact = (
                f"the call uses {variable.name}, which {writer}() sets here. The call never reaches"
                f" {writer}(), so {variable.name} would start {value}."
            )
            callee = _what_to_call(write, reach)
            advice = f"Call {callee}() in `c.call`, or set" if callee else "In `c.call`, set"
            hint = (
                f"{advice} {variable.name} as {writer}() does. To get at a static, list its file"
                " in `c.headers`, and not in `c.sources`."
            )
            yield _at(write.token, fact, hint, code="without-unset-variable")


def _what_to_call(write: writes.Write, reach: Reach) -> str | None:
    """Return a function of the user's that makes this write, and that runs without the SDK."""
    if not write.callee:
        is_a_program = write.writer.label in ("main", "gg_users_main", "app_main", "loop")
        return None if is_a_program else write.writer.label
    known = (each for unit in reach.units for each in unit.by_name.get(write.callee, ()))
    return write.callee if any(each.has_body for each in known) else None


def _weak_symbols(reach: Reach) -> Iterator[Finding]:
    weak: dict[str, Token] = {}
    strong: set[str] = set()
    for unit in reach.units:
        kept = reach.kept_in(unit)
        here = {name: each.span[0] for each in kept if _is_weak(each) for name in each.names}
        for pragma in unit.source.pragmas:
            if (named := re.match(r"#pragma weak (\w+)", pragma.text)) and named[1] in reach.linked:
                here[named[1]] = pragma
        defined = (d for d in kept if d.has_body or not (d.is_function or "extern" in d.outline))
        strong |= {name for each in defined if each.is_linked for name in each.names} - set(here)
        weak |= here
    for name, token in weak.items():
        if name not in strong:
            fact = f"the call reaches {name}, which is weak, so the device may have another."
            hint = (
                "Add the file that overrides it to `c.sources`."
                " If the device has no other, add `weak: unused` to `c.defines`."
            )
            yield _at(token, fact, hint, code="without-weak-symbol")


def _is_weak(declaration: Declaration) -> bool:
    return any(name in ("weak", "__weak__") for name in _attributes(declaration))


def _attributes(declaration: Declaration) -> Iterator[str]:
    words = declaration.words
    for at in range(len(words) - 2):
        if words[at] == "__attribute__" and words[at + 2] == "(":
            items = usage.arguments(words, at + 2, declaration.uses.partners)
            yield from (words[item.start] for item in items)


def _layouts(unit: Unit, reach: Reach) -> Iterator[Finding]:
    """A compiler takes these unknown names for something else, or ignores them."""
    unknown = [
        (each.span[0], name)
        for each in reach.kept_in(unit)
        for name in (*filter(str.isupper, _attributes(each)), *_after_a_type(each, reach))
    ]
    types = [d.span[0] for d in reach.kept_in(unit) if set(TAGS) & set(d.outline) and d.tags]
    types += [d.span[0] for d in reach.kept_in(unit) if {"typedef", "{"} <= set(d.outline)]
    last = max((token.start for token in types), default=0)
    for pragma in unit.source.pragmas:
        packs = re.match(r"#pragma pack\s*\(.*?\b(?!push|pop)([A-Za-z_]\w*)\s*\)", pragma.text)
        if packs and pragma.start < last:
            fact = f"the packing of a reached type may depend on {packs[1]}."
            hint = "gcc expands no macro in this pragma. Write the number."
            yield _at(pragma, fact, hint, code="without-layout")
    for header in unit.source.stand_ins:
        if _PACKING_HEADER.search(name := Path(header.text).name) and header.start < last:
            fact = f"{name} may pack a reached type, but it is read as empty."
            hint = "Take it out of `c.without`, and put the real one in a folder of `c.include`."
            yield _at(header, fact, hint, code="without-layout")
    for token, name in unknown:
        fact = f"{name} may be an attribute from the SDK, which would be lost here."
        hint = f'Give its meaning in `c.defines`, as in `{name}: "__attribute__((packed))"`.'
        yield _at(token, fact, hint, code="without-layout")


def _after_a_type(declaration: Declaration, reach: Reach) -> Iterator[str]:
    """`struct frame { ... } PACKED;` is valid C without the macro: it declares a variable."""
    words, outline = declaration.words, declaration.outline
    if declaration.has_body or "typedef" in outline or not set(TAGS) & set(outline):
        return
    name = words[-2]
    if words[-3:-2] == ["}"] and _LIKE_A_MACRO.fullmatch(name):
        users = (d for u in reach.units for d in u.declarations if name in d.uses.places)
        if all(name in each.names for each in users):
            yield name
