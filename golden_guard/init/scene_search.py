"""The search with which `init` ends: for lengths, for differences, and for what the scenes miss."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.hunting import Hunter
from golden_guard.analysis.proof import holes
from golden_guard.analysis.search.aims import NewScene
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import with_the_largest
from golden_guard.config.c_loading import load_c_side
from golden_guard.init import fitting, lengths
from golden_guard.init.draft import Draft
from golden_guard.init.trial import Bench
from golden_guard.native import toolchain
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.support import progress, scratch
from golden_guard.support.deadline import Deadline, set_after
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding
from golden_guard.support.processes import Cancelled
from golden_guard.support.workers import Workers
from golden_guard.twin import load_twin
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.model import FrozenScene, Vectors

# A difference that is saved turns the twin red, so it must be well past any rounding.
_DOUBT = 16
_MOST_HUNTED = 400  # inputs
_SECONDS_FOR_A_CALL = 1.0  # of the C, in place of the config's timeout
# Of the time that is left when each step begins.
_SHARE_TO_HUNT, _SHARE_TO_AIM, _SHARE_TO_MEASURE, _SHARE_FOR_HOLES = 0.25, 0.4, 0.3, 0.9


@dataclass
class Found:
    scenes: list[NewScene] = field(default_factory=list)
    differences: list[NewScene] = field(default_factory=list)
    failing: list[str] = field(default_factory=list)  # built-in scenes that the C fails
    notes: list[str] = field(default_factory=list)
    obstacle: Finding | None = None  # what kept the C from being searched
    is_complete: bool = False


def search(draft: Draft, bench: Bench, seconds: float) -> Found:
    """Give the draft its lengths, and return the scenes to add. With 0 seconds, no C is run."""
    found = Found()
    try:
        if seconds:
            with _opened(draft, bench, seconds) as context, suppress(Cancelled):
                _Search(draft, bench, context, found).run()
    except FindingsError as error:
        found.obstacle = error.findings[0]
    for size in draft.sizes.keys() - draft.values.keys():
        _take_lengths(draft, lengths.LengthChooser(draft, bench, size, failures=lambda _: None))
    return found


def _take_lengths(draft: Draft, chooser: lengths.LengthChooser) -> list[FrozenScene]:
    chosen = chooser.chosen()
    draft.values[chooser.size] = list(chosen)
    cases = [
        replace(case, name=f"{case.name}@{chooser.size}={length}")
        for length, cases in chosen.items()
        for case in cases
    ]
    fitting.allow_what_is_not_finite(draft, cases)
    return cases


@contextmanager
def _opened(draft: Draft, bench: Bench, seconds: float) -> Iterator[AnalysisContext]:
    """Give the draft as a twin to analyse. Whatever C still runs at the deadline is ended."""
    longest = {name: [lengths.longest_tried(n)] for name, n in draft.sizes.items()}
    layout, deadline = bench.layout(draft), Deadline.after(seconds)
    vectors = regenerate(load_twin(layout, bench.interpreter), None, unedited=False)
    c = load_c_side(layout, vectors.constants)
    c = replace(c, spec=replace(c.spec, timeout=_SECONDS_FOR_A_CALL))
    compiler = toolchain.find(toolchain.chosen(())[0], {}, c.folder)
    with scratch.folder() as folder, Workers() as workers:
        roomy = with_the_largest(_with_values(vectors, longest))
        builder = ServerBuilder(c, roomy, compiler, folder, workers)
        with set_after(seconds, workers.cancelled):
            yield AnalysisContext(
                "", layout, vectors, "", builder, bench.interpreter, bench.measuring, deadline
            )


def _with_values(vectors: Vectors, values: dict[str, list[int]]) -> Vectors:
    sizes = (replace(size, values=tuple(values[size.name])) for size in vectors.interface.sizes)
    return replace(vectors, interface=replace(vectors.interface, sizes=tuple(sizes)))


class _Search:
    def __init__(self, draft: Draft, bench: Bench, context: AnalysisContext, found: Found) -> None:
        self._draft, self._bench, self._context, self._found = draft, bench, context, found
        with progress.working(f"compiling with {context.toolchain.name}"):
            self._server = context.builder.build({})

    def run(self) -> None:
        if self._draft.sizes:
            with progress.working("trying other lengths"):
                self._choose_lengths()
        context, found, hunter = self._context, self._found, self._hunter()
        with progress.working("running the scenes"):
            found.failing = [str(f.scene) for f in hunter.failures(context.vectors.scenes)]
        passing = [scene for scene in context.vectors.scenes if scene.name not in found.failing]
        try:
            stream = islice(context.candidates(), _MOST_HUNTED)
            hunter.hunt(stream, context.deadline.share(_SHARE_TO_HUNT).seconds_left)
            aimed = self._aim(hunter)
            if not (found.failing or hunter.found):
                self._close_holes(hunter, aimed, passing)
        finally:
            found.differences = hunter.scenes
            cases = (context.oracle.frozen_case(new.candidate) for new in found.differences)
            fitting.allow_what_is_not_finite(self._draft, filter(None, cases))

    def _choose_lengths(self) -> None:
        context, draft, hunter = self._context, self._draft, self._hunter()
        scenes = list(context.vectors.scenes)
        for size in draft.sizes:
            chooser = lengths.LengthChooser(
                draft, self._bench, size, hunter.failures, context.array_lengths
            )
            scenes += _take_lengths(draft, chooser)
            self._found.notes += chooser.notes
        vectors = replace(_with_values(context.vectors, draft.values), scenes=tuple(scenes))
        self._context = replace(context, layout=self._bench.layout(draft), vectors=vectors)

    def _aim(self, hunter: Hunter) -> list[FrozenScene]:
        """Add the aimed scenes that the C passes, and return them with their bounds."""
        context, cases = self._context, []
        end = context.deadline.share(_SHARE_TO_AIM)

        def is_sound(candidate: Candidate) -> bool:
            case = None if end.is_past else hunter.passed_case(candidate)
            cases.extend([case] if case else [])
            return case is not None

        with progress.working("aiming scenes at limits and thresholds"):
            for scene in context.aims.lacking(context.vectors.scenes, is_sound):
                self._found.scenes.append(scene)
        return cases

    def _close_holes(
        self, hunter: Hunter, measured: list[FrozenScene], others: Sequence[FrozenScene]
    ) -> None:
        """A scene that there is no time to measure counts as catching nothing."""
        context, end = self._context, self._context.deadline.share(_SHARE_TO_MEASURE)
        for scene in progress.each("measuring the rounding", others):
            if not (end.is_past and measured):
                measured.append(context.oracle.with_bounds(scene))
        end = context.deadline.share(_SHARE_FOR_HOLES)
        self._found.scenes += holes.closing_scenes(context, hunter, hunter.passed(measured), end)
        self._found.is_complete = not end.is_past

    def _hunter(self) -> Hunter:
        context = self._context
        return Hunter(
            self._server,
            context.builder.case_layout(0),
            replace(context.vectors, scenes=context.vectors.scenes[:1]),
            context.domain,
            context.oracle,
            doubt=_DOUBT,
            deadline=context.deadline,
        )
