"""Edits the C until it passes. Where one patch only helps, it is kept and another is sought."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import c_storage, fitting, patch
from golden_guard.analysis.explanation.c_numbers import KnownNumbers, WrittenNumbers
from golden_guard.analysis.explanation.c_variant import Trial, Variant
from golden_guard.analysis.explanation.fresh_check import FreshCheck
from golden_guard.analysis.explanation.patch import Patch
from golden_guard.analysis.explanation.repairs import Repairs
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.model.dtypes import Array, Number
from golden_guard.results.measures import Edit, Step, Suspect
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.groups import grouped
from golden_guard.vectors.model import FrozenScene

MOST_PATCHES = 3  # in one fix
_MOST_CHECKED = 4  # of the patches that pass the scenes, from one kind of search
_MOST_KEPT = 2  # patches that help, after each of which the search goes on
_BUILDS_AT_ONCE = 6
_HELPS = 0.9  # A patch helps if it leaves at most this share of the distance,
_HELPS_MUCH = 0.5  # and its line is a suspect if it leaves at most this share.
_ALIKE = 0.8  # from which a mutant's effect resembles the failure
_SHARE_TO_CHECK = 0.05  # of the time, for each fix


class CFixSearch:
    def __init__(
        self,
        context: AnalysisContext,
        failed: Sequence[FrozenScene],
        passed: Sequence[FrozenScene],
        known: KnownNumbers,
    ) -> None:
        self._context, self._known = context, known
        scenes = [*failed, *passed]
        self._check = FreshCheck(context, scenes, _SHARE_TO_CHECK * context.deadline.seconds_left)
        forgotten = WrittenNumbers(context.targets, known, context.c_literals).only_in_python
        self._root = Variant(context, scenes, len(failed), Repairs(known.scalars, forgotten))
        self._trials: dict[Variant, list[Trial]] = {}
        self._tried: set[tuple[Variant, tuple[tuple[object, int, str], ...]]] = set()
        self._replaced: Sequence[tuple[Number, Number]] = ()
        self._suspects: list[tuple[str, int]] = []
        self.fix: Edit | None = None
        self.fixed: list[Suspect] = []  # its lines

    def require_a_failure(self) -> None:
        if self._check.passes(self._context.builder.rebuilder()({}, ())):
            fact = "the C passes when it is built from a copy of its files."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="copy-passes"))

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
        root = self._root
        self._go_on_from(root, _HELPS_MUCH, deadline)
        types, numbers = c_storage.patches(self._context.targets), self._numbers(root).unlikely()
        rest = sorted([*types, *root.singles, *numbers], key=lambda each: self._rank(each)[0])
        self._try_built(root, rest, deadline.share(0.5))
        self._go_on_from(root, _HELPS, deadline)
        self._try_built(root, rest, deadline)

    @property
    def passing(self) -> list[Suspect]:
        """The lines at which one patch passes the scenes, each with that patch."""
        trials = [trial for trial in self._trials.get(self._root, ()) if trial.passes]
        return [
            replace(suspect(trial.patch[0]), change=patch.described(trial.patch))
            for trial in sorted(trials, key=lambda trial: self._rank(trial.patch))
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
        for mutants in self._suspects_first(variant):
            if not self.fix:
                self._consider(variant, variant.try_woven(mutants))
        self._try_built(variant, numbers.likely(), deadline.share(0.4))
        if (
            self.fix
            or deadline.is_past
            or (errors := variant.start.errors) is None
            or not errors.any()
        ):
            return

        def measure(patches: Sequence[Patch]) -> list[Array | None]:
            return [trial.errors for trial in variant.try_patches(patches)]

        with progress.working("solving for the C's coefficients"):
            for roundings in fitting.fitted(numbers.adjustable(), errors, measure):
                self._try_built(variant, roundings, deadline, at_once=2)
                if self.fix:
                    return

    def _suspects_first(self, variant: Variant) -> Iterator[list[Mutant]]:
        names = {source: display_path(source.path) for source in variant.context.targets}
        by_suspicion = grouped(
            variant.listing.mutants, lambda m: (names[m.source], m.line) in self._suspects
        )
        return filter(None, map(by_suspicion.get, (True, False)))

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
            self._go_on_from(further, _HELPS_MUCH, deadline)

    def _helping(self, variant: Variant, share: float) -> list[Trial]:
        trials = [trial for trial in self._trials.get(variant, ()) if not trial.passes]
        helping = [trial for trial in trials if trial.distance <= share * variant.start.distance]
        return sorted(helping, key=lambda t: (round(t.distance, 3), patch.size(t.patch)))

    def _numbers(self, variant: Variant) -> WrittenNumbers:
        return WrittenNumbers(variant.context.targets, self._known, variant.context.c_literals)

    def _try_built(
        self,
        variant: Variant,
        patches: Iterable[Patch],
        deadline: Deadline,
        at_once: int = _BUILDS_AT_ONCE,
    ) -> None:
        waiting = self._untried(variant, patches)
        with progress.working("building edits of the C"):
            while not (self.fix or deadline.is_past) and (batch := list(islice(waiting, at_once))):
                self._consider(variant, variant.try_patches(batch))

    def _untried(self, variant: Variant, patches: Iterable[Patch]) -> Iterator[Patch]:
        for each in patches:
            key = variant, tuple((m.source.path, m.start, m.text) for m in each)
            if key not in self._tried:
                self._tried.add(key)
                yield each

    def _consider(self, variant: Variant, trials: Iterable[Trial]) -> None:
        """Note the trials, and check the likeliest patches among those that pass the scenes."""
        new = list(trials)
        self._trials.setdefault(variant, []).extend(new)
        passing = sorted((trial.patch for trial in new if trial.passes), key=self._rank)
        for last in passing[:_MOST_CHECKED]:
            for way in (*self._at_the_definition(variant, last), last):
                if not self.fix:
                    self.fix = self._checked(variant, way)

    def _rank(self, more: Patch) -> tuple[int, float]:
        """A later line can often make up for a mistake, so the traced line comes first."""
        place = display_path(more[0].source.path), more[0].line
        return [*self._suspects, place].index(place), patch.size(more)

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
        inputs = self._check.inputs_passed(files)
        if inputs is None:
            return None
        first, *others = (
            Step(display_path(each[0].source.path), each[0].line, patch.described(each))
            for each in (*variant.patches, last)
        )
        self.fixed = [suspect(each[0]) for each in (*variant.patches, last)]
        diff = patch.unified(self._context.builder.files, files)
        return Edit(first.file, first.line, first.change, inputs, diff, tuple(others))


def suspect(mutant: Mutant) -> Suspect:
    return Suspect(display_path(mutant.source.path), mutant.line, mutant.line_text)
