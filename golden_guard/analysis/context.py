"""A twin on one toolchain, with what `prove`, `hunt` and `calibrate` all need of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from golden_guard.analysis.mutation import source, targets
from golden_guard.analysis.mutation.listing import Listing
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.analysis.search.domain import Domain
from golden_guard.analysis.search.oracle import Oracle
from golden_guard.config.c_side import CSide
from golden_guard.config.layout import Layout
from golden_guard.csource import c_text
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.native.toolchain import Toolchain
from golden_guard.reference.launch import Interpreter
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors.model import Vectors

# Each number that is compared with or stands in a list, and each float.
_NOTABLE = re.compile(
    r"(?:(?:[<>]=?|[=!]=|case|[{,](?: *\.\w+ *=)?)\s*|(?=\b\d+\.))(-?\d[\w.]*(?:(?<=[eE])-\d+f?)?)"
)


@dataclass(frozen=True)
class AnalysisContext:
    name: str
    layout: Layout
    vectors: Vectors
    vectors_id: str
    builder: ServerBuilder
    interpreter: Interpreter

    @property
    def c(self) -> CSide:
        return self.builder.c

    @property
    def toolchain(self) -> Toolchain:
        return self.builder.toolchain

    @cached_property
    def targets(self) -> list[SourceFile]:
        return targets.chosen(self._sources, self.c.spec.mutate, self.layout)

    @cached_property
    def listing(self) -> Listing:
        mirrored = {n for m in self.c.mirrors for n in c_text.IDENTIFIER.findall(m.expression)}
        listing = Listing(self.targets, self._symbols, mirrored)
        if not listing.mutants:
            raise self.no_mutants("the build has no code of yours that can be changed.")
        return listing

    @cached_property
    def domain(self) -> Domain:
        written = (text for s in self.targets for text in _NOTABLE.findall(s.code))
        numbers = [*self._symbols.numbers(), *map(self._symbols.constant, written)]
        for value in self.vectors.constants.values():
            numbers += [n for n in np.array(value, object).flat[:8] if type(n) in (int, float)]
        return Domain(self.vectors, self._twin.defaults, (n for n in numbers if n is not None))

    @cached_property
    def oracle(self) -> Oracle:
        codes = (s.code for s in self._sources if s.path.suffix != ".h" or s in self.targets)
        has_floats = any(re.search(r"\b(float|double|float32_t)\b", code) for code in codes)
        assert self._twin.reference
        return Oracle(self._twin.reference, has_floats)

    def runner(self, mutants: Sequence[Mutant]) -> MutantRunner:
        scenes = [scene for scene in self.vectors.scenes if not scene.criteria.known_difference]
        return MutantRunner(self.builder, self.listing, mutants, scenes)

    def no_mutants(self, why: str) -> FindingsError:
        hint = "Vendor code is left alone, unless c.mutate names the file."
        fact = f"there are no mutants: {why}"
        return FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="no-mutants"))

    @cached_property
    def _twin(self) -> Twin:
        return load_twin(self.layout, self.interpreter)

    @cached_property
    def _sources(self) -> list[SourceFile]:
        return source.compiled(self.builder)

    @cached_property
    def _symbols(self) -> Symbols:
        return Symbols(self._sources)
