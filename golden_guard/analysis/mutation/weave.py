"""One source that holds many mutants, of which a number chosen at run time switches one on."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from golden_guard.analysis.mutation.mutant import Form, Mutant, MutatedFunction, Site
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.native.forkserver.server_builder import SWITCH

# Where it goes, its order among those that go there, and the text.
_Insertion = tuple[int, tuple[int, int, int], str]

_BLAME = re.compile(r"gg_(mutant|function)_(\d+):\d")


def woven(
    source: SourceFile, functions: Sequence[MutatedFunction], left_out: Collection[Mutant]
) -> bytes:
    parts, end = [SWITCH.read_text(encoding="ascii"), "#line 1\n"], 0
    for function in (function for function in functions if function.source is source):
        insertions = list(_turns(function, function.start, function.end))
        for site in function.sites:
            mutants = [mutant for mutant in site.mutants if mutant not in left_out]
            insertions += _around(site.start, site.end, 1, *_switch(site, mutants, function))
        body = _with(insertions, source.code, function.start, function.end)
        parts += [source.raw[end : function.start], _as("function", function.sites[0].number), body]
        parts.append(f'\n#line {source.line_at(function.end)} "gg_elsewhere"\n')
        end = function.end
    return "".join([*parts, source.raw[end:]]).encode("latin-1")


def blamed(printed: str) -> tuple[set[int], set[int]]:
    """The mutants, and the functions by their first site, of which a compiler complains."""
    found = _BLAME.findall(printed)
    mutants, functions = (
        {int(n) for kind, n in found if kind == k} for k in ("mutant", "function")
    )
    return mutants, functions


def _switch(site: Site, mutants: Sequence[Mutant], function: MutatedFunction) -> tuple[str, str]:
    """What goes before the original, and what goes after it."""
    back, at = _as("function", function.sites[0].number), f"GG_AT({site.number})"
    arms = [(m.number, _as("mutant", m.number) + _arm(m, site, function) + back) for m in mutants]
    if site.form is Form.STATEMENT:
        chain = "".join(f"if (gg_mutant == {number}) {{{text}}} else " for number, text in arms)
        return f"{{ if ({at}) {{ {chain}; }} else ", " }"
    cast = {Form.TEST: "!!", Form.EFFECT: "(void)"}.get(site.form, f"(__typeof__({site.variable}))")
    chain = "".join(f"gg_mutant == {number} ? {cast}({text}) : " for number, text in arms)
    return f"({at} ? {chain}{cast}0 : {cast}(", "))"


def _arm(mutant: Mutant, site: Site, function: MutatedFunction) -> str:
    """The loops in it count their turns too, or a narrower counter could run for ever."""
    code = mutant.source.code
    turns = list(_turns(function, site.start, site.end, mutant))
    before = _with([i for i in turns if i[0] <= mutant.start], code, site.start, mutant.start)
    after = _with([i for i in turns if i[0] > mutant.start], code, mutant.end, site.end)
    return f"{before} {mutant.text} {after}"


def _turns(
    function: MutatedFunction, start: int, end: int, mutant: Mutant | None = None
) -> Iterator[_Insertion]:
    for first, last in function.loops:
        is_replaced = mutant and mutant.start <= first < mutant.end
        if start < first and last <= end and not is_replaced:
            yield from _around(first, last, 0, "{ GG_TURN ", " }")


def _around(start: int, end: int, depth: int, before: str, after: str) -> list[_Insertion]:
    return [(start, (1, -end, depth), before), (end, (0, -start, -depth), after)]


def _with(insertions: Iterable[_Insertion], code: str, start: int, end: int) -> str:
    parts = []
    for offset, _, text in sorted(insertions):
        parts += [code[start:offset], text]
        start = offset
    return "".join([*parts, code[start:end]])


def _as(kind: str, number: int) -> str:
    """So that a compiler's complaint says whose it is."""
    return f'\n#line 1 "gg_{kind}_{number}"\n'
