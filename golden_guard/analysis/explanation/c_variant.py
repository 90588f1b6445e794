"""The C with some patches applied, and what further patches would make of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import patch
from golden_guard.analysis.explanation.closeness import FAR, Target, given_by_c
from golden_guard.analysis.explanation.patch import Patch
from golden_guard.analysis.mutation.listing import Listing
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.model.dtypes import Array
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.native.forkserver.server_builder import Rebuild
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

_MEASURED = 4  # failed scenes, on which a distance is taken
_CLOSER = 0.95  # Mutants that leave at most this share of the first scene's distance
_MOST_FOLLOWED = 8  # are tried on the other scenes, up to so many of a batch.


@frozen
class Trial:
    """What became of the scenes with one more patch."""

    patch: Patch
    distance: float
    passes: bool = False  # every scene
    errors: Array | None = None


class Variant:
    def __init__(
        self,
        context: AnalysisContext,
        scenes: Sequence[FrozenScene],
        failing: int,
        patches: tuple[Patch, ...] = (),
    ) -> None:
        """The first `failing` scenes fail. The context builds the C with `patches`, in turn."""
        self.context, self.patches = context, patches
        self.scenes, self._failing = list(scenes), failing
        interface = context.vectors.interface
        self.targets = [
            None if scene.refuses else Target(scene, interface, scene.expected)
            for scene in scenes[: min(failing, _MEASURED)]
        ]
        self.likeness: dict[Mutant, float] = {}  # of what each mutant moves, to what is wrong

    @cached_property
    def start(self) -> Trial:
        """The trial of no further patch."""
        return self.trial((), self.unpatched)

    def files_with(self, more: Patch) -> dict[Path, bytes]:
        """Return the files that differ from the user's, once this patch is added."""
        files = self.context.builder.files
        edited = {each[0].source.path for each in self.patches}
        path = more[0].source.path
        return {**{p: files[p] for p in edited}, path: patch.applied(files[path], more)}

    def with_patch(self, more: Patch) -> Variant:
        builder = self.context.builder.with_files(self.files_with(more))
        context, patches = replace(self.context, builder=builder), (*self.patches, more)
        scenes = self.scenes[: self._failing]
        batch = self._built(more, range(self._failing))
        still = [s for n, s in enumerate(scenes) if batch is None or not batch.excess[n] <= 1]
        others = [scene for scene in self.scenes if not any(scene is each for each in still)]
        return Variant(context, [*still, *others], max(len(still), 1), patches)

    def try_patches(self, patches: Sequence[Patch]) -> list[Trial]:
        """Build the C with each patch, and run it."""

        def attempt(more: Patch) -> Trial:
            batch = self._built(more, range(len(self.targets)))
            if batch is None:
                return Trial(more, FAR)
            return self.trial(more, batch)

        self.unpatched  # noqa: B018 (It compiles on the workers, so no worker may ask first.)
        return self.context.builder.workers.each(attempt, patches)

    @cached_property
    def _rebuild(self) -> Rebuild:
        return self.context.builder.rebuilder()

    @cached_property
    def unpatched(self) -> BatchResult:
        cases = CaseFile(self.context.builder.case_layout(0), self.scenes)
        wanted = fork_server.requests(range(len(cases)), is_fresh=True)
        return self._rebuild({}, ()).run_cases(cases, wanted, keep=True)

    def _built(self, more: Patch, numbers: Sequence[int]) -> BatchResult | None:
        """Run these scenes with the patch, and all of them if those pass."""
        cases, limit = self.unpatched.case_file, self.unpatched.cpu_limit
        with suppress(BuildError):
            server = self._rebuild(self.files_with(more), more[0].source.units)
            for chosen in (numbers, range(len(self.scenes))):
                wanted = fork_server.requests(chosen, is_fresh=True)
                batch = server.run_cases(cases, wanted, keep=True, cpu_seconds=limit)
                if not np.all(batch.excess <= 1):
                    break
            return batch
        return None

    def trial(self, more: Patch, batch: BatchResult) -> Trial:
        distances, errors = [], []
        for number, target in enumerate(self.targets):
            values, fails = given_by_c(batch, number), not batch.excess[number] <= 1
            # A failure that is no matter of values, such as a stray write, counts as one too.
            distances.append(fails * (0.01 + (target.distance(values) if target else FAR)))
            errors.append(target.errors(values) if target else np.zeros(0))
        whole = [each for each in errors if each is not None]
        passes = len(batch.excess) == len(self.scenes) and bool(np.all(batch.excess <= 1))
        joined = np.concatenate(whole) if len(whole) == len(errors) else None
        return Trial(more, float(np.mean(distances)), passes, joined)


