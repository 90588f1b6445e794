"""One source that holds many mutants, of which a number chosen at run time switches one on."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Form, Mutant, MutatedFunction, Site
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.native.forkserver.server_builder import SWITCH

# Where it goes, its order among those that go there, and the text.
_Insertion = tuple[int, tuple[int, int, int], str]

# A copy of such code would have variables of its own, or define a label twice.
_ONLY_ONCE = re.compile(r"\b(static|goto)\b")
_BLAME = re.compile(r"gg_(mutant|function|copy)_(\d+):\d")


class Blamed(NamedTuple):
    """What a compiler rejects. A function goes by the number of its first site."""

    mutants: set[int]
    copies: set[int]  # the functions that they are in
    functions: set[int]


def woven(
    source: SourceFile,
    functions: Sequence[MutatedFunction],
    left_out: Collection[Mutant],
    copied: Collection[MutatedFunction],
) -> bytes:
    """Return the source with its mutants. The functions in `copied` get plain copies too."""
    parts, end = [SWITCH.read_text(encoding="ascii"), "#line 1\n"], 0
    for function in (function for function in functions if function.source is source):
        insertions = list(_loop_counters(function, function.start, function.end))
        for site in function.sites:
            mutants = [mutant for mutant in site.mutants if mutant not in left_out]
            insertions += _around(site.start, site.end, 1, *_switch(site, mutants, function))
        if function in copied:
            insertions += _plain_copies(function)
        body = _inserted(insertions, source.code, function.start, function.end)
        parts += [
            source.raw[end : function.start],
            _line_marker("function", function.sites[0].number),
            body,
        ]
        parts.append(f'\n#line {source.line_at(function.end)} "gg_elsewhere"\n')
        end = function.end
    return "".join([*parts, source.raw[end:]]).encode("latin-1")


def blamed(printed: str) -> Blamed:
    numbers = defaultdict[str, set[int]](set)
    for kind, number in _BLAME.findall(printed):
        numbers[kind].add(int(number))
    return Blamed(numbers["mutant"], numbers["copy"], numbers["function"])


def _switch(site: Site, mutants: Sequence[Mutant], function: MutatedFunction) -> tuple[str, str]:
    """Return the code that goes before the site's original, and the code that goes after it."""
    back, at = _line_marker("function", function.sites[0].number), f"GG_AT({site.number})"
    arms = [
        (m.number, _line_marker("mutant", m.number) + _arm(m, site, function) + back)
        for m in mutants
    ]
    if site.form is Form.STATEMENT:
        chain = "".join(f"if (gg_mutant == {number}) {{{text}}} else " for number, text in arms)
        return f"{{ if ({at}) {{ {chain}; }} else ", " }"
    cast = {Form.TEST: "!!", Form.EFFECT: "(void)"}.get(site.form, f"(__typeof__({site.variable}))")
    chain = "".join(f"gg_mutant == {number} ? {cast}({text}) : " for number, text in arms)
    return f"({at} ? {chain}{cast}0 : {cast}(", "))"


def _arm(mutant: Mutant, site: Site, function: MutatedFunction) -> str:
    """Return the mutated site. Its loops count too, or a narrower counter could run for ever."""
    code = mutant.source.code
    counters = list(_loop_counters(function, site.start, site.end, mutant))
    before = _inserted(
        [i for i in counters if i[0] <= mutant.start], code, site.start, mutant.start
    )
    after = _inserted([i for i in counters if i[0] > mutant.start], code, mutant.end, site.end)
    return f"{before} {mutant.text} {after}"


def _plain_copies(function: MutatedFunction) -> Iterator[_Insertion]:
    """Give the body and each loop a copy with no switch, which runs if the mutant is elsewhere."""
    code, number = function.source.code, function.sites[0].number
    marker, back = _line_marker("copy", number), _line_marker("function", number)
    bodies = (function.source.root.named_descendant_for_byte_range(*b) for b in function.loops)
    loops = {body.parent: body for body in bodies if body and body.parent}
    spans = [loop.byte_range for loop in loops if not loop.has_error]
    for start, end in [(function.start, function.end), *spans]:
        sites = [site.number for site in function.sites if start <= site.start < end]
        if sites and not _ONLY_ONCE.search(code, start, end):
            within = {loop: body for loop, body in loops.items() if start <= loop.start_byte < end}
            plain = _inserted(_plain_counters(within), code, start, end)
            before = f"{marker}{{ if (GG_WITHIN({min(sites)}, {max(sites)})) {{{back}"
            yield from _around(start, end, 2, before, f"}} else {{{marker}{plain}{back}}} }}")


def _plain_counters(loops: Mapping[Node, Node]) -> Iterator[_Insertion]:
    """`loops` gives each loop's body. An innermost `for` is only checked once it has ended.

    A check on each turn would slow it by a third. As it is not mutated it seldom runs for ever,
    and then the timer ends it.
    """
    for loop, body in loops.items():
        is_innermost = not any(body.start_byte <= o.start_byte < body.end_byte for o in loops)
        is_counted = all(map(loop.child_by_field_name, ("condition", "update")))
        if is_innermost and is_counted and not loop.has_error:
            yield from _around(*loop.byte_range, 1, "{ long long gg_turns = 0; ", " GG_TURNS }")
            yield from _around(*body.byte_range, 0, "{ gg_turns++; ", " }")
        else:
            yield from _around(*body.byte_range, 0, "{ GG_TURN ", " }")


def _loop_counters(
    function: MutatedFunction, start: int, end: int, mutant: Mutant | None = None
) -> Iterator[_Insertion]:
    for first, last in function.loops:
        is_replaced = mutant and mutant.start <= first < mutant.end
        if start < first and last <= end and not is_replaced:
            yield from _around(first, last, 0, "{ GG_TURN ", " }")


def _around(start: int, end: int, depth: int, before: str, after: str) -> list[_Insertion]:
    return [(start, (1, -end, depth), before), (end, (0, -start, -depth), after)]


def _inserted(insertions: Iterable[_Insertion], code: str, start: int, end: int) -> str:
    parts = []
    for offset, _, text in sorted(insertions):
        parts += [code[start:offset], text]
        start = offset
    return "".join([*parts, code[start:end]])


def _line_marker(kind: str, number: int) -> str:
    """Return a #line that makes a compiler's error name the mutant, copy or function."""
    return f'\n#line 1 "gg_{kind}_{number}"\n'
