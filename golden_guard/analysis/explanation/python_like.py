"""Edits the reference until it gives the C's outputs, on the scenes and on fresh inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import python_edits
from golden_guard.analysis.explanation.c_fix import LEAST_INPUTS
from golden_guard.analysis.explanation.python_edits import PythonEdit
from golden_guard.analysis.search import generate
from golden_guard.model.distance import gap, within
from golden_guard.model.dtypes import Array, is_float
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.reference.edited import EditedReference
from golden_guard.reference.rounding import LEAST_SHARE
from golden_guard.results.measures import Edit
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline
from golden_guard.support.files import display_path
from golden_guard.vectors.model import FrozenScene

_MOST_INPUTS = 60  # fresh ones
_UNEXPLAINED = 0.1  # the most of a scene's error that an edit may leave


class _Seen(NamedTuple):
    """An input, with the unedited reference's outputs and the C's."""

    case: FrozenScene
    got: Mapping[str, Array]


class PythonLikeSearch:
    def __init__(self, context: AnalysisContext, failed: Collection[str]) -> None:
        self._context, self._failed = context, failed
        self._fresh: list[_Seen] | None = None
        self.like: Edit | None = None
        self.suspects: list[PythonEdit] = []  # these give the C's outputs on every scene

    def run(self, deadline: Deadline) -> None:
        context = self._context
        self._server = context.builder.build({})
        usable = (s for s in context.vectors.scenes if not s.criteria.known_difference)
        scenes = sorted(self._seen([s for s in usable if not s.refuses]), key=self._telling_first)
        if not (scenes and scenes[0].case.name in self._failed):
            return  # The C crashes, or gives other lengths, so there are no values to imitate.
        only_in_c = {abs(n) for n in context.c_literals if n} - set(
            map(abs, context.python_literals)
        )
        edits = python_edits.listed(context.python_sources, sorted(only_in_c))
        with context.interpreter.another() as interpreter:
            reference = EditedReference(context.oracle.reference, interpreter)
            for edit in progress.each("editing the Python", edits):
                if self.like or deadline.is_past:
                    break
                reference.edit(edit.path, edit.source)
                if all(self._is_alike(reference, seen) for seen in scenes):
                    self._check(reference, edit)

    def _check(self, reference: EditedReference, edit: PythonEdit) -> None:
        fresh = self._fresh_inputs()
        if len(fresh) >= LEAST_INPUTS and all(self._is_alike(reference, seen) for seen in fresh):
            self.like = Edit(display_path(edit.path), edit.node.lineno, edit.change, len(fresh))
            self.suspects.insert(0, edit)
        else:
            self.suspects.append(edit)

    def _telling_first(self, seen: _Seen) -> tuple[bool, int]:
        return seen.case.name not in self._failed, sum(v.size for v in seen.case.inputs.values())

    def _fresh_inputs(self) -> list[_Seen]:
        if self._fresh is None:
            context = self._context
            candidates = islice(generate.candidates(context.domain, {}), _MOST_INPUTS)
            cases = filter(None, map(context.oracle.frozen_case, candidates))
            layout = context.builder.case_layout(0)
            self._fresh = list(self._seen([case for case in cases if layout.has_room_for(case)]))
        return self._fresh

    def _seen(self, cases: Sequence[FrozenScene]) -> Iterator[_Seen]:
        """Yield the cases for which the C gives outputs of the right lengths."""
        with CaseFile(self._context.builder.case_layout(0), cases) as case_file:
            wanted = fork_server.requests(range(len(cases)), is_fresh=True)
            batch = self._server.run_cases(case_file, wanted, keep=True)
        for number, case in enumerate(cases):
            reading = batch.reading(number)
            is_sized = all(case.lengths[name] == n for name, n in reading.counts.items())
            got = {name: reading.output_like(name, v) for name, v in case.expected.items()}
            whole = {name: values for name, values in got.items() if values is not None}
            if is_sized and reading.refused is False and len(whole) == len(got):
                yield _Seen(case, whole)

    def _is_alike(self, reference: EditedReference, seen: _Seen) -> bool:
        case, got = seen
        given = reference.outputs(case.inputs, case.lengths)
        if given is None or any(given[name].shape != got[name].shape for name in got):
            return False
        # Without this, an edit that changes nothing would imitate a C that is only just wrong.
        if case.name in self._failed and _error(got, given) >= _UNEXPLAINED * _error(
            got, case.expected
        ):
            return False
        outputs = self._context.vectors.interface.outputs
        shares = {o.name: LEAST_SHARE * is_float(o.dtype) for o in outputs}
        if all(
            within(got[n], v, shares[n] * np.nan_to_num(abs(v), posinf=0)).all()
            for n, v in given.items()
        ):
            return True
        edited = replace(self._context.oracle.with_bounds(case), expected=given)
        if all(edited.rule(o).passes(got[o.name], given[o.name]) for o in outputs):
            return True
        return self._context.oracle.explains(edited, got)


def _error(got: Mapping[str, Array], expected: Mapping[str, Array]) -> float:
    gaps = (
        np.nan_to_num(gap(got[name], values), posinf=1e100) for name, values in expected.items()
    )
    return sum(float(np.sum(each)) for each in gaps)
