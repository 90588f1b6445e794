"""Edits the reference until it gives the C's outputs, on the scenes and on fresh inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import python_edits
from golden_guard.analysis.explanation.closeness import Target, Values, given_by_c
from golden_guard.analysis.explanation.fresh_check import LEAST_INPUTS
from golden_guard.analysis.explanation.python_edits import PythonEdit
from golden_guard.analysis.explanation.python_mistakes import Rank
from golden_guard.analysis.search import generate
from golden_guard.analysis.search.oracle import Oracle
from golden_guard.model.distance import gap, peak, within
from golden_guard.model.dtypes import Array, Number, is_float
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.reference.edited import EditedReference, Survey
from golden_guard.reference.failure import Failed
from golden_guard.reference.rounding import LEAST_SHARE
from golden_guard.results.measures import Edit, FurtherChange, Suspect
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.vectors import bounds
from golden_guard.vectors.model import FrozenScene

MOST_EDITS = 3  # that are made together
MOST_INPUTS = 60  # fresh ones
_MOST_CHECKED = 5  # edits that give the C's outputs on every scene
_MOST_KEPT = 3  # edits that help, after each of which the search goes on
_HELPS = 0.9  # An edit helps if it leaves at most this share of the distance.
_UNEXPLAINED = 0.1  # the most of a failed scene's error that an edit may leave
_NEGLIGIBLE = 1e-3  # of what an edit moves a value by
_DOUBTFUL = 0.4  # the most of the scenes, on which it is worth measuring an edit's rounding
_SHARE_TO_CHECK = 0.05  # of the time, for each edit

_Edits = tuple[PythonEdit, ...]  # each of the sources that those before it leave


class _Seen(NamedTuple):
    """An input, with the unedited reference's outputs and the C's."""

    case: FrozenScene
    got: Values
    fails: bool = False


class PythonLikeSearch:
    def __init__(
        self,
        context: AnalysisContext,
        failed: Sequence[FrozenScene],
        passed: Sequence[FrozenScene],
        reference: EditedReference,
        survey: Survey,
    ) -> None:
        self._context, self._reference, self._survey = context, reference, survey
        self._server = context.builder.unedited
        self._scenes = [seen._replace(fails=True) for seen in self._seen(failed)]
        self._can_search = bool(
            self._scenes
        )  # If not, the C crashes, and gives nothing to imitate.
        self._scenes += self._seen(passed)
        self._fresh: list[_Seen] | None = None
        self._distances: dict[_Edits, float] = {}
        self._imitating: list[_Edits] = []  # these give the C's outputs on every scene
        self.like: Edit | None = None

    @property
    def suspects(self) -> list[Suspect]:
        return [
            Suspect(display_path(edit.path), edit.line, edit.line_text, edit.change)
            for edits in self._imitating
            for edit in edits
        ]

    @property
    def sources(self) -> dict[Path, str]:
        """The edited modules that come nearest to the C, if any give its outputs on the scenes."""
        return _sources(self._imitating[0]) if self._imitating else {}

    @property
    def replaced(self) -> list[tuple[Number, Number]]:
        """The numbers that those edits replace, each with the one in its place."""
        edits = self._imitating[0] if self._imitating else ()
        return [numbers for edit in edits if (numbers := edit.numbers)]

    def run_likely(self, deadline: Deadline) -> None:
        """Try one edit at a time."""
        if self._can_search:
            self._try_after((), deadline)

    def run_further(self, deadline: Deadline, suspects: Sequence[Suspect]) -> None:
        """Try two edits of a suspect line. Then keep any edit that helps, and look for another."""
        if not self._can_search or self._imitating:
            return
        lines = {(each.file, each.line) for each in suspects}

        def is_on_a_suspect(edit: PythonEdit) -> bool:
            is_there = (display_path(edit.path), edit.line) in lines
            return is_there and edit.mistake.rank <= Rank.STRUCTURE

        early = deadline.share(0.4)
        for edits in [each for each in self._distances if is_on_a_suspect(each[0])]:
            self._try_after(edits, early, is_on_a_suspect)
        self._go_on_from((), deadline)

    def _go_on_from(self, kept: _Edits, deadline: Deadline) -> None:
        start = self._distances.get(kept) or self._target.distance(self._scenes[0].case.expected)
        helping = [e for e, d in self._distances.items() if e[:-1] == kept and d <= _HELPS * start]
        ranked = sorted(helping, key=lambda edits: round(self._distances[edits], 2))
        by_place = {edits[-1].place: edits for edits in reversed(ranked)}
        best = [edits for edits in ranked if edits in by_place.values()][: _MOST_KEPT - len(kept)]
        for edits in best:
            self._try_after(edits, deadline)
        for edits in best[:1] if len(kept) + 2 < MOST_EDITS else ():
            self._go_on_from(edits, deadline)

    def _try_after(
        self, kept: _Edits, deadline: Deadline, only: Callable[[PythonEdit], bool] | None = None
    ) -> None:
        context, first = self._context, self._scenes[0]
        if self.like or deadline.is_past:
            return
        only_in_c = {abs(n) for n in context.c_literals if n} - set(
            map(abs, context.python_literals)
        )
        modules = {
            **context.python_sources,
            **{path: source.encode() for path, source in _sources(kept).items()},
        }
        edits = python_edits.listed(modules, self._survey.entered, sorted(only_in_c))
        for edit in progress.each("editing the Python", list(filter(only, edits))):
            if self.like or deadline.is_past or len(self._imitating) >= _MOST_CHECKED:
                return
            self._reference.edit(_sources((*kept, edit)))
            given = self._outputs(first)
            self._distances[(*kept, edit)] = self._target.distance(given)
            if self._is_alike(first, given):
                self._check((*kept, edit))

    def _check(self, edits: _Edits) -> None:
        """Try the other scenes, and then fresh inputs."""
        doubtful = []
        for seen in self._scenes[1:]:
            if not self._is_alike(seen, given := self._outputs(seen)):
                doubtful.append((seen, given))
            if len(doubtful) > _DOUBTFUL * len(self._scenes):
                return
        with self._context.interpreter.another() as measuring:
            oracle = Oracle(*self._reference.with_a_meter(measuring))
            if not all(_is_rounding(seen, given, oracle) for seen, given in doubtful):
                return
            checked, end = 0, self._context.deadline.share(_SHARE_TO_CHECK)
            for seen in self._fresh_inputs():
                given = self._outputs(seen)
                if not (self._is_alike(seen, given) or _is_rounding(seen, given, oracle)):
                    checked = 0
                    break
                checked += 1
                if checked >= LEAST_INPUTS and end.is_past:
                    break
        if checked < LEAST_INPUTS:
            self._imitating.append(edits)
            return
        first, *others = (FurtherChange(display_path(e.path), e.line, e.change) for e in edits)
        self.like = Edit(first.file, first.line, first.change, checked, also=tuple(others))
        self._imitating.insert(0, edits)

    @cached_property
    def _target(self) -> Target:
        case, got, _ = self._scenes[0]
        return Target(case, self._context.vectors.interface, got)

    def _fresh_inputs(self) -> list[_Seen]:
        if self._fresh is None:
            context = self._context
            candidates = islice(generate.candidates(context.domain, {}), MOST_INPUTS)
            cases = filter(None, map(context.oracle.frozen_case, candidates))
            layout = context.builder.case_layout(0)
            self._fresh = list(self._seen([case for case in cases if layout.has_room_for(case)]))
        return self._fresh

    def _seen(self, cases: Sequence[FrozenScene]) -> Iterator[_Seen]:
        """Yield the cases for which both sides give values."""
        cases = [case for case in cases if not case.refuses]
        with CaseFile(self._context.builder.case_layout(0), cases) as case_file:
            wanted = fork_server.requests(range(len(cases)), is_fresh=True, with_properties=False)
            batch = self._server.run_cases(case_file, wanted, keep=True)
        for number, case in enumerate(cases):
            if (got := given_by_c(batch, number)) is not None:
                yield _Seen(case, got)

    def _outputs(self, seen: _Seen) -> Values | None:
        return self._reference.outputs(seen.case.inputs, seen.case.lengths)

    def _is_alike(self, seen: _Seen, given: Values | None) -> bool:
        """Tell whether the edited reference's outputs are plainly the C's."""
        case, interface = seen.case, self._context.vectors.interface
        got = _shaped(seen, given)
        if given is None or got is None:
            return False
        for output in interface.outputs:
            values, unedited = given[output.name], case.expected[output.name]
            room = np.zeros(values.shape)
            if is_float(output.dtype):
                moved = gap(values, unedited) if values.shape == unedited.shape else peak(values)
                room = np.nan_to_num(LEAST_SHARE * abs(values) + _NEGLIGIBLE * moved, posinf=0)
            if values.shape == unedited.shape and output not in bounds.lacking(case, interface):
                room = np.maximum(room, case.rule(output).allowed(unedited))
            if not within(got[output.name], values, room).all():
                return False
        return _accounts_for(seen, got, given)


def _sources(edits: _Edits) -> dict[Path, str]:
    return {edit.path: edit.source for edit in edits}


def _shaped(seen: _Seen, given: Values | None) -> Values | None:
    """Return the C's outputs in the shapes of the given ones, if they are as many."""
    if given is None or any(given[name].size != seen.got[name].size for name in given):
        return None
    return {name: seen.got[name].reshape(values.shape) for name, values in given.items()}


def _is_rounding(seen: _Seen, given: Values | None, oracle: Oracle) -> bool:
    """Tell whether rounding parts the two. An edit changes how much rounding matters."""
    got = _shaped(seen, given)
    if given is None or got is None or not _accounts_for(seen, got, given):
        return False
    with suppress(FindingsError, Failed):
        case = oracle.with_bounds(replace(seen.case, expected=given, bounds={}), got)
        outputs = oracle.interface.outputs
        passes = all(case.rule(o).passes(got[o.name], given[o.name]) for o in outputs)
        return passes or oracle.explains(case, got)
    return False


def _accounts_for(seen: _Seen, got: Values, given: Values) -> bool:
    """Without this, an edit that changes nothing would imitate a C that is only just wrong."""
    unedited = seen.case.expected
    if not seen.fails or any(got[name].shape != unedited[name].shape for name in got):
        return True
    return _error(got, given) < _UNEXPLAINED * _error(got, unedited)


def _error(got: Mapping[str, Array], expected: Mapping[str, Array]) -> float:
    gaps = (
        np.nan_to_num(gap(got[name], values), posinf=1e100) for name, values in expected.items()
    )
    return sum(float(np.sum(each)) for each in gaps)