class Woven:
    """One program that has many mutants of a variant."""

    def __init__(self, variant: Variant, listing: Listing, mutants: Sequence[Mutant]) -> None:
        builder = variant.context.builder.with_files({})  # The runner chooses how it optimises.
        self._variant = variant
        self._runner = runner = MutantRunner(
            builder, listing, mutants, variant.scenes, is_wrong=True
        )
        # After a crash, which sites were reached is not known for sure.
        reached = runner.scenes.reached[0] | (variant.start.errors is None)
        woven = filter(runner.is_woven, mutants)
        self.mutants = [mutant for mutant in woven if mutant.site and reached[mutant.site.number]]
        self.singles: list[Patch] = [(m,) for m in mutants if not runner.is_woven(m)]

    def trials(self, mutants: Sequence[Mutant]) -> Iterator[Trial]:
        """Run each mutant on the first scene, and those that help there on all."""
        variant, runner = self._variant, self._runner
        distances, passing = self._on_the_first_scene(mutants)
        every = range(len(variant.scenes))
        wanted = fork_server.requests(every, enough=1, is_fresh=runner.is_stateful)
        for mutant, batch in runner.run_cases(runner.scenes, dict.fromkeys(passing, wanted)):
            if np.all(batch.excess <= 1):
                yield Trial((mutant,), 0.0, passes=True)
            else:
                distances[mutant] = -float(np.argmin(batch.excess <= 1))
        followed = sorted(distances, key=lambda mutant: distances[mutant])[:_MOST_FOLLOWED]
        wanted = fork_server.requests(range(len(variant.targets)), is_fresh=True)
        requests = dict.fromkeys(followed, wanted)
        for mutant, batch in runner.run_cases(runner.scenes, requests, keep=True):
            yield variant.trial((mutant,), batch)

    def _on_the_first_scene(
        self, mutants: Sequence[Mutant]
    ) -> tuple[dict[Mutant, float], list[Mutant]]:
        """Return the mutants that come closer, with their distances, and those that pass."""
        variant, runner, target = self._variant, self._runner, self._variant.targets[0]
        unpatched = given_by_c(variant.unpatched, 0)
        before = target.errors(unpatched) if target else None
        start = target.distance(unpatched) if target else FAR
        distances, passing = {}, []
        requests = dict.fromkeys(mutants, fork_server.requests([0]))
        for mutant, batch in runner.run_cases(runner.scenes, requests, keep=True):
            values = given_by_c(batch, 0)
            if batch.excess[0] <= 1:
                passing.append(mutant)
            elif target and (distance := target.distance(values)) < _CLOSER * start:
                distances[mutant] = distance
            if target and before is not None and (after := target.errors(values)) is not None:
                variant.likeness[mutant] = _likeness(before, after)
        return distances, passing


def _likeness(before: Array, after: Array) -> float:
    """Return how alike a mutant's effect is to the failure, in which values move and how."""
    moved, wrong = np.abs(after - before) > 1, np.abs(before) > 1
    if not np.any(moved & wrong):
        return 0.0
    overlap = np.count_nonzero(moved & wrong) / np.count_nonzero(moved | wrong)
    ratios = np.arcsinh((after - before)[moved & wrong] / before[moved & wrong])
    steadiness = abs(ratios.mean()) / np.sqrt(np.mean(ratios**2))
    return float(overlap * (0.5 + 0.5 * steadiness))
