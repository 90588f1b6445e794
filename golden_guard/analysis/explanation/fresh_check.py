"""Checks a fix of the C on inputs that no scene has, since a wrong edit can pass every scene."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import other_builds
from golden_guard.analysis.hunting import Hunter
from golden_guard.analysis.search import generate
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.forkserver.fork_server import ForkServer
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline
from golden_guard.vectors.model import FrozenScene

LEAST_INPUTS, MOST_INPUTS = 20, 200
_AT_ONCE = 10
_NO_SHRINKING = Deadline(0)


class FreshCheck:
    def __init__(
        self, context: AnalysisContext, scenes: Sequence[FrozenScene], seconds: float
    ) -> None:
        """One check goes on for `seconds`, once it has tried the least number of inputs."""
        self._context, self._scenes, self._seconds = context, scenes, seconds
        self._refuting: list[Candidate] = []  # what an earlier edit failed on, to be tried first

    def inputs_passed(self, files: Mapping[Path, bytes]) -> int | None:
        """Build these very files, and return on how many fresh inputs they hold, if on enough."""
        context = self._context
        with suppress(BuildError), progress.working("checking an edit on fresh inputs"):
            server, layout = context.builder.build(files), context.builder.case_layout(0)
            if not self.passes(server):
                return None
            hunter = Hunter(
                server,
                layout,
                context.vectors,
                context.domain,
                context.oracle,
                deadline=_NO_SHRINKING,
            )
            if self._refuting and hunter.consider(self._refuting):
                return None
            stream, inputs = islice(self._candidates(), MOST_INPUTS), 0
            repeated, end = hunter.tried, Deadline.after(self._seconds)
            while not hunter.found and (batch := list(islice(stream, _AT_ONCE))):
                hunter.consider(batch)
                inputs = hunter.tried - repeated - hunter.ill_conditioned - hunter.known
                if end.is_past and inputs >= LEAST_INPUTS:
                    break
            self._refuting += [candidate for candidate, _ in hunter.found]
            if not hunter.found and inputs >= LEAST_INPUTS:
                return inputs
        return None

    def passes(self, server: ForkServer) -> bool:
        return other_builds.passes(server, self._context.builder.case_layout(0), self._scenes)

    def _candidates(self) -> Iterator[Candidate]:
        """Yield aimed and generated inputs by turns, so that a short check has both kinds."""
        aims = self._context.aims
        generated = generate.candidates(self._context.domain, aims.levels)
        for aimed in aims.candidates():
            yield from (aimed, next(generated))
        yield from generated
