"""The config's waivers, matched to the mutants that they name."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.config.c_settings import WaivedMutant
from golden_guard.config.layout import Layout
from golden_guard.csource import c_syntax
from golden_guard.support import words
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding, Place


class Waivers:
    def __init__(
        self, specs: Sequence[WaivedMutant], mutants: Sequence[Mutant], layout: Layout
    ) -> None:
        self._specs, self._mutants, self._layout = specs, mutants, layout
        self._matched = [
            [m for m in self._on_its_line(spec) if _bare(m.change) == _bare(spec.change)]
            for spec in specs
        ]
        self.reasons = {
            m: s.because for s, ms in zip(specs, self._matched, strict=True) for m in ms
        }

    def unmatched(self) -> Iterator[Finding]:
        for number, spec in enumerate(self._specs):
            if self._matched[number]:
                continue
            if changes := [mutant.change for mutant in self._on_its_line(spec)]:
                guess = words.suggest(spec.change, changes)
                fact = f"no mutant of that line has this change.{guess}"
            else:
                fact = f"no line of {spec.file} that is mutated reads as this `line_text`."
            hint = "Fix the waiver, or remove it."
            yield self._place(number).finding(fact, hint, code="waiver-unmatched")

    def needless(
        self, judged: Collection[Mutant], survivors: Collection[Mutant]
    ) -> Iterator[Finding]:
        """Only the shard that has a waiver's mutants can tell."""
        for number, mutants in enumerate(self._matched):
            if any(m in judged for m in mutants) and not any(m in survivors for m in mutants):
                fact = "this waiver is unused: its mutant is caught, or is never run."
                yield self._place(number).finding(fact, "Remove it.", code="waiver-unused")

    def _place(self, number: int) -> Place:
        return self._layout.config.place("waivers", number)

    def _on_its_line(self, spec: WaivedMutant) -> list[Mutant]:
        path, line = join_path(self._layout.folder, spec.file), _bare(spec.line_text)
        return [m for m in self._mutants if m.source.path == path and _bare(m.line_text) == line]


def _bare(code: str) -> str:
    """Return code without spaces or comments, so that reformatting does not end a waiver."""
    return "".join(c_syntax.without_comments(code).split())
