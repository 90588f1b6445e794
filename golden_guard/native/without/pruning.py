"""Takes what the call does not reach out of a preprocessed unit. Every line keeps its number."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from golden_guard.native.without import hazards, writes
from golden_guard.native.without.preprocessed import Token
from golden_guard.native.without.reach import Reach, Unit, entry_points
from golden_guard.native.without.stand_ins import StandIns
from golden_guard.support.errors import FindingsError

# Without its header, a function would be taken to return an int, and a type to be one.
STRICT = ("-Werror=implicit-function-declaration", "-Werror=implicit-int")

_MACRO = re.compile(r"^#(define|undef) .*", re.MULTILINE)
_SILENCES = re.compile(r"#pragma (GCC|clang) (diagnostic (ignored|warning)|system_header)")
_OUTLIVES_A_FUNCTION = re.compile(r"#pragma (pack|GCC (diagnostic|optimize|push|pop|target))")


def checked_reach(units: Sequence[Unit], stand_ins: StandIns) -> Reach:
    """Return what the call reaches. Raise if any of that may compile differently on the device."""
    roots = [each for unit in units for each in entry_points(unit)]
    reach = Reach(units, roots)
    while more := list(writes.constructors(reach)):
        roots += more
        reach = Reach(units, roots)
    if found := hazards.findings(reach, stand_ins):
        raise FindingsError(*found)
    return reach


def reach_within(unit: Unit, original: Unit, whole: Reach) -> Reach:
    """Return the reach in a unit that may have been edited, or preprocessed with other flags."""
    roots = {name for each in original.declarations if each in whole.roots for name in each.names}
    same = (each for each in unit.declarations if each.names & roots and not each.parent)
    return Reach([unit], [*entry_points(unit), *same], whole.linked)


def pruned(unit: Unit, reach: Reach) -> str:
    """Return the unit's text with only the reached code of the user's."""
    source, left_out = unit.source, reach.left_out(unit)
    edits = {token.start: (token, "") for each in left_out for token in each.span}
    for pragma in source.pragmas:
        is_inside = any(d.span[0].start < pragma.start < d.span[-1].start for d in left_out)
        if _SILENCES.match(pragma.text) or (
            is_inside and not _OUTLIVES_A_FUNCTION.match(pragma.text)
        ):
            edits[pragma.start] = pragma, ""
    for token, prototype in prototypes(unit, reach):
        edits[token.start] = token, prototype + token.text
    return edited(source.text, edits)


def edited(whole: str, edits: Mapping[int, tuple[Token, str]]) -> str:
    """Return the text as a compiler takes it, with each token replaced, or else blanked."""
    parts, end = [], 0
    for start, (token, text) in sorted(edits.items()):
        parts += [whole[end:start], text or re.sub(r".", " ", token.text)]
        end = start + len(token.text)
    return _MACRO.sub("", "".join([*parts, whole[end:]]))


def prototypes(unit: Unit, reach: Reach) -> Iterator[tuple[Token, str]]:
    """Declare a sketch's functions ahead of their first use, as Arduino's tools do."""
    kept, declared = reach.kept_in(unit), set[str]()
    functions = [
        each
        for each in kept
        if each.has_body and each.span[0].file.endswith(".ino") and not (each.parent or each.owner)
    ]
    for each in kept if functions else ():
        declared |= each.names
        users = [each, *(method for method in kept if method.parent is each)]
        used: Collection[str] = {name for user in users for name in user.uses.places} - declared
        later = [function for function in functions if function.names.intersection(used)]
        heads = [function.words[: function.words.index("{")] for function in later]
        if text := "".join(f"{' '.join(head)}; " for head in heads if "=" not in head):
            declared.update(used)
            yield each.span[0], text
