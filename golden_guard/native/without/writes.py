"""Finds the variables that reached code uses, and that only code which is left out would set."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from golden_guard.csource.c_text import is_name
from golden_guard.native.without import usage
from golden_guard.native.without.declarations import Declaration
from golden_guard.native.without.preprocessed import Token
from golden_guard.native.without.reach import Reach, Unit

_ASSIGNS = re.compile(r"([-+*/%&|^]|<<|>>)?=|\+\+|--")
_ONLY_READS = re.compile(r"sizeof|gg_log|f?print\w*|memcmp|strlen|size|if|while|c?(begin|end)")
_WRITES_ITS_FIRST = re.compile(r"mem(cpy|move|set)|strn?cpy")
_SETS_UP = re.compile(r"(?i)init|begin|setup|config|create|design")


class Variable(NamedTuple):
    name: str
    unit: Unit
    declaration: Declaration

    @property
    def _declarator(self) -> list[str]:
        outline = self.declaration.outline
        rest = outline[outline.index(self.name) + 1 :] if self.name in outline else outline
        return rest[: [*rest, ","].index(",")]

    @property
    def axes(self) -> int:
        return self._declarator.count("[")

    @property
    def starts_at_zero(self) -> bool:
        if not {"=", "{", "("} & set(self._declarator):
            return True
        words = self.declaration.words
        value = "".join(words[words.index("=") + 1 :]) if "=" in words else "?"
        return bool(re.fullmatch(r"([-0.fFuU{}(),;*\s]|void|false|nullptr|__null)*", value))


class Write(NamedTuple):
    writer: Declaration
    token: Token
    member: str  # the field that it sets, if only one
    callee: str  # the function or method that it is left to


def variables(reach: Reach) -> Iterator[Variable]:
    """Yield the reached variables that can change."""
    for unit in reach.units:
        for each in reach.kept_in(unit):
            head = each.head
            qualifiers = head[len(head) - head[::-1].index("*") :] if "*" in head else head
            is_no_definition = {"typedef", "using"} & set(head) or (
                "extern" in head and "=" not in each.outline
            )
            is_an_object = unit.is_cxx and not each.has_body and unit.tags & set(head[:2])
            is_a_function = each.parent or (each.is_function and not is_an_object)
            if not (is_a_function or is_no_definition or {"const", "constexpr"} & set(qualifiers)):
                names = (name for name in sorted(each.names) if not name.startswith("gg_"))
                yield from (Variable(name, unit, each) for name in names)


def writes_to(variable: Variable, reach: Reach) -> Iterator[Write]:
    """Yield each place that may change a variable, whether or not it is reached."""
    for unit in reach.units:
        is_hidden = variable.declaration.is_static or variable.name in unit.statics
        if unit is variable.unit or not is_hidden:
            for each in unit.declarations:
                if variable.name not in each.names:
                    places = each.uses.places.get(variable.name, ())
                    yield from filter(None, (_write(each, at, variable, unit) for at in places))


def missed(variable: Variable, reach: Reach) -> Write | None:
    """Return a write that is left out, and that no reached one makes up for.

    A setter of a variable that has an initial value is an option, so it does not count.
    """
    every = list(writes_to(variable, reach))
    reached = [write for write in every if write.writer in reach.kept]
    for write in every:
        if not write.writer.has_body or write.writer in reach.kept:
            continue
        if write.member and f".{write.member}" not in reach.linked:
            continue
        is_called = any({write.callee, f".{write.callee}"} & used for used in reach.used.values())
        if _SETS_UP.search(write.callee) and not is_called:
            return write
        is_made_up_for = any(not write.member or r.member in ("", write.member) for r in reached)
        is_a_setter = write.writer.parameters and write.writer.label != "main"
        if not is_made_up_for and (variable.starts_at_zero or not is_a_setter):
            return write
    return None


def _write(writer: Declaration, at: int, variable: Variable, unit: Unit) -> Write | None:
    words, closing = [*writer.words, "", ""], writer.uses.partners
    end, members, subscripts = at + 1, [], 0
    while words[end] in ("[", ".", "->"):
        if words[end] == "[":
            end, subscripts = closing[end] + 1, subscripts + 1
        else:
            members.append(words[end + 1])
            end += 2
    token, before = writer.tokens[at], words[at - 1]
    if members and words[end] == "(":
        is_read = _ONLY_READS.fullmatch(members[-1]) and words[closing[end] + 1] != ";"
        return None if is_read else Write(writer, token, "", members[-1])
    member = members[0] if members else ""
    if _ASSIGNS.fullmatch(words[end]) or before in ("++", "--"):
        return Write(writer, token, member, "")
    is_taken = before == "&" and not is_name(words[at - 2]) and words[at - 2] != "]"
    is_address = is_taken or (not members and subscripts < variable.axes)
    calls = (n for n, close in closing.items() if n < at < close and words[n] == "(")
    opening = max(
        (n for n in calls if is_name(words[n - 1]) or words[n - 1] == "sizeof"), default=0
    )
    if opening:
        callee = words[opening - 1]
        number = sum(item.stop < at for item in usage.arguments(words, opening, closing))
        may = _may_write(callee, number, unit, is_address=is_address)
        return Write(writer, token, member, callee) if may else None
    start = max((n for n in range(at) if words[n] in (";", "{", "}")), default=0)
    is_read = before == "sizeof" or "const" in words[start:at]
    return Write(writer, token, member, "") if is_address and not is_read else None


def _may_write(callee: str, number: int, unit: Unit, *, is_address: bool) -> bool:
    """Return whether a function may change what it is given as this argument."""
    known = (d.parameters for d in unit.by_name.get(callee, ()) if d.is_function)
    if parameters := [each[number] for each in known if number < len(each)]:
        return any("const" not in words and (is_address or "&" in words) for words in parameters)
    is_read = _ONLY_READS.fullmatch(callee) or (number and _WRITES_ITS_FIRST.fullmatch(callee))
    return is_address and not is_read


def constructors(reach: Reach) -> Iterator[Declaration]:
    """Yield what is left out, though it runs before main() and may change a reached variable."""
    starting = [
        each for unit in reach.units for each in reach.left_out(unit) if _runs_by_itself(each, unit)
    ]
    changed = variables(reach) if starting else ()
    writers = {write.writer for variable in changed for write in writes_to(variable, reach)}
    for each in starting if writers else ():
        if not writers.isdisjoint(Reach(reach.units, [each]).kept):
            yield each


def _runs_by_itself(it: Declaration, unit: Unit) -> bool:
    if it.is_function and {"constructor", "__constructor__"} & set(it.words):
        return True
    if not unit.is_cxx or it.has_body or it.parent or not it.names:
        return False
    is_defined_elsewhere = any(other.has_body for n in it.names for other in unit.by_name[n])
    if is_defined_elsewhere or {"typedef", "using", "extern"} & set(it.outline):
        return False
    is_an_object = bool(unit.tags & set(it.head)) and "*" not in it.head
    return is_an_object or "(" in it.outline[len(it.head) :]
