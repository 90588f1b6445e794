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
        insertions = list(_loop_counters(function, function.start, function.end))
        for site in function.sites:
            mutants = [mutant for mutant in site.mutants if mutant not in left_out]
            insertions += _around(site.start, site.end, 1, *_switch(site, mutants, function))
        body = _inserted(insertions, source.code, function.start, function.end)
        parts += [
            source.raw[end : function.start],
            _line_marker("function", function.sites[0].number),
            body,
        ]
        parts.append(f'\n#line {source.line_at(function.end)} "gg_elsewhere"\n')
        end = function.end
    return "".join([*parts, source.raw[end:]]).encode("latin-1")


def blamed(printed: str) -> tuple[set[int], set[int]]:
    """Return the mutants, and the functions by their first site, that a compiler rejects."""
    found = _BLAME.findall(printed)
    mutants = {int(number) for kind, number in found if kind == "mutant"}
    return mutants, {int(number) for kind, number in found if kind == "function"}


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
    """Return a #line that makes a compiler's error name the mutant or function."""
    return f'\n#line 1 "gg_{kind}_{number}"\n'
