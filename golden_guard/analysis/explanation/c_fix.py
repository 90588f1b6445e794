"""Edits the C until it passes. Where one patch only helps, it is kept and another is sought."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import c_statements, fitting, patch
from golden_guard.analysis.explanation.borrowing import Borrowing
from golden_guard.analysis.explanation.c_numbers import KnownNumbers, WrittenNumbers
from golden_guard.analysis.explanation.c_variant import Trial, Variant, Woven
from golden_guard.analysis.explanation.fresh_check import FreshCheck
from golden_guard.analysis.explanation.other_builds import OtherBuild
from golden_guard.analysis.explanation.patch import Patch
from golden_guard.analysis.explanation.repairs import Repairs
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.model.dtypes import Array, Number
from golden_guard.results.measures import Edit, FurtherChange, Suspect
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

MOST_PATCHES = 3  # in one fix
_MOST_CHECKED = 4  # of the patches that pass the scenes, from one batch
_MOST_KEPT = 2  # patches that help, after each of which the search goes on
_MOST_BORROWED = 900  # mutants with an operand from nearby
_MUTANTS_AT_ONCE, _BUILDS_AT_ONCE = 200, 6
_HELPS = 0.9  # A patch helps if it leaves at most this share of the distance,
_HELPS_MUCH = 0.5  # and its line is a suspect if it leaves at most this share.
_ALIKE = 0.8  # from which a mutant's effect resembles the failure
_TOKENS_A_RANK = 1.5  # A patch may be so much larger, for each place that its line is likelier.
_RANKED_LINES = 3
_SHARE_TO_CHECK = 0.05  # of the time, for each fix


class CFixSearch:
    def __init__(
        self,
        context: AnalysisContext,
        failed: Sequence[FrozenScene],
        passed: Sequence[FrozenScene],
        known: KnownNumbers,
        others: Sequence[OtherBuild],
    ) -> None:
        self._context, self._known, self._others = context, known, others
        scenes = [*failed, *passed]
        self._check = FreshCheck(context, scenes, _SHARE_TO_CHECK * context.deadline.seconds_left)
        forgotten = WrittenNumbers(context.targets, known, context.c_literals).only_in_python
        self._repairs = Repairs(known.scalars, forgotten)
        self._root = Variant(context, scenes, len(failed))
        self._woven: dict[Variant, Woven] = {}
        self._trials: dict[Variant, list[Trial]] = {}
        self._tried: set[tuple[object, ...]] = set()
        self._replaced: Sequence[tuple[Number, Number]] = ()
        self._suspects: list[tuple[str, int]] = []
        self._breaking: dict[Patch, str] = {}  # the build that each one breaks
        self.fix: Edit | None = None
        self.fixed: list[Suspect] = []  # its lines

    def require_a_failure(self) -> None:
        if self._check.passes(self._context.builder.unedited):
            fact = "the C passes when it is built from a copy of its files."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="copy-passes"))

    def compile_mutants(self) -> None:
        """Do ahead of time, in any thread, what `run_likely` would begin with."""
        self._mutants_of(self._root)

    def run_likely(
        self, replaced: Sequence[tuple[Number, Number]], suspects: Sequence[Suspect]
    ) -> None:
        """Try the single patches that are quick to try or likely to work, first on suspect lines.

        `replaced` has each number of the Python that had to become another to imitate the C.
        """
        self._replaced, self._suspects = replaced, [(each.file, each.line) for each in suspects]
        self._try_likely(self._root)

    def run_further(self, deadline: Deadline) -> None:
        """Try several patches together, and the single ones that are slow to try."""
        root, rest = self._root, self._slow_patches
        self._go_on_from(root, _HELPS_MUCH, deadline)
        self._try_built(root, rest, deadline.share(0.4))
        self._solve(root, deadline)
        self._go_on_from(root, _HELPS, deadline)
        self._try_built(root, rest, deadline)

    @property
    def passing(self) -> list[Suspect]:
        """The lines at which one patch passes the scenes, each with that patch."""
        patches = [trial.patch for trial in self._trials.get(self._root, ()) if trial.passes]
        return [
            replace(
                suspect(each[0]), change=patch.described(each), breaks=self._breaking.get(each, "")
            )
            for each in sorted(patches, key=self._cost)
        ]

    @property
    def helping(self) -> list[Suspect]:
        """The lines at which a patch brings the C much closer, the closest first."""
        return [suspect(trial.patch[0]) for trial in self._helping(self._root, _HELPS_MUCH)]

    @property
    def resembling(self) -> list[Suspect]:
        """The lines at which a mistake does what this failure does, the most alike first."""
        likeness = self._root.likeness
        alike = [mutant for mutant in likeness if likeness[mutant] >= _ALIKE]
        return list(map(suspect, sorted(alike, key=lambda mutant: -likeness[mutant])))

    def _try_likely(self, variant: Variant) -> None:
        deadline, numbers = self._context.deadline, self._numbers(variant)
        self._try_built(variant, numbers.telling(self._replaced), deadline.share(0.2), at_once=2)
        if not self.fix:
            self._try_woven(variant, self._mutants_of(variant), deadline.share(0.5))
        self._try_built(variant, numbers.likely(), deadline.share(0.3))
        if not self.fix and variant is self._root:
            self._try_built(variant, self._slow_patches[:_BUILDS_AT_ONCE], deadline)
        if not self.fix and variant is self._root:
            self._try_woven(variant, self._borrowed(variant), deadline.share(0.4))

    @cached_property
    def _slow_patches(self) -> list[Patch]:
        """The patches that need a build each, the nearest to a suspect first."""
        patches = [
            *c_statements.patches(self._context.targets, self._context.symbols),
            *self._mutants_of(self._root).singles,
            *self._numbers(self._root).unlikely(),
        ]
        return sorted(patches, key=lambda each: self._nearness(each[0]))

    def _mutants_of(self, variant: Variant) -> Woven:
        if variant not in self._woven:
            listing = variant.context.listing_with(self._repairs)
            self._woven[variant] = Woven(variant, listing, listing.mutants)
        return self._woven[variant]

    def _borrowed(self, variant: Variant) -> Woven:
        """Weave in other operands, on the lines that are nearest to a suspect."""
        every = self._mutants_of(variant).mutants
        listing = variant.context.listing_with(Borrowing())
        known = {_key((mutant,)) for mutant in every}
        new = [mutant for mutant in listing.mutants if _key((mutant,)) not in known]
        return Woven(variant, listing, sorted(new, key=self._nearness)[:_MOST_BORROWED])

    def _try_woven(self, variant: Variant, woven: Woven, deadline: Deadline) -> None:
        """A hit among the first mutants saves running the others, which is slow for some C."""
        waiting = iter(sorted(woven.mutants, key=lambda mutant: self._cost((mutant,))))
        with progress.working("editing the C", len(woven.mutants)) as task:
            while batch := list(islice(waiting, _MUTANTS_AT_ONCE)):
                self._consider(variant, woven.trials(batch))
                task.done += len(batch)
                if self.fix or deadline.is_past:
                    return

    def _try_built(
        self,
        variant: Variant,
        patches: Iterable[Patch],
        deadline: Deadline,
        at_once: int = _BUILDS_AT_ONCE,
    ) -> None:
        waiting = (each for each in patches if (variant, _key(each)) not in self._tried)
        with progress.working("building edits of the C"):
            while not (self.fix or deadline.is_past) and (batch := list(islice(waiting, at_once))):
                self._tried.update((variant, _key(each)) for each in batch)
                self._consider(variant, variant.try_patches(batch))

    def _solve(self, variant: Variant, deadline: Deadline) -> None:
        if self.fix or deadline.is_past or (errors := variant.start.errors) is None:
            return

        def measure(patches: Sequence[Patch]) -> list[Array | None]:
            return [trial.errors for trial in variant.try_patches(patches)]

        with progress.working("solving for the C's coefficients"):
            for roundings in fitting.fitted(self._numbers(variant).adjustable(), errors, measure):
                self._try_built(variant, roundings, deadline, at_once=2)
                if self.fix:
                    return

    def _go_on_from(self, variant: Variant, share: float, deadline: Deadline) -> None:
        if len(variant.patches) + 1 >= MOST_PATCHES:
            return
        kept = {each.patches[-1] for each in self._trials if each.patches}
        by_line = {suspect(t.patch[0]): t for t in reversed(self._helping(variant, share))}
        best = sorted(by_line.values(), key=lambda trial: trial.distance)[:_MOST_KEPT]
        for trial in (trial for trial in best if trial.patch not in kept):
            if self.fix or deadline.is_past:
                return
            further = variant.with_patch(trial.patch)
            self._try_likely(further)
            self._go_on_from(further, share, deadline)

    def _helping(self, variant: Variant, share: float) -> list[Trial]:
        trials = [trial for trial in self._trials.get(variant, ()) if not trial.passes]
        helping = [trial for trial in trials if trial.distance <= share * variant.start.distance]
        return sorted(helping, key=lambda t: (round(t.distance, 3), self._cost(t.patch)))

    def _numbers(self, variant: Variant) -> WrittenNumbers:
        return WrittenNumbers(variant.context.targets, self._known, variant.context.c_literals)

    def _cost(self, more: Patch) -> tuple[float, int]:
        """A later line can often make up for a mistake, so a traced line is preferred."""
        likeliest, place = self._suspects[:_RANKED_LINES], _place(more[0])
        rank = likeliest.index(place) if place in likeliest else _RANKED_LINES
        # Of equals the first listed wins, and not the one that some worker happened to run first.
        return _TOKENS_A_RANK * rank + patch.size(more), more[0].number

    def _nearness(self, mutant: Mutant) -> int:
        """Count the lines to a suspect, with one more for each likelier suspect."""
        file, line = _place(mutant)
        ranked = enumerate(self._suspects)
        return min((rank + abs(line - at) for rank, (f, at) in ranked if f == file), default=10**6)

    def _consider(self, variant: Variant, trials: Iterable[Trial]) -> None:
        """Note the trials, and check the likeliest patches among those that pass the scenes."""
        new = list(trials)
        self._trials.setdefault(variant, []).extend(new)
        passing = sorted((trial.patch for trial in new if trial.passes), key=self._cost)
        for last in passing[:_MOST_CHECKED]:
            for way in (*self._at_the_definition(variant, last), last):
                if not self.fix:
                    self.fix = self._checked(variant, way)

    def _at_the_definition(self, variant: Variant, more: Patch) -> Iterator[Patch]:
        """Where a number in place of a constant's name passes, yield the constant so defined."""
        name, symbols = more[0].source.code[more[0].start : more[0].end], variant.context.symbols
        value = symbols.constant(more[0].text)
        is_another_name = more[0].text.isidentifier()
        if len(more) == 1 and name.isidentifier() and value is not None and not is_another_name:
            for literal in self._numbers(variant).definitions:
                if literal.defines(name) and literal.value == symbols.constant(name):
                    yield (literal.set_to(value),)

    def _checked(self, variant: Variant, last: Patch) -> Edit | None:
        files = {path: patch.tidied(data) for path, data in variant.files_with(last).items()}
        workers = self._context.builder.workers
        green = (each for each in self._others if each.has_passed)
        if broken := next((each for each in green if not each.passes_with(files, workers)), None):
            self._breaking[last] = f"{broken.twin.name} on {broken.toolchain.name}"
            return None
        inputs = self._check.inputs_passed(files)
        if inputs is None:
            return None
        red = (o for o in self._others if not o.has_passed and o.twin.name == self._context.name)
        failing = tuple(each.toolchain.name for each in red if not each.passes_with(files, workers))
        patches = (*variant.patches, last)
        self.fixed = [suspect(each[0]) for each in patches]
        first, *others = (
            FurtherChange(*_place(each[0]), patch.described(each)) for each in patches
        )
        diff = patch.unified(self._context.builder.files, files)
        return Edit(first.file, first.line, first.change, inputs, diff, tuple(others), failing)


def suspect(mutant: Mutant) -> Suspect:
    return Suspect(*_place(mutant), mutant.line_text)


def _place(mutant: Mutant) -> tuple[str, int]:
    return display_path(mutant.source.path), mutant.line


def _key(more: Patch) -> tuple[object, ...]:
    return tuple((each.source.path, each.start, each.end, each.text) for each in more)
