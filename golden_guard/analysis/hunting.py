"""Inputs on which the Python and the C disagree, one for each cause."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np

from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.aims import NewScene
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.analysis.search.oracle import DOUBT, Oracle
from golden_guard.model.distance import gap, peak, within
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Output
from golden_guard.native.forkserver import fork_server, stray_reads
from golden_guard.native.forkserver.case_files import CaseFile, CaseLayout
from golden_guard.native.forkserver.fork_server import BatchResult, ForkServer
from golden_guard.support import progress, words
from golden_guard.support.deadline import NEVER, Deadline
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.vectors import bounds
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict import endings, memory, parity, state
from golden_guard.verdict.diagnosis.evidence import Sample

CLEARLY = 3  # times the tolerance: a narrower failure might be lost on another machine
# Batches grow while they are quick, so that a slow reference does not run far past its time.
_MOST_AT_ONCE, _SECONDS_A_BATCH = 64, 0.25
_MOST_FAILURES_AT_ONCE = 2  # since each may be a hang
_ROOM = 0.5  # of a bound, past which another build might fail a new scene
_SECONDS_TO_SHRINK = 5  # each cause
_LARGE_SHARE = 40  # an input is large from this part of its range on: an overflow needs such values
_QUANTISATION_STEPS = 4  # integers that are no further off than this were only rounded differently

_OUT_OF_RANGE = "If the firmware never gets such an input, declare the input's `range`."
_NARROW = "That is only just past the tolerance: the C may pile up rounding, as in a long sum."
_QUIET = "On a quiet signal, integers are off by a step or so. Use `rms` with an `abs` of that."
_UNSTEADY = "the C fails on an input after other inputs, and passes it in a new process."


@frozen
class _Failure:
    finding: Finding
    names: frozenset[str]  # of what is wrong
    got: dict[str, Array] | None  # None: it is more than values that differ
    case: FrozenScene
    excess: float = math.inf


@dataclass
class Cause:
    finding: Finding
    names: frozenset[str]
    traits: frozenset[str]  # what an input needs in order to show it
    candidate: Candidate | None  # None: a scene declares it as a known difference


class Hunter:
    """Two failures share a cause if they are of one kind, have a wrong name in common, and one
    has all the traits of the other: a gap, a large value or a negative one in the same input."""

    def __init__(
        self,
        server: ForkServer,
        layout: CaseLayout,
        vectors: Vectors,
        domain: Domain,
        oracle: Oracle,
        doubt: float = DOUBT,
        deadline: Deadline = NEVER,
    ) -> None:
        """`doubt` is how many times its measured bound a difference must be, to count as real."""
        self._doubt, self._deadline = doubt, deadline
        self._server, self._layout, self._vectors = server, layout, vectors
        self._domain, self.oracle = domain, oracle
        self.causes: list[Cause] = []
        self.tried = self.unanswered = self.ill_conditioned = self.known = 0
        batch = self._run(vectors.scenes, is_fresh=True)
        self._cpu_limit = batch.cpu_limit
        for number, scene in enumerate(vectors.scenes):
            is_known = scene.criteria.known_difference and not scene.refuses
            if is_known and (failure := self._failure(batch, number)):
                self.causes.append(Cause(failure.finding, failure.names, self._traits(scene), None))

    @property
    def found(self) -> list[tuple[Candidate, Finding]]:
        return [(cause.candidate, cause.finding) for cause in self.causes if cause.candidate]

    @property
    def scenes(self) -> list[NewScene]:
        return [NewScene(candidate, _catches(finding)) for candidate, finding in self.found]

    def failures(self, cases: Sequence[FrozenScene]) -> list[Finding]:
        """Return what the C really gets wrong in these scenes. The first that hangs is the last."""
        found: list[Finding] = []
        while cases and not any(finding.kind is Kind.TIMEOUT for finding in found):
            batch = self._run(cases, enough=_MOST_FAILURES_AT_ONCE, is_fresh=True)
            ran = int(np.count_nonzero(batch.results["state"] != fork_server.SKIPPED))
            failed = filter(None, (self._failure(batch, number) for number in range(ran)))
            real = filter(self._is_real, failed)
            found += [replace(failure.finding, scene=failure.case.name) for failure in real]
            cases = cases[ran:]
        return found

    def passed(self, cases: Sequence[FrozenScene]) -> list[FrozenScene]:
        """Return those of the scenes, which have their bounds, that the C passes."""
        return list(compress(cases, self._run(cases, is_fresh=True).excess <= 1))

    def passed_case(self, candidate: Candidate, is_final: bool = True) -> FrozenScene | None:
        """Return the input as a scene with its bounds, if the C passes it and any build would.

        Unless it `is_final`, rounding is not measured only to tell what other builds would do.
        """
        case = self._answered([candidate]).get(candidate)
        if not (case and self.oracle.can_be_frozen(case)):
            return None
        case = self.oracle.with_bounds(case)
        batch = self._run([case], self._cpu_limit)
        if batch.excess[0] > 1:
            return None
        got, roomy = batch.reading(0), {}
        for output in (o for o in self._vectors.interface.outputs if is_float(o.dtype)):
            expected, allowed = case.expected[output.name], case.rule(output).allowed
            values = got.output_like(output.name, expected)
            if values is not None and np.all(within(values, expected, _ROOM * allowed(expected))):
                roomy[output.name] = values
            elif output.name in case.bounds:
                return None
        return None if (is_final or case.bounds) and self.oracle.is_fragile(case, roomy) else case

    def hunt(self, stream: Iterator[Candidate], seconds: float) -> None:
        """Try inputs until they run out, or the time does."""
        end, size = Deadline.after(seconds), 1
        with progress.working("hunting, in seconds", round(seconds)) as task:
            while not end.is_past and (batch := list(islice(stream, size))):
                quick = Deadline.after(_SECONDS_A_BATCH)
                self.consider(batch)
                size = max(size // 2, 1) if quick.is_past else min(2 * size, _MOST_AT_ONCE)
                task.done = min(int(seconds - end.seconds_left), task.total)

    def consider(self, candidates: Sequence[Candidate]) -> int:
        """Try these inputs, and return how many show a real difference that no scene declares."""
        cases = self._answered(candidates)
        self.unanswered += len(candidates) - len(cases)
        # Each input that hangs costs time.
        is_slow = any(cause.finding.kind is Kind.TIMEOUT for cause in self.causes)
        tried, failures = self._failures(cases, enough=is_slow)
        self.tried += tried
        return sum(1 for candidate, failure in failures if self._look_into(candidate, failure))

    def _look_into(self, candidate: Candidate, failure: _Failure) -> bool:
        kind, traits = failure.finding.kind, self._traits(failure.case)
        alike = [c for c in self.causes if c.finding.kind is kind and c.traits <= traits]
        new = failure.names.difference(*(cause.names for cause in alike))
        if not new:
            is_known = all(cause.candidate is None for cause in alike)
            if is_known:
                self.known += 1
            return not is_known
        if not self._is_real(failure):
            self.ill_conditioned += 1
            return False
        if not self._alone(failure.case, self._cpu_limit):
            finding = Finding(Kind.STATE, _UNSTEADY, state.HINT, code="state-leaks")
            finding = replace(finding, input=candidate.body)
            self._add(Cause(finding, frozenset([""]), frozenset(), candidate))
            return True
        for step in reversed(self._shrinking_steps(candidate, failure, new)):
            case = self.oracle.frozen_case(step)
            last = case and self._alone(case, self._server.c.spec.timeout)
            if last and last.finding.kind is kind:
                hint = last.finding.hint or (_NARROW if last.excess < CLEARLY else _OUT_OF_RANGE)
                finding = replace(last.finding, hint=hint, input=step.body)
                self._add(Cause(finding, last.names | new, self._traits(last.case), step))
                return True
            if kind is Kind.TIMEOUT:  # it is only slow
                self._cpu_limit = self._server.c.spec.timeout
                break
        return False

    def _add(self, new: Cause) -> None:
        for old in (cause for cause in self.causes if cause.finding.kind is new.finding.kind):
            was, now = old.traits, new.traits
            # Shrinking may end on either sign, unless the scene of a known difference has set it.
            if old.candidate:
                was, now = (frozenset(t for t in ts if "negative" not in t) for ts in (was, now))
            is_simpler = old.candidate and now < was
            if old.names & new.names and (is_simpler or was <= now):
                old.names, old.traits = old.names | new.names, old.traits & new.traits
                if is_simpler:
                    old.finding, old.candidate = new.finding, new.candidate
                return
        self.causes.append(new)

    def _shrinking_steps(
        self, candidate: Candidate, failure: _Failure, names: frozenset[str]
    ) -> list[Candidate]:
        kind = failure.finding.kind
        end = Deadline.after(min(_SECONDS_TO_SHRINK, self._deadline.seconds_left / 8))

        def choose(offers: dict[int, list[Candidate]]) -> dict[int, Candidate]:
            cases = self._answered([] if end.is_past else offers[0])
            for offer, its in self._failures(cases, enough=kind is Kind.TIMEOUT)[1]:
                is_alike = its.finding.kind is kind and its.names & names
                if is_alike and its.excess >= min(failure.excess, CLEARLY) and self._is_real(its):
                    return {0: offer}
            return {}

        return shrinking.shrunk({0: candidate}, self._domain, choose)[0]

    def _is_real(self, failure: _Failure) -> bool:
        if failure.names & set(self._vectors.interface.counts):
            return self.oracle.rounding(failure.case).is_steady
        return not (failure.got and self.oracle.explains(failure.case, failure.got, self._doubt))

    def _answered(self, candidates: Sequence[Candidate]) -> dict[Candidate, FrozenScene]:
        cases = {candidate: self.oracle.frozen_case(candidate) for candidate in candidates}
        return {c: case for c, case in cases.items() if case and self._layout.has_room_for(case)}

    def _failures(
        self, cases: dict[Candidate, FrozenScene], enough: bool
    ) -> tuple[int, Iterator[tuple[Candidate, _Failure]]]:
        """Run the cases. Return how many were run, and those that failed."""
        is_fresh = self._server.c.spec.stateful
        batch = self._run([*cases.values()], self._cpu_limit, is_fresh=is_fresh, enough=enough)
        count = np.count_nonzero(batch.results["state"] != fork_server.SKIPPED)
        judged = ((candidate, self._failure(batch, n)) for n, candidate in enumerate(cases))
        return int(count), ((candidate, failure) for candidate, failure in judged if failure)

    def _alone(self, case: FrozenScene, seconds: float) -> _Failure | None:
        return self._failure(self._run([case], seconds, listen=True), 0)

    def _run(
        self, cases: Sequence[FrozenScene], limit: float = math.inf, listen: bool = False, **on: int
    ) -> BatchResult:
        """Run the cases within a limit on each one's seconds. `on` sets fields of the requests."""
        wanted = fork_server.requests(range(len(cases)), with_properties=False, **on)
        with CaseFile(self._layout, cases) as file:
            ran = self._server.run_cases(file, wanted, keep=True, listen=listen, cpu_seconds=limit)
            return stray_reads.marked(ran, self._server, limit)

    def _failure(self, batch: BatchResult, number: int) -> _Failure | None:
        """Judge a run. Bounds are measured only for one that fails without them."""
        if batch.excess[number] <= 1:
            return None
        reading, case = batch.reading(number), batch.case_file.cases[number]
        interface = self._vectors.interface
        if reading.cut_short:
            finding = endings.judge(reading.cut_short, self._server.c.spec.timeout, "on this input")
            return _Failure(finding, frozenset([reading.cut_short.how or ""]), None, case)
        if stray := memory.judge(case, reading, interface):
            return _Failure(stray, frozenset(f"{w} {b}" for w, b, _ in reading.strays), None, case)
        verdict = parity.judge(case, reading, self._vectors)
        excess, got = batch.excess[number], {name: s.got for name, s in verdict.samples.items()}
        is_whole = (
            len(got) == len(interface.outputs) and reading.counts.items() <= case.lengths.items()
        )
        if is_whole and bounds.lacking(case, interface):
            case = self.oracle.with_bounds(case, got)
            verdict = parity.judge(case, reading, self._vectors)
            if not verdict.finding:
                return None
            excess = max(
                _excess(output, verdict.samples[output.name]) for output in interface.outputs
            )
        fallback = Finding(Kind.MISMATCH, "values differ from Python's.", code="values-differ")
        finding = verdict.finding or fallback
        names = {value.name for value in finding.values if value.output in interface.counts}
        for output in (o for o in interface.outputs if o.name in verdict.samples):
            sample = verdict.samples[output.name]
            places = np.argwhere(sample.wrong)
            wrong = {output.names[p[-1]] if output.names else output.name for p in places}
            if wrong and _is_quantisation(output, sample):
                wrong, finding = {f"{output.name}, by steps"}, replace(finding, hint=_QUIET)
            if wrong and not np.isfinite(sample.expected[sample.wrong]).any():
                wrong = {f"{output.name}, where it is no number"}
            names |= wrong
        return _Failure(finding, frozenset(names or [""]), got if is_whole else None, case, excess)

    def _traits(self, case: FrozenScene) -> frozenset[str]:
        traits = set()
        for port in self._domain.varied:
            values, span = case.inputs[port.name], self._domain.spans[port.name]
            valid = values[~port.is_missing(values)].astype(np.float64)
            has = {
                "gaps": valid.size < values.size,
                "large": peak(valid) >= max(span.high, -span.low) / _LARGE_SHARE,
                "negative": np.any(valid < 0),
            }
            traits |= {f"{port.name} {trait}" for trait in has if has[trait]}
        return frozenset(traits)


def _excess(output: Output, sample: Sample) -> float:
    """Return the worst error as a multiple of what is allowed."""
    allowed = sample.scene.rule(output).allowed(sample.expected)
    with np.errstate(all="ignore"):
        shares = gap(sample.got, sample.expected) / allowed
    return float(np.nan_to_num(shares[sample.wrong], nan=math.inf).max(initial=0))


def _is_quantisation(output: Output, sample: Sample) -> bool:
    """Quantisation is a cause of its own, or it would hide an overflow in the same output."""
    follows_the_signal = output.tolerance.snr_db or output.tolerance.rms or output.tolerance.rel
    is_whole = not is_float(output.dtype)
    is_slight = gap(sample.got, sample.expected).max() <= _QUANTISATION_STEPS
    return bool(is_whole and follows_the_signal and is_slight)


def _catches(finding: Finding) -> str:
    names = dict.fromkeys(value.name for value in finding.values)
    wrong = f"a wrong {words.listed(names, most=3)}" if names else finding.message.rstrip(".")
    return f"a difference that was found by search: {wrong}"
