"""A twin on one toolchain, with what the analyses need of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from golden_guard.analysis.mutation import source, targets
from golden_guard.analysis.mutation.listing import ExtraEdits, Listing
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.analysis.search import generate, literals
from golden_guard.analysis.search.aims import Aims
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.analysis.search.oracle import Oracle
from golden_guard.analysis.search.thresholds import ThresholdSearch
from golden_guard.config.c_side import CSide
from golden_guard.config.layout import Layout
from golden_guard.csource import c_text
from golden_guard.model.dtypes import Number
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.native.toolchain import Toolchain
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.support import progress
from golden_guard.support.deadline import NEVER, Deadline
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors.model import Vectors


@frozen
class AnalysisContext:
    name: str
    layout: Layout
    vectors: Vectors
    vectors_id: str
    builder: ServerBuilder
    interpreter: Interpreter
    measuring: Interpreter  # the process in which rounding is measured
    deadline: Deadline = NEVER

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
        return self.listing_with(None)

    def listing_with(self, extra: ExtraEdits | None) -> Listing:
        mirrored = {n for m in self.c.mirrors for n in c_text.IDENTIFIER.findall(m.expression)}
        listing = Listing(self.targets, self.symbols, mirrored, extra)
        if not listing.mutants:
            raise self.no_mutants("the build has no code of yours that can be changed.")
        return listing

    @cached_property
    def domain(self) -> Domain:
        return Domain(self.vectors, self._twin.defaults, [*self.c_literals, *self.python_literals])

    @cached_property
    def c_literals(self) -> list[Number]:
        return literals.in_c(self.targets, self.symbols)

    @cached_property
    def python_literals(self) -> list[Number]:
        """The numbers of the contract and of the reference."""
        in_code = literals.in_python(self.python_sources.values())
        return [*literals.in_contract(self.vectors.constants), *in_code]

    @cached_property
    def python_sources(self) -> dict[Path, bytes]:
        return self._twin.session.imported() if self._twin.reference else {}

    @property
    def array_lengths(self) -> list[int]:
        """The constant lengths and indices that stand in brackets in the C."""
        texts = {text for s in self.targets for text in re.findall(r"\[([^][]+)\]", s.code)}
        return [n for n in map(self.symbols.constant, texts) if isinstance(n, int)]

    @cached_property
    def oracle(self) -> Oracle:
        reference = self._twin.reference
        assert reference
        return Oracle(reference, RoundingMeter(reference, self.measuring))

    @cached_property
    def aims(self) -> Aims:
        if not self.vectors.interface.has_reference:
            return Aims(self.domain, None)
        search = ThresholdSearch(self.oracle.meter, self.domain, self.deadline.share(0.3))
        with progress.working("finding the reference's thresholds"):
            return Aims(self.domain, search)

    def candidates(self) -> Iterator[Candidate]:
        """Yield inputs without end: those that are aimed at something, and then generated ones."""
        yield from self.aims.candidates()
        yield from generate.candidates(self.domain, self.aims.levels)

    def runner(self, mutants: Sequence[Mutant]) -> MutantRunner:
        scenes = [scene for scene in self.vectors.scenes if not scene.criteria.known_difference]
        return MutantRunner(self.builder, self.listing, mutants, scenes)

    def no_mutants(self, why: str) -> FindingsError:
        hint = "Vendor code is left alone, unless `c.mutate` names the file."
        fact = f"there are no mutants: {why}"
        return FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="no-mutants"))

    @cached_property
    def _twin(self) -> Twin:
        return load_twin(self.layout, self.interpreter)

    @cached_property
    def _sources(self) -> list[SourceFile]:
        return source.compiled(self.builder)

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self._sources)
